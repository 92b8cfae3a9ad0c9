package guard

import (
	"go/token"
	"go/types"
	"strings"
	"testing"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/gcexportdata"
	"golang.org/x/tools/go/packages"

	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/tools/internal/gobuild"
)

func TestReleasedAPIIsCompatible(t *testing.T) {
	t.Parallel()
	public := publicPackages(t, sourceTree(t))
	for _, r := range releases(t) {
		for _, today := range public {
			data := testkit.Read(t, r.path("api", today.Name()+".export"))
			released, err := gcexportdata.Read(strings.NewReader(data), token.NewFileSet(), map[string]*types.Package{}, today.Path())
			testkit.OK(t, err)
			for _, change := range apidiff.Changes(released, today).Changes {
				if !change.Compatible {
					t.Errorf("%s, since %s: %s", today.Name(), r, change.Message)
				}
			}
		}
	}
}

func publicPackages(t *testing.T, tree gobuild.Tree) []*types.Package {
	config := &packages.Config{Context: t.Context(), Dir: string(tree), Mode: packages.NeedName | packages.NeedTypes}
	loaded, err := packages.Load(config, "./convert", "./fixtures", "./installer", "./odbl", "./recipe", "./uasset")
	testkit.OK(t, err)
	var public []*types.Package
	for _, p := range loaded {
		if len(p.Errors) > 0 {
			t.Fatal(p.Errors)
		}
		public = append(public, p.Types)
	}
	return public
}
