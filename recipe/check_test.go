package recipe

import (
	"slices"
	"testing"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/pack/mount"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/odbl"
)

func check(t *testing.T, opts fixtures.PackOptions) (Checked, error) {
	t.Helper()
	path := t.TempDir() + "/" + opts.ZipName()
	testkit.OK(t, fixtures.WritePack(path, opts))
	return Check(t.Context(), path, CheckOptions{})
}

func TestCheckWarnsOfDataWithoutTOTAUX(t *testing.T) {
	theirs := fixtures.PackOptions{City: "Oslo", Version: "1.0.2", Credits: odbl.InheritedMap, Extra: map[string]string{
		module + "LICENCE.txt":       odbl.PackLicence,
		module + "ODbL/ODbL.txt":     odbl.Credit + "\n" + odbl.LicenceURI,
		module + "ODbL/Oslo.geojson": `{"type": "FeatureCollection", "features": []}`,
	}}
	checked, err := check(t, theirs)
	if err != nil || checked.Totals != nil || !slices.Contains(checked.Warnings(), mount.UncountedWarning) {
		t.Errorf("got %+v, %v", checked, err)
	}
	theirs.Extra[module+"ODbL/ODbL.txt"] += "\nTOTAUX routes=1 batiments=0 parcs=0 eaux=0"
	_, err = check(t, theirs)
	testkit.Says(t, err, "Oslo.geojson")
}

const cookedFile = "LifePlay/Mods/lpm_city_oslo/Content/Paks/Windows/lpm_city_oslo-Windows"

// unusable are Oslo's 1.0.1 packs that the game can't use, by what is said of each.
var unusable = map[string]fixtures.PackOptions{
	"the packages of /lpm_city_tokyo/": {City: "Oslo", Container: &fixtures.ContainerOptions{Packages: []string{"/lpm_city_tokyo/StreetMap/Tokyo"}}},
	"cooked by Unreal 5.5":             {City: "Oslo", Container: &fixtures.ContainerOptions{Engine: "5.5"}},
	".ucas is too short":               {City: "Oslo", Container: &fixtures.ContainerOptions{}, Extra: map[string]string{cookedFile + ".ucas": "cut"}},
}
