package lists_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/lifeplay-revival/reprise/internal/lists"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

func saved(t testing.TB, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "list.csv")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func encoded(e encoding.Encoding, text string) string {
	data, _ := e.NewEncoder().String(text)
	return data
}

func wantError(t *testing.T, text string, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "list.csv") {
		t.Errorf("%.200q: got error %v, want the file's name and %q", text, err, want)
	}
}

const (
	linkA, linkB, linkC = "https://a.example/o.zip", "https://b.example/o.zip", "https://a.example/t.zip"
	cleanLinks          = "Orléans ; " + linkA + "\nTokyo ; " + linkC + "\nORLÉANS ; " + linkB + "\n"
)

var savedLinks = map[string]string{
	"clean":         cleanLinks,
	"spellings":     strings.Replace(cleanLinks, "ORLÉANS", "orleans", 1),
	"header":        "Ville;Lien\r\n" + strings.ReplaceAll(cleanLinks, "\n", "\r\n"),
	"commas":        strings.ReplaceAll(cleanLinks, ";", ","),
	"tabs":          strings.ReplaceAll(cleanLinks, " ; ", "\t"),
	"lone CR":       strings.ReplaceAll(cleanLinks, "\n", "\r"),
	"titles":        "sep=;\nLiens des villes, lot 2;;\n;;\n\nNom de la ville;Lien Mega;\n" + cleanLinks + ";;\n",
	"no header":     "Packs de décembre\n\n" + cleanLinks + "# fin\n",
	"repeats":       cleanLinks + "ville;lien\n" + cleanLinks,
	"not uploaded":  cleanLinks + "Mumbai ;\nNYC\n",
	"BOM":           encoded(unicode.UTF8BOM, cleanLinks),
	"UTF-16":        encoded(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), cleanLinks),
	"stray quotes":  "ville;lien;note\nOrléans;" + linkA + ";\"big\" one\nTokyo;" + linkC + ";5\" disk\n\"Orléans\";" + linkB + ";a \"b\"",
	"hard spaces":   strings.ReplaceAll(cleanLinks, " ", "\u00a0"),
	"quotes":        `"Orléans" ; "` + linkA + "\n" + linkB + `"` + "\n" + `"Tokyo";"` + linkC + `"`,
	"mirror column": "1;Orléans;" + linkA + ";" + linkB + "\n2;Tokyo;" + linkC,
	"link first":    linkA + ",Orléans\n" + linkC + ",Tokyo\n" + linkB + ",Orléans",
	"more columns":  "note;URL;miroir;city\n\"a \"\"big\"\"\none\";" + linkA + ";" + linkB + ";Orléans\n;" + linkC + ";;Tokyo",
}

// linksByCity returns each link after the key of its city, in a fixed order.
func linksByCity(list lists.LinkList) []string {
	var links []string
	for _, link := range list.Links {
		links = append(links, names.Key(link.City)+" "+link.URL)
	}
	slices.Sort(links)
	return links
}

func TestLinksReadTheSameHoweverSaved(t *testing.T) {
	want := []string{"orleans " + linkA, "orleans " + linkB, "tokyo " + linkC}
	for name, text := range savedLinks {
		if got, err := lists.ReadLinks(saved(t, text)); err != nil || !slices.Equal(linksByCity(got), want) {
			t.Errorf("%s: got %v, %v", name, got.Links, err)
		}
	}
}

func TestMegaLinksMayBeInAnyTextAndLinesKeepTheirNumbers(t *testing.T) {
	lines := []string{
		`"Salut à tous; voici les packs, enfin:`, "", "[url=https://mega.nz/file/Ab#Cd]Oslo[/url], see https://forum.example/t/1",
		"Pau;https://mega.nz/file/Ef#Gh (new)", `Tokyo;` + linkC + `;https://mega.nz/file/Ij#Kl`, "Merci; à bientôt",
	}
	got, err := lists.ReadLinks(saved(t, strings.Join(lines, "\r\n")))
	testkit.OK(t, err)
	if len(got.Links) != 1 || got.Links[0].URL != linkC {
		t.Errorf("got %+v", got.Links)
	}
	if len(got.Lines) != 5 || got.Lines[4] != (lists.Line{Number: 6, Text: lines[5]}) {
		t.Errorf("got %+v", got.Lines)
	}
}

