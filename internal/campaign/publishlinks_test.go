package campaign_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/campaign"
	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/publish"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/testutil/testenv"
	"github.com/lifeplay-revival/reprise/internal/testutil/testforge"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/internal/testutil/testmega"
)

// teamWithoutRepository returns a maintainer who has made the packs of some cities, and whose settings name links.txt.
func teamWithoutRepository(t *testing.T, cities ...string) *teammate {
	t.Parallel()
	ann := newTeam(t, teamHost{}, cities...).join("ann")
	ann.write("links.txt", "ville;lien\n")
	ann.set("links = ['../links.txt']")
	ann.night()
	return ann
}

func (m *teammate) megaLinkOf(city string) string {
	return testmega.Link(city, []byte(testkit.Read(m.t, m.packOf(city, "1.0.2"))))
}

// wantIndexLinks checks the link that an index gives a browser for each city.
func wantIndexLinks(t testing.TB, path string, want map[string]string) {
	t.Helper()
	index, err := catalog.Read(path)
	testkit.OK(t, err)
	got := map[string]string{}
	for _, e := range index.Entries {
		got[e.City] = e.BrowserLink()
	}
	if !maps.Equal(got, want) {
		t.Fatalf("%s has %v, want %v", path, got, want)
	}
}

func (m *teammate) wantLinks(want map[string]string) {
	m.t.Helper()
	wantIndexLinks(m.t, m.out(catalog.IndexName), want)
}

func TestMegaLinksGoToThePacksThatTheirKeysFit(t *testing.T) {
	ann := teamWithoutRepository(t, "Agen", "Lyon", "Pau", "Riga")
	agen, lyon, pau, riga := ann.megaLinkOf("Agen"), ann.megaLinkOf("Lyon"), ann.megaLinkOf("Pau"), ann.megaLinkOf("Riga")
	oldForm := strings.NewReplacer("mega.nz/file/", "mega.co.nz/#!", "#", "!").Replace(agen)
	ann.write("links.txt", strings.Join([]string{
		"Here are the new maps, everyone:",
		"[url=" + pau + "]Lyon[/url]", // The name is wrong, and the key decides.
		"Exported /packs/" + filepath.Base(ann.packOf("Lyon", "1.0.2")) + ": " + lyon,
		oldForm,
		"Riga ; https://mega.nz/",
		"Riga ; " + strings.Replace(agen, "#", "#x", 1),
		"Riga ; https://mega.nz/#P!AgBmZm9vYmFyYmF6",
		"Riga ; " + testmega.Link("other", []byte("another file")),
	}, "\r\n"))
	night := ann.night()
	ann.wantLinks(map[string]string{"Agen": agen, "Lyon": lyon, "Pau": pau})
	testkit.Has(t, wordsOfProblems(night.Pending.Problems), "line 5", "line 6", "line 7", "password")
	testkit.Has(t, ann.notes, "line 8: the key of this Mega link fits none of the packs")
	testkit.Has(t, testkit.Read(t, ann.out(catalog.IndexName)), `"lien": "`+pau, `"page": "`+pau)
	ann.wantStates("Agen published, Lyon published, Pau published, Riga packed")
	// Mega is never asked, so these may be the only copies.
	ann.wantSpare()

	// The old links stay in the list, and never serve the next version.
	ann.write("links.txt", strings.Join([]string{agen, lyon, pau, riga}, "\n"))
	testkit.OK(t, os.Remove(ann.packOf("Pau", "1.0.2")))
	ann.night("--only", "Lyon", "--version", "1.0.3")
	ann.wantStates("Agen published, Lyon packed, Pau published, Riga published")
	ann.wantLinks(map[string]string{"Agen": agen, "Lyon": lyon, "Pau": pau, "Riga": riga})
	if strings.Contains(ann.notes, "Mega") {
		t.Errorf("got %s", ann.notes)
	}
}

func TestARealMegaKeyFindsItsFile(t *testing.T) {
	t.Parallel()
	var candidates []publish.Candidate
	for _, city := range []string{"Other", "SampleFile"} {
		path := testenv.Shared(t, "mega", city+".jpg")
		p := publish.Pack{City: city, Path: path, Name: pack.Name{ID: "lpm_city_" + city, Version: "1.0.2", GameVersion: teamOldGame}}
		p.SHA256 = safefile.HashBytes([]byte(testkit.Read(t, path)))
		candidates = append(candidates, publish.Candidate{City: city, Name: p.Name, Path: path, Newest: true, Check: func() (publish.Pack, error) { return p, nil }})
	}
	c := new(catalog.Catalog)
	findings, err := publish.AddLinks(t.Context(), c, candidates, publish.LinkOptions{Files: []string{testenv.Shared(t, "mega", "links.txt")}, Misfits: &countedMegaTries{}})
	if err != nil || len(findings) > 0 || len(c.Entries) != 1 || c.Entries[0].City != "SampleFile" || c.Entries[0].Links[0].Proof != catalog.ProofKey {
		t.Errorf("got %+v, %v, %v", c.Entries, findings, err)
	}
}

