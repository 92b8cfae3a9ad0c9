package playergallery_test

import (
	"context"
	"encoding/json"
	"fmt"
	"image/png"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/paulmach/orb"

	installer "github.com/lifeplay-revival/reprise/cmd/reprise/internal/oldindex"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/playergallery"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/produce"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/catalog/gallery"
	"github.com/lifeplay-revival/reprise/internal/locationfile"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/odbl"
)

const oslo = "lpm_city_oslo"

// A folder has Oslo's map and its 1.0.1 pack, and the output "night".
type folder struct {
	*testing.T
	dir, places string
}

func newFolder(t *testing.T) folder {
	f, base := folder{T: t, dir: t.TempDir()}, fixtures.PackOptions{City: "Oslo"}
	testkit.OK(t, os.Mkdir(f.path("old"), 0o777))
	testkit.OK(t, fixtures.WritePack(f.path("old", base.ZipName()), base))
	f.setMap(20)
	return f
}

func (f folder) path(names ...string) string { return filepath.Join(f.dir, filepath.Join(names...)) }

func (f folder) setMap(buildings int) {
	_ = os.Remove(f.path("Oslo.zip"))
	town := fixtures.Town(fixtures.TownOptions{Roads: 5, Buildings: buildings})
	testkit.OK(f, fixtures.WriteCityZip(f.path("Oslo.zip"), town, fixtures.ZipOptions{Asset: fixtures.AssetOptions{Name: "Oslo"}}))
}

func (f folder) produce(publish bool) *state.View {
	f.Helper()
	flags := options.Values{"inputs": {f.path("Oslo.zip")}, "output": {f.path("night")}, "packs": {f.path("old")}, "redo": {"true"}}
	if f.places != "" {
		flags["places"] = []string{f.places}
	}
	if publish {
		flags["base-url"], flags["same-links"] = []string{"https://packs.example"}, []string{"true"}
	}
	opts := produce.Options{Call: options.Call{Flags: flags}, Say: func(string) {}}
	night, err := produce.Prepare(f.Context(), opts)
	testkit.OK(f, err)
	defer night.Close()
	result, err := night.Run(f.Context())
	testkit.OK(f, err)
	return result.View
}

func (f folder) look() *state.View {
	view, err := state.Status(f.Context(), f.path("night"), options.Call{})
	testkit.OK(f, err)
	return view
}

func (f folder) update(ctx context.Context, view *state.View) (facts gallery.City, notes string) {
	f.Helper()
	lines, err := playergallery.Update(ctx, view, 2)
	testkit.OK(f, err)
	g, err := gallery.Read(view.Dir)
	testkit.OK(f, err)
	return g[oslo], strings.Join(lines, "\n")
}

func cityOf(view *state.View) *state.City {
	return view.Cities[slices.IndexFunc(view.Cities, func(c *state.City) bool { return c.Name == "Oslo" })]
}

func TestTheGalleryFollowsThePublishedPack(t *testing.T) {
	f := newFolder(t)
	f.update(t.Context(), f.produce(false))
	if safefile.Exists(f.path("night", "Data")) {
		t.Error("a gallery was written where there is no index")
	}

	view := f.produce(true)
	cityOf(view).Location.Country = "NO"
	first, notes := f.update(t.Context(), view)
	if first.Country != "Norway" || first.Buildings != 20 || first.Width == 0 || first.PackSHA256 != cityOf(view).Entry.SHA256 ||
		strings.TrimSpace(first.Terms) != odbl.PackLicence || notes != "" {
		t.Fatalf("got %+v, and the notes %q", first, notes)
	}
	picture := testkit.Read(t, f.path("night", gallery.Folder, first.Picture.File))
	if c, err := png.DecodeConfig(strings.NewReader(picture)); c.Width != gallery.PictureWidth || c.Height != gallery.PictureHeight || len(picture) > gallery.PictureBudget {
		t.Errorf("the picture is %d by %d, in %d bytes: %v", c.Width, c.Height, len(picture), err)
	}

	// The same facts and picture come from the zip alone, when the conversion can't vouch for it.
	f.setMap(50)
	testkit.OK(t, os.RemoveAll(f.path("night", "Data")))
	view = f.look()
	cityOf(view).Location.Country = "NO"
	if got, _ := f.update(t.Context(), view); cityOf(view).State != state.OutOfDate || !reflect.DeepEqual(got, first) {
		t.Errorf("%s: got %+v, want %+v", cityOf(view).State, got, first)
	}

	if got, _ := f.update(t.Context(), f.produce(false)); !reflect.DeepEqual(got, first) {
		t.Errorf("a new pack that is not published gave %+v, want %+v", got, first)
	}

	view = f.produce(true)
	stopped, cancel := context.WithCancel(t.Context())
	cancel()
	if got, _ := f.update(stopped, view); got.Picture == first.Picture || got.Buildings == 20 || safefile.Exists(f.path("night", gallery.Folder, first.Picture.File)) {
		t.Errorf("after an interruption, the new entry has %+v", got)
	}
	second, _ := f.update(t.Context(), view)
	if second.Buildings != 50 || second.PackSHA256 != cityOf(view).Pack().SHA256 || second.Picture.SHA256 == first.Picture.SHA256 {
		t.Errorf("the new entry has %+v", second)
	}

	for _, name := range []string{"packs", "work", "report-previews"} {
		testkit.OK(t, os.RemoveAll(f.path("night", name)))
	}
	if got, notes := f.update(t.Context(), view); !reflect.DeepEqual(got, second) || notes != "" {
		t.Errorf("with nothing changed, something was read: %+v, %q", got, notes)
	}
}

