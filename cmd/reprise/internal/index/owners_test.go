package index

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/linkrecord"
	installer "github.com/lifeplay-revival/reprise/cmd/reprise/internal/oldindex"
	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/internal/testutil/testmega"
)

var oslo, pau, riga = fixtures.PackOptions{City: "Oslo"}, fixtures.PackOptions{City: "Pau"}, fixtures.PackOptions{City: "Riga"}

func (s *scene) megaLink(p fixtures.PackOptions) string {
	return testmega.Link(p.ZipName(), []byte(testkit.Read(s, s.path(p))))
}

// has runs with a list, as a folder of produce does, and checks each city's links.
func (s *scene) has(list string, want map[string]string) (said string) {
	s.Helper()
	entries, said := s.update(list)
	if s.Served == nil {
		s.Served = map[string]string{}
	}
	got := map[string]string{}
	for _, e := range entries {
		got[strings.TrimPrefix(e.Pack, "lpm_city_")] = strings.Join(Links(e), " ")
		for _, link := range Links(e) {
			s.Served[link] = e.SHA256
		}
	}
	for city, links := range want {
		if got[city] != links {
			s.Errorf("%s has %q, want %q; after:\n%s", city, got[city], links, said)
		}
	}
	if len(got) != len(want) {
		s.Errorf("got %v, want %v", got, want)
	}
	return said
}

func (s *scene) standing(city string) Standing {
	s.Helper()
	l, err := List(filepath.Dir(s.Index), nil)
	testkit.OK(s, err)
	_, standing := l.Of(city, byPack(l.Entries)[city])
	return standing
}

func TestAMegaLinkGoesToThePackThatItProves(t *testing.T) {
	s := newScene(t, oslo, pau, riga)
	o, p, r := s.megaLink(oslo), s.megaLink(pau), s.megaLink(riga)
	passes := 0
	s.Steps = func(string, int, int) { passes++ }
	said := s.has("Oslo;"+p+"\nPau;"+p+"\nRiga;"+p, map[string]string{"pau": p})
	testkit.Has(t, said, "Oslo: its row has the link of "+pau.ZipName(), "Riga: to upload")
	s.has("Oslo;"+r+"\nRiga;"+o, map[string]string{"oslo": o, "pau": p, "riga": r})
	passes = 0
	s.has(r+"\n"+o+" "+p, map[string]string{"oslo": o, "pau": p, "riga": r})
	if passes != 0 || !s.standing("oslo").Confirmed() {
		t.Errorf("%d passes for links that were proved; %+v", passes, s.standing("oslo"))
	}
	testkit.OK(t, os.Remove(s.path(oslo)))
	if said := s.has("Oslo;"+o+"\n"+p, map[string]string{"oslo": o, "pau": p, "riga": r}); strings.Contains(said, "Oslo") {
		t.Errorf("of a deleted pack, it says:\n%s", said)
	}
}

func TestBareLinksInNameOrderCostOnePassEach(t *testing.T) {
	s := newScene(t, oslo, pau, riga)
	passes := 0
	s.Steps = func(string, int, int) { passes++ }
	s.LinksFiles = []string{testkit.Write(t, filepath.Join(t.TempDir(), "links.txt"), s.megaLink(oslo)+"\r\n"+s.megaLink(pau)+"\r\n"+s.megaLink(riga))}
	if entries, said := s.run(); len(entries) != 3 || passes != 3 {
		t.Errorf("%d entries in %d passes:\n%s", len(entries), passes, said)
	}
}

func TestAnIndexWithSwappedMegaLinksIsCorrected(t *testing.T) {
	s := newScene(t, oslo, pau)
	o, p := s.megaLink(oslo), s.megaLink(pau)
	s.update("Oslo;https://1drv.ms/o\nPau;https://1drv.ms/p")
	testkit.Write(t, s.Index, strings.NewReplacer("https://1drv.ms/o", p, "https://1drv.ms/p", o).Replace(testkit.Read(t, s.Index)))
	s.has("", map[string]string{"oslo": o, "pau": p})
}

func TestAKeyThatIsCutOrFitsNoPackStaysUnconfirmed(t *testing.T) {
	s := newScene(t, oslo, pau)
	cut, other := s.megaLink(oslo)[:50], testmega.Link("other", []byte("another file"))
	s.has("Oslo;"+cut+"\nPau;"+other, map[string]string{"oslo": cut, "pau": other})
	testkit.Has(t, strings.Join(s.result.Doubts, "\n"), "Oslo: warning: its link is unconfirmed: its key is cut", "Pau: warning: its link is unconfirmed: its key fits no pack")
	if standing := s.standing("pau"); standing.Confirmed() || standing.Unreachable != "" || len(standing.Doubts()) != 1 {
		t.Errorf("got %+v", standing)
	}
	o, p := s.megaLink(oslo), s.megaLink(pau)
	said := s.has("Oslo;"+cut+"\n"+o+"\n"+p+"\n"+other, map[string]string{"oslo": o, "pau": p})
	testkit.Has(t, said, other+": warning: it goes to no city: its key fits no pack")
}