// countedMegaTries remembers nothing, and counts the packs that are read.
type countedMegaTries struct{ count int }

func (c *countedMegaTries) IsMisfit(string, string) bool { c.count++; return false }
func (c *countedMegaTries) SetMisfits(string, []string)  {}

func TestAMegaLinkCostsOneReadIfItIsNamedOrInOrder(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	var candidates []publish.Candidate
	var inOrder, named []string
	for _, city := range []string{"Bath", "HongKong", "NewYork", "York", "Zurich"} {
		p := publish.Pack{City: city, Path: testkit.Write(t, filepath.Join(dir, city), city), Name: pack.Name{ID: "lpm_city_" + city, Version: "1.0.2"}}
		p.SHA256 = safefile.HashBytes([]byte(city))
		candidates = append(candidates, publish.Candidate{City: city, Name: p.Name, Path: p.Path, Newest: true, Check: func() (publish.Pack, error) { return p, nil }})
		link := testmega.Link(city, []byte(city))
		inOrder, named = append(inOrder, link), append([]string{catalog.Title(city) + ": " + link}, named...)
	}
	for _, lines := range [][]string{inOrder, named} {
		c, tries := new(catalog.Catalog), new(countedMegaTries)
		list := testkit.Write(t, filepath.Join(dir, "links.txt"), strings.Join(lines, "\n"))
		_, err := publish.AddLinks(t.Context(), c, candidates, publish.LinkOptions{Files: []string{list}, Misfits: tries})
		if err != nil || len(c.Entries) != 5 || tries.count != 5 {
			t.Errorf("%d entries after %d reads: %v", len(c.Entries), tries.count, err)
		}
	}
}

func TestUploadListsServeFromLotToLot(t *testing.T) {
	t.Parallel()
	ann := newTeam(t, teamHost{}, "Agen", "Lyon", "Pau").join("ann")
	ann.night("--only", "Agen,Lyon")
	ann.set("links = ['night/to-upload.csv']")
	// Agen's link has a wrong checksum, as some of Mega's clients write. Its row has the pack's hash, so it is used.
	agen := testmega.Link("agen", []byte("another file"))
	edited := strings.NewReplacer("Agen;;", "Agen;"+agen+";", "Lyon;;", "Lyon;https://packs.invalid/1;").Replace(testkit.Read(t, ann.out("to-upload.csv")))
	testkit.Write(t, ann.out("to-upload.csv"), edited)
	ann.night()
	testkit.Has(t, ann.notes, "so the link is unconfirmed")
	ann.wantStates("Agen published, Lyon published, Pau packed")
	testkit.Has(t, testkit.Read(t, ann.out("to-upload-2.csv")), "Pau;;")

	// A row serves only the very pack that it was written for.
	ann.writeZip("Lyon", 2)
	ann.night("--redo")
	ann.wantStates("Agen published, Lyon packed, Pau packed")
	testkit.Has(t, testkit.Read(t, ann.out("to-upload-2.csv")), "Lyon;;", "Pau;;")
	ann.night("--same-links")
	ann.night()
	ann.wantStates("Agen published, Lyon published, Pau packed")
	if testkit.Read(t, ann.out("to-upload.csv")) != edited {
		t.Error("a list that was edited has changed")
	}
}

