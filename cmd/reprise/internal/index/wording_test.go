package index

import (
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/odbl"
)

// wantTitles runs, and checks each city's title and how many licences the index has.
func (s *scene) wantTitles(licences int, want map[string]string) {
	s.Helper()
	entries, said := s.run()
	index, err := Read(s.Index)
	testkit.OK(s, err)
	for city, title := range want {
		keys := entries[city].Licences
		if len(keys) != 2 || index.Licences[keys[1]].Title != title || index.Licences[keys[1]].File != inherited.File {
			s.Fatalf("%s has %q of %+v\n%s", city, keys, index.Licences, said)
		}
	}
	if _, plain := index.Licences[inherited.Key]; !plain || len(index.Licences) != licences {
		s.Fatalf("got %+v", index.Licences)
	}
}

func TestEachEntryHasTheTitleThatItsPackCarries(t *testing.T) {
	shortened, _, _ := strings.Cut(odbl.InheritedMap, " Author") // the old credits have this too
	for _, fresh := range []string{"Map by Zoé – with thanks.", shortened} {
		old, wrapped := odbl.InheritedMap, strings.NewReplacer("–", "-", "with ", "with\r\n").Replace(fresh)
		s := newScene(t, legacy("Oslo", "1.0.2", old), legacy("Pau", "1.0.2", old))
		s.BaseURL, s.InheritedTexts = "https://a.example", []string{fresh + "\r\n"}
		s.wantTitles(2, map[string]string{"Oslo": old, "Pau": old})
		s.add(legacy("Oslo", "1.0.3", wrapped))
		s.wantTitles(3, map[string]string{"Oslo": fresh, "Pau": old})
		s.InheritedTexts = nil // the index knows it now
		s.add(legacy("Pau", "1.0.3", wrapped))
		s.wantTitles(2, map[string]string{"Oslo": fresh, "Pau": fresh})
		s.add(legacy("Riga", "1.0.2", old))
		s.wantTitles(3, map[string]string{"Oslo": fresh, "Pau": fresh, "Riga": old})
	}
}

func TestATitleWrittenByHandStays(t *testing.T) {
	s := newScene(t, legacy("Oslo", "1.0.2", odbl.InheritedMap), legacy("Pau", "1.0.3", "Unknown wording"))
	s.BaseURL = "https://a.example"
	testkit.Write(t, s.Index, `{"villes":[],"licences":{"lifeplay_ancienne":{"titre":"Carte d'origine","fichier":"`+inherited.File+`"}}}`)
	s.wantTitles(2, map[string]string{"Oslo": "Carte d'origine"})
	testkit.Has(t, strings.Join(s.result.Notes, "\n"), "Pau: warning", "--inherited-text")
}