func TestAWindows1252ListWithASCIIValuesReadsLikeAnyOther(t *testing.T) {
	in1252 := func(text string) string { return saved(t, encoded(charmap.Windows1252, text)) }
	links, err := lists.ReadLinks(in1252("Packs de décembre\nville;lien;état\nTokyo;" + linkC + ";envoyé\nOrléans;;à faire\n"))
	if err != nil || !slices.Equal(linksByCity(links), []string{"tokyo " + linkC}) {
		t.Errorf("got %v, %v", links, err)
	}
	days, err := readDates(t, in1252("Relevé\nN°;Nom;Modifié;Remarque\n1;Tokyo;2018-08-31;déjà vu\n"))
	if err != nil || !maps.Equal(days, map[string]string{"tokyo.zip": "2018-08-31"}) {
		t.Errorf("got %v, %v", days, err)
	}
	lot, err := lists.Lot(in1252("Lot de décembre\nville;état\nTokyo;prêt\n"), knownCities)
	if err != nil || !slices.Equal(lot, []string{"Tokyo"}) {
		t.Errorf("got %v, %v", lot, err)
	}
}

var badLinks = map[string]string{
	"Tokyo;htps://a.example/t":                              `line 1: "htps://a.example/t" is not a link`,
	cleanLinks + "NYC;http://a.example/n":                   "line 4: \"http://a.example/n\" is not a link that starts with https://",
	cleanLinks + "NYC;bientôt":                              `line 4: "bientôt" is not a link`,
	cleanLinks + ";" + linkA:                                "line 4: \"" + linkA + "\" has no ville",
	cleanLinks + "NYC," + linkA:                             "line 4",
	"ville;lien\n" + cleanLinks + "NYC," + linkA:            "line 5: the lien is not in its column",
	"Tokyo " + linkC:                                        "line 1",
	"Japan;Tokyo;" + linkC:                                  `line 1: can't tell what "Tokyo" is`,
	"Tokyo,https://a.example/a,b.zip":                       `can't tell what "b.zip" is`,
	"ville,lien\nTokyo,https://a.example/a,b.zip":           `line 2: "b.zip" is beyond the header`,
	"Tokyo;https://a.example/my pack.zip":                   "%20",
	"Tokyo;" + linkA + "," + linkB + "\nA;" + linkC:         "holds a second link",
	"\n\"Tokyo;" + linkC + "\n" + cleanLinks:                "line 2: a quotation mark is never closed",
	"Orl\xe9ans;" + linkA:                                   "line 1: \"Orl\ufffdans\" has a character that can't be read; save the file as UTF-8",
	"Oslo;https://mega.nz/file/a#b\nPau;htps://a.example/p": "line 2",
	"To\tkyo;" + linkC:                                      "control character",
	"":                                                      "has no row",
	"PK\x03\x04 a workbook":                                 "CSV UTF-8",
	strings.Repeat(cleanLinks, 20_000):                      "over the limit of 1.0 MiB",
}

func TestLinksRefuseWhatTheyCouldMisread(t *testing.T) {
	for text, want := range badLinks {
		_, err := lists.ReadLinks(saved(t, text))
		wantError(t, text, err, want)
	}
}

var knownCities = []string{"Mexico City", "Mumbai", "NYC", "Tokyo", "Washington, D.C."}