func TestALinkIsForOnePack(t *testing.T) {
	ann := teamWithoutRepository(t, "Agen", "Lyon", "Pau")
	host := testforge.NewFake(t)
	ann.transport = host.Transport
	upload := func(city, version string) string {
		host.DeleteRelease(city)
		return host.PutAsset(city, "map.zip", []byte(testkit.Read(t, ann.packOf(city, version))))
	}
	lyon, pau := upload("Lyon", "1.0.2"), upload("Pau", "1.0.2")
	ann.write("links.txt", "Agen ; "+pau+"\nLyon ; "+lyon+"\nPau ; "+pau+"\nPeau ; https://packs.invalid/1")
	ann.night()
	testkit.Has(t, ann.notes, "another city has the same link", "Peau: it has a link, and no pack")
	ann.wantLinks(map[string]string{"Lyon": lyon})

	// A link that was given to the wrong city moves to the right one.
	ann.write("links.txt", "Agen ; "+pau)
	ann.night()
	ann.write("links.txt", "Lyon ; "+lyon+"\nPau ; "+pau)
	ann.night()
	ann.wantLinks(map[string]string{"Lyon": lyon, "Pau": pau})
	if verdicts, problems := ann.checkLinks(false); verdicts != "Lyon confirmed size and ends, Pau confirmed size and ends" || problems != "" {
		t.Errorf("got %s, with %s", verdicts, problems)
	}
	ann.wantSpare()
	ann.checkLinks(true)
	ann.wantSpare("Lyon", "Pau")

	ann.night("--only", "Lyon", "--version", "1.0.3")
	testkit.Has(t, ann.notes, "is the link of an earlier file", "--same-links")
	upload("Lyon", "1.0.3")
	ann.night("--same-links")
	ann.wantStates("Agen packed, Lyon published, Pau published")
	// The old file is no longer on the host.
	ann.wantSpare("Pau")
	if verdicts, problems := ann.checkLinks(false); verdicts != "Lyon confirmed size and ends, Pau confirmed size and ends" || problems != "" {
		t.Errorf("got %s, with %s", verdicts, problems)
	}
}

func TestARepositoryHostsTheListOfPacksThatAreElsewhere(t *testing.T) {
	ann, fake := teamOnFake(t, "Lyon", "Pau")
	lyon := ann.megaLinkOf("Lyon")
	ann.night("--links", ann.write("links.txt", lyon))
	ann.wantStates("Lyon packed, Pau packed")
	ann.publish("add Lyon 1.0.2; add Pau 1.0.2")
	ann.wantSpare("Pau")
	if page := ann.hostedList(catalog.IndexName).Entries[0].Page(); page != lyon || fake.Counts().Uploads != 1 {
		t.Errorf("Lyon has %q, after %d uploads", page, fake.Counts().Uploads)
	}
}

func (w *team) writeIndex(path string, args ...string) (campaign.Index, error) {
	return campaign.WriteIndex(w.t.Context(), path, campaign.Options{Flags: teamFlags(w.t, args...)})
}

func TestAnIndexInACampaignsFolderFollowsItsSettings(t *testing.T) {
	ann := teamWithoutRepository(t, "Lyon", "Pau")
	ann.set("withdraw = ['Pau']")
	index, err := ann.writeIndex(ann.out(catalog.IndexName), "--packs", ann.out("packs"), "--base-url", "https://packs.invalid/maps/")
	testkit.OK(t, err)
	ann.wantLinks(map[string]string{"Lyon": "https://packs.invalid/maps/" + index.Offered["Lyon"]})
	ann.wantStates("Lyon published, Pau withdrawn")
	testkit.Has(t, testkit.Read(t, ann.config()), "packs = ['../old-packs']")
}

func TestAnIndexOfAnyFoldersOfPacks(t *testing.T) {
	ann := teamWithoutRepository(t, "Agen", "Lyon", "Pau", "Riga")
	testkit.OK(t, os.Remove(ann.packOf("Agen", "1.0.2")))
	faulty := fixtures.PackOptions{City: "Bern", Fault: fixtures.NoCookedFiles}
	testkit.OK(t, fixtures.WritePack(ann.path("old-packs/"+faulty.ZipName()), faulty))
	path, lyon := ann.path("site/"+catalog.IndexName), ann.megaLinkOf("Lyon")
	args := []string{"--packs", ann.out("packs"), "--packs", ann.path("old-packs"), "--links", ann.write("links.txt", lyon), "--withdraw", "Riga"}
	_, err := ann.writeIndex(path, append(args, "--dry-run")...)
	if err != nil || safefile.Exists(ann.path("site")) {
		t.Fatalf("the dry run has written, or has failed: %v", err)
	}
	index, err := ann.writeIndex(path, append(args, "--game-max", "2027.1", "--licences", ann.path("licences"))...)
	testkit.OK(t, err)
	wantIndexLinks(t, path, map[string]string{"Lyon": lyon})
	testkit.Has(t, wordsOfProblems(index.Problems), "Bern: ")
	testkit.Has(t, testkit.Read(t, ann.path("site/Data/Licenses/Vinfamy_License.txt")), "The text of")
	// Agen's earlier pack lacks its ODbL data, and Riga is withdrawn.
	if len(index.Uploads) != 1 || index.Uploads[0].City != "Pau" {
		t.Errorf("to upload: %+v", index.Uploads)
	}

	before := testkit.Tree(t, ann.path("site"))
	index, err = ann.writeIndex(path, args[:6]...)
	if err != nil || len(index.Changes) > 0 || !maps.Equal(before, testkit.Tree(t, ann.path("site"))) {
		t.Errorf("a second run has changed %v: %v", index.Changes, err)
	}
}

