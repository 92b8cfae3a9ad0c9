package guard

import (
	"slices"
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/tools/internal/gobuild"
)

// mayImport gives the other parts of the tree that each part's code, tests aside, may
// import. docs/architecture.md lists the parts in that order.
var mayImport = map[string][]string{
	"cmd":       {"campaign", "window", "recipe", "convert", "installer", "fixtures", "uasset", "odbl", "internal"},
	"campaign":  {"recipe", "convert", "installer", "fixtures", "uasset", "odbl", "internal"},
	"recipe":    {"convert", "installer", "uasset", "odbl", "internal"},
	"convert":   {"uasset", "odbl", "internal"},
	"installer": {"odbl", "internal"},
	"window":    {"installer", "odbl", "internal"},
	"fixtures":  {"internal"},
	"odbl":      {"internal"},
	"internal":  {"convert", "odbl", "uasset"},
	"uasset":    {},
}

func TestImportsRunOneWay(t *testing.T) {
	t.Parallel()
	tree := sourceTree(t)
	for _, system := range []string{"linux", "windows"} {
		list, err := tree.Run(t.Context(), []string{"GOOS=" + system}, "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...")
		testkit.OK(t, err)
		for line := range strings.Lines(list) {
			paths := strings.Fields(line)
			from := partOf(paths[0])
			if from == "tools" || from == "testutil" {
				continue
			}
			for _, path := range paths[1:] {
				if to := partOf(path); to != "" && to != from && !slices.Contains(mayImport[from], to) {
					t.Errorf("on %s, %s imports %s: %s may import only %q", system, paths[0], path, from, mayImport[from])
				}
			}
		}
	}
}

// campaignPackages are the folders of internal that only reprise uses, and that stand above recipe.
var campaignPackages = []string{"campaign", "demo", "migrate", "publish", "report", "settings"}

// partOf returns the part of the tree that one of our packages is in, and "" for other packages.
func partOf(path string) string {
	path, ours := strings.CutPrefix(path, gobuild.Module+"/")
	top, rest, _ := strings.Cut(path, "/")
	folder, _, _ := strings.Cut(rest, "/")
	switch {
	case !ours:
		return ""
	case top == "internal" && (folder == "testutil" || folder == "window"):
		return folder
	case top == "internal" && slices.Contains(campaignPackages, folder):
		return "campaign"
	}
	return top
}