func TestLot(t *testing.T) {
	want := []string{"Tokyo", "Mexico City", "NYC"}
	for _, text := range []string{
		"Tokyo\nMexico City\nNYC",
		"tokyo, MEXICO CITY, nyc\r\n",
		"Tōkyō\nmexico-city.ZIP\nMumbai:\nN.Y.C.\nMexicoCity\n",
		"Lot 2\n\nTokyo.zip\nMexico City;;\n#Mumbai\nNYC\nTokyo\n",
		"Villes\nTokyo;Mexico City;NYC\n",
		"Pour ce soir\nn°;Nom de la ville;note\n1;Tokyo;avant Mumbai\n2;Mexico City;Mumbai\n3;NYC;\n",
		"Tokyo ; " + linkA + "\nMexico City ; " + linkB + "\nNYC\n",
	} {
		if got, err := lists.Lot(saved(t, text), knownCities); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
	if got, err := lists.Lot(saved(t, "Washington, D.C.\n"), knownCities); err != nil || !slices.Equal(got, knownCities[4:]) {
		t.Errorf("a name with a comma: got %q, %v", got, err)
	}
}

func TestLotNeverTakesAnUnknownCityForATitle(t *testing.T) {
	for text, want := range map[string]string{
		"Tokio\nNYC":                      `line 1: no city is named "Tokio"; did you mean Tokyo?`,
		"Quezon City\nNYC":                `line 1: no city is named "Quezon City"`,
		"NYC, Mumbay\nTokyo":              `line 1: no city is named "Mumbay"; did you mean Mumbai?`,
		"ville;note\nNYC;\nBangalore;big": `line 3: no city is named "Bangalore"`,
		"New York\nNYC":                   `no city is named "New York" (a title`,
		"NYC\nT\xf4ky\xf4":                "save the file as UTF-8",
		"ville\n\n":                       "names no city",
	} {
		_, err := lists.Lot(saved(t, text), knownCities)
		wantError(t, text, err, want)
	}
}

func TestSources(t *testing.T) {
	want := map[string]string{"tokyo.zip": "2018-08-31", "orléans.zip": "2019-02-01"}
	for _, text := range []string{
		"Tokyo.zip;2018-08-31\nOrléans.zip;2019-02-01\nNYC.zip;\n",
		"zip;date\nOrléans.zip;01/02/2019\nTOKYO.ZIP;31/08/2018\n",
		"Exporté le;25/12/2026\nDate d'ajout;Taille;Fichier\n31/08/18 14:05;45000;Tokyo.zip\n01/02/19 09:00;1;Orléans.zip\n",
		"Tokyo,8/31/2018 2:05 PM\nOrléans,2/1/2019\n",
		"NEW Maps\\Tokyo.zip\t31-août-18\nOrléans.zip\t01-févr.-19\n",
		"Tokyo.zip;vendredi 31 août 2018\nOrléans.zip;1er février 2019\n",
		"Tokyo.zip,\"Aug 31, 2018\"\nOrléans.zip,1 Feb 2019\n",
		"Tokyo.zip;43343\nOrléans.zip;43497,5\n",
		"Tokyo.zip;2018-08-31T23:00:00Z\nOrléans.zip;01.02.2019\nTokyo.zip;20180831\n",
	} {
		if got, err := readDates(t, saved(t, text)); err != nil || !maps.Equal(got, want) {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}

func TestSourceWarnings(t *testing.T) {
	path := saved(t, "zip;date\nOlso.zip;2018-08-31\npau;2018-08-31\nRiga.zip;\nNew York.zip;2018-08-31\n")
	found := []string{"maps/Oslo.zip", "Pau.zip", "Riga.zip", "Biysk.zip"}
	list, err := lists.ParseSources(path, []byte(testkit.Read(t, path)))
	got := list.Warnings(found, found[:3])
	want := []string{
		path + `, line 2: "Olso.zip" matches no zip; did you mean Oslo.zip?`,
		path + `: no zip matches "New York.zip" (line 5)`,
		path + " has no row, and so no date, for Oslo.zip",
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestSourcesInventNoDate(t *testing.T) {
	for text, want := range map[string]string{
		"zip;date\nA.zip;01/09/2018":                           `line 2: "01/09/2018" may be 1 Sep 2018 or 9 Jan 2018`,
		"A.zip;31/08/2018\nB.zip;08/31/2018\nC.zip;01/09/2018": "line 3",
		"A.zip;18-08-31":                                       "write the year in full",
		"A.zip;31/02/2018":                                     "is not a date",
		"A.zip;1 jui 2018":                                     "is not a date",
		"A.zip;31-août\nB.zip;2018-08-31":                      `line 1: "31-août" is not a date`,
		"A.zip;31-ao\xfbt-18":                                  "save the file as UTF-8",
		"Orl\xe9ans.zip;2018-08-31":                            "save the file as UTF-8",
		"A.zip;########":                                       "is not a date",
		"A.zip;2018-08-31\na.zip;2018-08-30":                   "line 2: \"a.zip\" has two dates",
	} {
		_, err := readDates(t, saved(t, text))
		wantError(t, text, err, want)
	}
}

func FuzzLists(f *testing.F) {
	for _, text := range savedLinks {
		f.Add(text)
	}
	f.Add("zip;date\nA.zip;31/08/2018\nB;1er février 2019\nC.zip;43343")
	f.Add("Lot 2\nville;note\nTokyo;x\nNYC")
	path := saved(f, "")
	f.Fuzz(func(t *testing.T, text string) {
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		links, _ := lists.ReadLinks(path)
		for _, link := range links.Links {
			if link.City == "" || !strings.HasPrefix(link.URL, "https://") || strings.ContainsAny(link.URL, " \n") {
				t.Errorf("ReadLinks gave %+v", link)
			}
		}
		lot, _ := lists.Lot(path, knownCities)
		for _, city := range lot {
			if !slices.Contains(knownCities, city) {
				t.Errorf("Lot gave %q", city)
			}
		}
		days, _ := readDates(t, path)
		for zip, day := range days {
			if _, err := time.Parse(time.DateOnly, day); err != nil || !strings.HasPrefix(day, "20") {
				t.Errorf("Sources gave %q for %q", day, zip)
			}
		}
	})
}

// readDates returns the dates of a list, by the folded name of each file that has one.
func readDates(t *testing.T, path string) (map[string]string, error) {
	list, err := lists.ParseSources(path, []byte(testkit.Read(t, path)))
	days := map[string]string{}
	for _, file := range list.Files() {
		if day := list.Date(file); day != "" {
			days[names.Fold(file)] = day
		}
	}
	return days, err
}