func TestAnEarlierPackGetsItsOwnTermsAndNoOtherMap(t *testing.T) {
	f := newFolder(t)
	base := fixtures.PackOptions{City: "Oslo", Version: "1.0.0", Extra: map[string]string{"LifePlay/Content/Modules/" + oslo + "/LICENCE.txt": "\uFEFFOld terms"}}
	path := f.path("old", base.ZipName())
	testkit.OK(t, fixtures.WritePack(path, base))
	view := f.produce(false)
	sum, size, err := safefile.Hash(t.Context(), path)
	testkit.OK(t, err)

	cityOf(view).Entry = installer.Entry{Pack: oslo, Zip: base.ZipName(), Size: size, SHA256: sum}
	got, notes := f.update(t.Context(), view)
	testkit.Has(t, notes, "Oslo", "holds no map")
	if !reflect.DeepEqual(got, gallery.City{PackSHA256: sum, Terms: "Old terms"}) {
		t.Errorf("got %+v", got)
	}

	cityOf(view).Entry.SHA256 = safefile.HashBytes(nil)
	got, notes = f.update(t.Context(), view)
	testkit.Has(t, notes, "Oslo", "not among the packs")
	if !reflect.DeepEqual(got, gallery.City{}) {
		t.Errorf("another zip of that name gave %+v", got)
	}
}

func TestAFolderOfTheReleaseGainsNamesAndTheFramedExtent(t *testing.T) {
	f := newFolder(t)
	town := fixtures.Town(fixtures.TownOptions{Roads: 20, Buildings: 100})
	far := &town.Roads[0].Points
	*far = append(*far, orb.Point{1_500_000, 0}) // 15 km out
	testkit.OK(t, os.Remove(f.path("Oslo.zip")))
	testkit.OK(t, fixtures.WriteCityZip(f.path("Oslo.zip"), town.OnGrid(orb.Point{10.7, 59.9}), fixtures.ZipOptions{Asset: fixtures.AssetOptions{Name: "Oslo"}}))
	f.places = testkit.Write(t, f.path("places.txt"), "1\tOslo Town\t\tOSL,Oslo,Kristiania,Осло\t59.9\t10.7\tP\tPPLC\tGB\t\t\t\t\t\t1\t\t\t\t\n")
	view := f.produce(true)
	want, _ := f.update(t.Context(), view)
	testkit.Has(t, fmt.Sprintln(want.Place, want.OtherNames, want.CountryCode, want.CountryNames), "Oslo Town [Kristiania] GB [UK ")
	conversion := cityOf(view).Conversion
	if whole := conversion.Extent.Width(); whole < 15_000 || want.Width < 100 || want.Width > 2000 {
		t.Errorf("a map of %.0f m is said to be %d m wide", whole, want.Width)
	}

	// The release kept no names, stamped files in another way, and gave the whole map's extent.
	asReleased := func() {
		stored, err := locationfile.Read(conversion.Dir)
		testkit.OK(t, err)
		stored.Place, stored.TriedPlaces = locationfile.Place{Country: "GB"}, "an earlier stamp"
		testkit.OK(t, locationfile.Write(conversion.Dir, stored))
		old := gallery.City{Width: 15_000, PackSHA256: want.PackSHA256, Terms: want.Terms, Picture: want.Picture}
		old.Picture.From = conversion.GeoJSON.SHA256
		text, err := json.Marshal(gallery.Gallery{oslo: old})
		testkit.OK(t, err)
		testkit.Write(t, f.path("night", gallery.FactsFile), `{"format": 1, "cities": `+string(text)+`}`)
	}
	asReleased()
	if got, _ := f.update(t.Context(), f.produce(true)); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	asReleased()
	f.setMap(50)
	if got, _ := f.update(t.Context(), f.look()); got.Width != want.Width || got.Buildings != 100 {
		t.Errorf("from the zip alone, got %+v", got)
	}
}