func TestTheLinkOfAnEarlierPackNeverServesTheNewOne(t *testing.T) {
	s := newScene(t, oslo)
	old := s.megaLink(oslo)
	s.has(old, map[string]string{"oslo": old})
	later := fixtures.PackOptions{City: "Oslo", Version: "1.0.2"}
	s.add(later)
	s.SameLinks = true
	testkit.Has(t, s.has("Oslo;"+old, map[string]string{"oslo": old}), "Oslo: old entry kept")
	s.has(old+"\n"+s.megaLink(later), map[string]string{"oslo": s.megaLink(later)})
}

func TestOnAnyHostALinkIsForOnePack(t *testing.T) {
	const a, b, c = "https://a.example/1", "https://a.example/2", "https://a.example/3"
	s := newScene(t, oslo, pau, riga)
	testkit.Has(t, s.has("Oslo;"+a+"\nPau;"+a+"\nRiga;"+c, map[string]string{"riga": c}), "Oslo, Pau: warning: left out "+a)
	s.has("Oslo;"+b+"\nPau;"+a, map[string]string{"oslo": b, "pau": a, "riga": c})
	s.has("Oslo;"+a+"\nPau;"+b, map[string]string{"oslo": a, "pau": b, "riga": c}) // the two were swapped
	testkit.Has(t, s.has("Pau;"+c, map[string]string{"oslo": a, "pau": c}), "Riga: warning: it is taken out of the index")

	record, err := linkrecord.Open(s.Index, false)
	testkit.OK(t, err)
	record.Put(a, byPack(s.result.Index.Entries)["oslo"].SHA256, linkrecord.Check{Verdict: linkrecord.Confirmed})
	testkit.OK(t, record.Save(t.Context()))
	testkit.Has(t, s.has("Oslo;"+a+"\nRiga;"+a, map[string]string{"oslo": a, "pau": c}), "Riga: left out "+a+", which is confirmed for another city")

	named := "https://a.example/" + riga.ZipName()
	s.has("Pau;"+named+"\nRiga;"+named, map[string]string{"oslo": a, "pau": c, "riga": named})
}

func TestAWithdrawnEntryComesBackWithoutItsPack(t *testing.T) {
	const a, b = "https://a.example/1", "https://a.example/2"
	s := newScene(t, legacy("Oslo", "1.0.3", "New words."), pau)
	s.InheritedTexts = []string{"New words."}
	s.has("Oslo;"+a+"\nPau;"+b, map[string]string{"oslo": a, "pau": b})
	before := testkit.Read(t, s.Index)
	s.Withdraw = []string{"oslo", "Pua"}
	testkit.Has(t, s.has("Oslo;"+a, map[string]string{"pau": b}), "Oslo: withdrawn", "Pua: warning: withdraw names it, and there is no such city")
	testkit.OK(t, os.Remove(s.path(legacy("Oslo", "1.0.3", ""))))
	s.Withdraw = nil
	s.has("Oslo;"+a, map[string]string{"pau": b})
	if s.standing("oslo").Withdrawn == "" || len(s.result.ToUpload) > 0 {
		t.Errorf("got %+v", s.standing("oslo"))
	}
	s.Withdraw = []string{}
	s.has("", map[string]string{"oslo": a, "pau": b})
	if testkit.Read(t, s.Index) != before {
		t.Errorf("got %s\nwant %s", testkit.Read(t, s.Index), before)
	}
}

func TestADeadLinkIsNeverNewToTheHostedIndex(t *testing.T) {
	record, err := linkrecord.Open(filepath.Join(t.TempDir(), installer.IndexName), true)
	testkit.OK(t, err)
	record.Hosted.Index.Index = indexOf("oslo 1 aa a, pau 1 bb dead")
	for _, sum := range []string{"bb", "cc", "dd", "ee"} {
		record.Put("dead", sum, linkrecord.Check{Verdict: linkrecord.Dead})
	}
	local := indexOf("oslo 2 cc dead, pau 1 bb dead, riga 1 dd dead, rome 1 ee dead e")
	if got := entriesOf(ToHost(local, record)); got != "oslo 1 aa a, pau 1 bb dead, rome 1 ee e" || !slices.Contains(local.Entries[3].URLs, "dead") {
		t.Errorf("got %s", got)
	}
}