func TestAnIndexFromElsewhereIsKept(t *testing.T) {
	ann := teamWithoutRepository(t, "Lyon", "Pau")
	lyon, pau := ann.megaLinkOf("Lyon"), ann.megaLinkOf("Pau")
	entry := func(city, zip, sha256, more string) string {
		return fmt.Sprintf(`{"ville": "%s", "pack": "lpm_city_%s", "version": "1.0.1", "jeu_min": "2026.1", "zip": %q, "octets": 9, "sha256": %q, %s}`, city, zip, zip+".zip", sha256, more)
	}
	// This is Windows-1252, in which \xe9 is é.
	indexWith := func(city string) string {
		return `{"note": "kept", "licences": {"tiers": {"titre": "Donn` + "\xe9" + `es tierces"}}, "villes": [` +
			entry(city, "besancon", strings.Repeat("1", 64), `"jeu_max": "2028.1", "urls": ["https://packs.invalid/1"], "lien": "https://packs.invalid/2"`) + "," +
			entry("Bern", "bern", "", `"urls": ["https://packs.invalid/3"]`) + "," +
			// Someone has given Lyon's earlier pack the link of Pau's.
			entry("Lyon", "lyon", strings.Repeat("2", 64), `"auteur": "Ann", "licences": ["tiers"], "lien": "`+pau+`"`) + "]}"
	}
	garbled := testkit.Write(t, ann.out(catalog.IndexName), indexWith("Besan\xe7on"))
	_, err := ann.tryNight()
	testkit.Says(t, err, catalog.IndexName, "Besan", "save the file as UTF-8")
	if testkit.Read(t, garbled) != indexWith("Besan\xe7on") {
		t.Error("the index has changed")
	}

	testkit.Write(t, ann.out(catalog.IndexName), indexWith("Besancon"))
	ann.write("links.txt", lyon+"\n"+pau)
	ann.night()
	testkit.Has(t, ann.notes, "es tierces", "not in UTF-8")
	ann.wantLinks(map[string]string{"Bern": "https://packs.invalid/3", "Besancon": "https://packs.invalid/1", "Lyon": lyon, "Pau": pau})
	testkit.Has(t, testkit.Read(t, ann.out(catalog.IndexName)), `"note": "kept"`, `"auteur": "Ann"`, `"tiers"`, `"2028.1"`, "packs.invalid/2")
	if _, pending := ann.status(); len(pending.Changes) > 0 {
		t.Errorf("status still announces %v", pending.Changes)
	}
	// Lyon's earlier pack has lost the link that was never its own, so it can't come back.
	ann.night("--withdraw", "Lyon@1.0.2")
	ann.wantLinks(map[string]string{"Bern": "https://packs.invalid/3", "Besancon": "https://packs.invalid/1", "Pau": pau})
}

func TestABundleHasTheSameBytesEachTime(t *testing.T) {
	ann := teamWithoutRepository(t, "Lyon", "Pau")
	output := ann.path("CityMaps.zip")
	_, err := ann.tryBundle(output)
	testkit.Says(t, err, "there is no city that players could get")
	// No night has seen these links yet.
	ann.write("links.txt", ann.megaLinkOf("Lyon")+"\nPau ; https://packs.invalid/1")
	first, err := ann.tryBundle(output)
	testkit.OK(t, err)
	ann.night()
	second, err := ann.tryBundle(output)
	if err != nil || first.SHA256 != second.SHA256 || second.SHA256 != safefile.HashBytes([]byte(testkit.Read(t, output))) {
		t.Errorf("got %+v, then %+v: %v", first, second, err)
	}
	files := testkit.Unzip(t, output)
	if strings.Contains(files[catalog.FileName], `"since"`) {
		t.Error("the bundle's catalog has the time of a run")
	}
	testkit.Has(t, strings.Join(slices.Sorted(maps.Keys(files)), " "),
		"Data/CityMaps/lpm_city_pau.png", "Data/Licenses/Vinfamy_License.txt", "LPCityMaps.json README.txt catalog.json citymaps.exe")
	_, err = ann.tryBundle(ann.packOf("Lyon", "1.0.2"))
	testkit.Says(t, err, "is not a bundle, so it is left as it is")
}
