package lists_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/internal/lists"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

const megaFolder = `# Dossier Mega « NEW Maps »

Relevé fait à la main ; 3 fichiers, le 02/10/2026.

| Total | Taille |
|---|---|
| 3 | 12 Go |

| N° | Taille du zip | Fichier | HEADING | Remarque |
|--:|:---|---|:-:|---|
| 1 | 130,2 Mo | 'Tokyo.zip' | 2018-08-31 | "grande"; a \| b |
| 2 | 12 Mo | **'Orléans.zip'** | 31/07/2018 | |
| 3 | 4 Mo | 'Vienna.zip' | | |

Fin de la liste.
`

func TestAMarkdownTableIsAList(t *testing.T) {
	for _, heading := range []string{"Date", "Déposé le"} {
		text := strings.NewReplacer("'", "`", "HEADING", heading, "\n", "\r\n").Replace(megaFolder)
		path := saved(t, text)
		days, err := readDates(t, path)
		testkit.OK(t, err)
		if want := map[string]string{"tokyo.zip": "2018-08-31", "orléans.zip": "2018-07-31"}; !maps.Equal(days, want) {
			t.Errorf("under %s: got %v", heading, days)
		}
		list, err := lists.ParseSources(path, []byte(testkit.Read(t, path)))
		files := list.Files()
		testkit.OK(t, err)
		if !slices.Equal(files, []string{"Tokyo.zip", "Orléans.zip", "Vienna.zip"}) {
			t.Errorf("under %s: got %q", heading, files)
		}
	}
	lot, err := lists.Lot(saved(t, "Lot 2\n\nVille | Note\n--- | ---\n`Oslo` | d'abord\nPau |\n"), []string{"Pau", "Oslo"})
	if err != nil || !slices.Equal(lot, []string{"Oslo", "Pau"}) {
		t.Errorf("got %q, %v", lot, err)
	}
}
