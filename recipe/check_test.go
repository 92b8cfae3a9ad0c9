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
