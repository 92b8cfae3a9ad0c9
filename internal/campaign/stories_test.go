package campaign_test

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/campaign"
	"github.com/lifeplay-revival/reprise/internal/settings"
	"github.com/lifeplay-revival/reprise/internal/testutil/testengine"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/internal/testutil/testworld"
)

// resultsOf describes a night, as in "Agen made, Oslo failed".
func resultsOf(night campaign.Night) string {
	var results []string
	for _, o := range night.Outcomes {
		results = append(results, o.City+" "+string(o.Result))
	}
	return strings.Join(results, ", ")
}

func nightGives(t *testing.T, w *testworld.World, want string, args ...string) campaign.Night {
	t.Helper()
	night := w.Produce(args...)
	if got := resultsOf(night); got != want {
		for _, o := range night.Outcomes {
			t.Log(o.City, o.Err, o.Why)
		}
		t.Fatalf("produce %s: got %s; want %s", strings.Join(args, " "), got, want)
	}
	return night
}

func engineRan(t *testing.T, w *testworld.World, city, want string) {
	t.Helper()
	if got := w.EngineSteps(city); got != want {
		t.Errorf("the engine ran %q for %s; want %q", got, city, want)
	}
}

func setEngineFault(t *testing.T, w *testworld.World, fault string, cities ...string) {
	for _, city := range cities {
		testkit.Write(t, w.CityPath(city, testengine.FaultFile), fault)
	}
}

// stampsBelow returns the size and the time of each file in a folder.
func stampsBelow(t *testing.T, dir string) map[string]string {
	stamps := map[string]string{}
	testkit.OK(t, filepath.WalkDir(dir, func(path string, e fs.DirEntry, err error) error {
		if err != nil || e.IsDir() {
			return err
		}
		info, err := os.Stat(path)
		if err == nil {
			stamps[path] = fmt.Sprint(info.Size(), info.ModTime())
		}
		return err
	}))
	return stamps
}

func wroteNothing(t *testing.T, before, now map[string]string) {
	t.Helper()
	for _, path := range slices.Concat(slices.Collect(maps.Keys(before)), slices.Collect(maps.Keys(now))) {
		if before[path] != now[path] {
			t.Fatalf("%s was written", path)
		}
	}
}

func TestDeletingAKeyHasItsEffect(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	w.Add("1.0.1", "Oslo")
	w.Produce("--collection-url", "https://wrong.example/maps")
	testkit.Has(t, w.PackText("Oslo", "ODbL/ODbL.txt"), "wrong.example")

	w.Edit(func(f *settings.File) { f.Delete("", settings.CollectionURL) })
	refused := nightGives(t, w, "Oslo failed")
	testkit.Says(t, refused.Outcomes[0].Err, "collection-url has changed", "--redo")
	nightGives(t, w, "Oslo made", "--redo")
	if strings.Contains(w.PackText("Oslo", "ODbL/ODbL.txt"), "wrong.example") {
		t.Error("the pack kept the address")
	}
	if old, _ := filepath.Glob(w.Path("night", campaign.ArchiveFolder, "*", "packs", "*.zip")); len(old) != 1 {
		t.Errorf("the archive has the packs %q", old)
	}
}

func TestWithdrawalsAddUpInTheSettings(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	w.Add("1.0.1", "Aachen", "Agen", "Oslo")
	offered := func(want ...string) {
		t.Helper()
		index := testkit.Read(t, w.Path("night", "LPCityMaps.json"))
		for _, city := range []string{"aachen", "agen", "oslo"} {
			if strings.Contains(index, "lpm_city_"+city+"-1.0.2") != slices.Contains(want, city) {
				t.Errorf("want only %q in %s", want, index)
			}
		}
	}
	w.Produce("--base-url", "https://host.example/packs")
	w.Produce("--withdraw", "Agen")
	w.Produce("--withdraw", "Aachen")
	offered("oslo")

	w.Edit(func(f *settings.File) { f.Set("", settings.Withdraw, "Aachen") })
	w.Produce()
	offered("agen", "oslo")

	w.Remove(w.Path("night", "catalog.json"), w.Path("night", "LPCityMaps.json"))
	w.Produce("--base-url", "https://host.example/packs")
	offered("agen", "oslo")

	w.Produce("--withdraw=", "--base-url", "https://host.example/packs")
	offered("aachen", "agen", "oslo")
}

func TestTheNextCitiesGetTheNewTerms(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	w.Add("1.0.1", "Agen", "Oslo")
	w.Produce("--limit", "1")
	w.Produce("--limit", "1", "--version", "1.0.3", "--licence-text", w.Write("terms.txt", "New terms."))
	nightGives(t, w, "Agen already done, Oslo made")
	testkit.Has(t, w.PackText("Oslo", "LICENCE.txt"), "New terms.")
	testkit.Has(t, w.Pack("Oslo"), "-1.0.3-")
}

func TestWhoeverTakesOverFindsEverythingInTheSettings(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	w.Add("1.0.1", "Agen", "Lyon", "Oslo")
	w.Produce("--licence-text", w.Write("terms.txt", "Our terms."), "--withdraw", "Agen")
	w.Produce("--lot", w.Write("lot.txt", "Lyon\n"), "--version", "1.0.4")
	testkit.Has(t, testkit.Read(t, w.Path(settings.FileName)), "licence-text = 'terms.txt'", "withdraw = ['Agen']", "[city.Lyon]\nversion = '1.0.4'")
	if notes := w.Status().Notes; len(notes) > 0 {
		t.Errorf("status has the notes %v", notes)
	}

	lyon := testkit.Read(t, w.Pack("Lyon"))
	w.Remove(w.Path("night"))
	nightGives(t, w, "Agen skipped, Lyon made, Oslo made")
	if testkit.Read(t, w.Pack("Lyon")) != lyon {
		t.Error("the settings alone give another pack")
	}
}

func TestOnlyACityThatGetsAPackTakesAPlaceInTheLimit(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	w.Add("", "000Dummy", "Alone", "CentralLondon")
	w.Add("1.0.1", "Broken", "Empty", "Lyon", "Oslo")
	w.Write("NEW Maps/Broken.zip", "not a zip")
	w.ZipOf("Empty", fixtures.TownOptions{Roads: 1, Buildings: 9})
	const want = "000Dummy skipped, Alone remaining, Broken failed, CentralLondon skipped, Empty failed, Lyon made, Oslo remaining"
	nightGives(t, w, want, "--limit", "1", "--dry-run")
	nightGives(t, w, want, "--limit", "1")
}

func TestAPlaceholderHidesNoOtherAdvice(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	w.Add("1.0.0", "Empty", "Oslo")
	w.ZipOf("Empty", fixtures.TownOptions{Roads: 1, Buildings: 9})
	setEngineFault(t, w, testengine.Fail, "Oslo")
	w.Produce()
	testkit.Has(t, w.NextSteps()[0].String(), "Oslo must be fixed", "out of shaders")

	setEngineFault(t, w, "", "Oslo")
	w.Produce()
	steps := w.NextSteps()
	testkit.Has(t, steps[0].String(), "1 pack is ready")
	testkit.Has(t, steps[len(steps)-1].String(), "placeholder")
}

func TestACutRecipeIsNamedAndCanBeDeleted(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	w.Add("1.0.1", "Oslo")
	w.Produce()
	path := w.CityPath("Oslo", "recette-1.0.2.json")
	testkit.Write(t, path, testkit.Read(t, path)[:200])
	advice := w.NextSteps()[0].String()
	testkit.Has(t, advice, "recette-1.0.2.json", "delete the recipe")
	if strings.Contains(advice, "backslash") {
		t.Error(advice)
	}
	w.Remove(path)
	w.Is("Oslo", campaign.Packed)
}

func TestAnEditedRecipeIsRunAsItStands(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	w.Add("1.0.1", "Oslo")
	w.Produce("--licence-text", w.Write("terms.txt", "Plain terms."))
	path := w.CityPath("Oslo", "recette-1.0.2.json")
	testkit.Write(t, path, strings.Replace(testkit.Read(t, path), "Plain terms.", "Hand terms.", 1))
	w.Remove(w.CityPath("Oslo", "ODbL"))
	nightGives(t, w, "Oslo made", "--redo", "--dry-run")
	nightGives(t, w, "Oslo made", "--redo")
	testkit.Has(t, w.PackText("Oslo", "LICENCE.txt"), "Hand terms.")
	nightGives(t, w, "Oslo already done")

	w.Zip("Oslo", 1)
	nightGives(t, w, "Oslo made", "--redo")
	testkit.Has(t, w.PackText("Oslo", "LICENCE.txt"), "Plain terms.")
	if kept, _ := filepath.Glob(w.Path("night", campaign.ArchiveFolder, "*", "work", "*", "recette-1.0.2.json")); len(kept) != 1 {
		t.Errorf("the archive has the recipes %q", kept)
	}
}

// followAdvice runs the command of the first step that status gives, if it is a night.
func followAdvice(t *testing.T, w *testworld.World) (campaign.Night, bool) {
	t.Helper()
	command, isNight := strings.CutPrefix(w.NextSteps()[0].Command, "reprise produce --config ")
	if !isNight {
		return campaign.Night{}, false
	}
	_, flags, _ := strings.Cut(command, settings.FileName)
	return w.Produce(strings.Fields(strings.ReplaceAll(flags, `"`, ""))...), true
}

func TestTheAdviceForManyCitiesIsShortAndWorks(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	w.Add("1.0.1", "A", "B", "C", "D", "E", "F", "G", "H")
	w.Produce()
	w.Settings("collection = 'Maps'")
	if command := w.NextSteps()[0].Command; !strings.HasSuffix(command, "--redo") || strings.Contains(command, "--only") {
		t.Errorf("got %s", command)
	}

	// A plain run would keep to the lot in the settings.
	w.Settings("collection = 'Maps'\nonly = ['A']")
	for range 2 {
		followAdvice(t, w)
	}
	w.Is("H", campaign.Packed)
}

func TestAFailureOfAnOutOfDateCityIsAdvisedRedo(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	w.Add("1.0.1", "Oslo")
	w.Produce()
	w.Zip("Oslo", 1)
	setEngineFault(t, w, testengine.Fail, "Oslo")
	nightGives(t, w, "Oslo failed", "--redo")
	testkit.Has(t, w.NextSteps()[0].String(), "out of shaders", "--redo")
	testkit.Says(t, nightGives(t, w, "Oslo failed").Outcomes[0].Err, "its zip has changed", "--redo")
}

func TestAFailureEndsWithItsCause(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	w.Add("1.0.1", "Oslo")
	// Damage inside the map shows only when it is converted.
	zip := []byte(testkit.Read(t, w.Path("NEW Maps", "Oslo.zip")))
	zip[strings.Index(string(zip), "Oslo.uexp")+300] ^= 0xff
	w.Write("NEW Maps/Oslo.zip", string(zip))
	nightGives(t, w, "Oslo failed")
	w.Is("Oslo", campaign.Failed)
	w.Zip("Oslo", 1)
	w.Is("Oslo", campaign.NotStarted)
	nightGives(t, w, "Oslo made")
	engineRan(t, w, "Oslo", "")
}

func TestAnIdleNightWritesNothing(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	w.Add("1.0.1", "Agen", "CentralLondon")
	w.Add("1.0.0", "Oslo")
	w.Add("", "Alone")
	w.Produce("--base-url", "https://host.example/packs")
	// The cache doesn't trust a file that is as recent as itself.
	later := time.Now().Add(time.Minute)
	testkit.OK(t, os.Chtimes(w.Path("night", "work", "cache.json"), later, later))
	before := stampsBelow(t, w.Dir)
	nightGives(t, w, "Agen already done, Alone failed, CentralLondon skipped, Oslo already done", "--base-url", "https://host.example/packs")
	wroteNothing(t, before, stampsBelow(t, w.Dir))
}

func TestAPlainRunGoesOnWithARecook(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	w.Add("1.0.1", "Agen", "Oslo")
	w.Produce()
	nightGives(t, w, "Agen made, Oslo remaining", "--recook", "--limit", "1")
	nightGives(t, w, "Agen already done, Oslo made")
	engineRan(t, w, "Agen", "classique cuire")
	engineRan(t, w, "Oslo", "classique cuire")
}

func TestThreeLikeFailuresStopTheEngine(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	w.Add("1.0.0", "Agen", "Bath", "Cork", "Doha")
	w.Add("1.0.1", "Oslo")
	setEngineFault(t, w, testengine.Fail, "Agen", "Bath", "Cork")
	night := nightGives(t, w, "Agen failed, Bath failed, Cork failed, Doha remaining, Oslo made")
	testkit.Says(t, night.Problems[0].Err(), "3 cities in a row")
	// The cities that failed come last, so they can't hold up the others for good.
	nightGives(t, w, "Agen failed, Bath failed, Cork failed, Doha made, Oslo already done")
}

func TestACorrectedZipIsCookedEvenWithoutTheRecord(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	w.Add("1.0.1", "Oslo")
	w.Produce()
	w.Zip("Oslo", 1)
	w.Remove(w.Path("night", "work"))
	nightGives(t, w, "Oslo made")
	engineRan(t, w, "Oslo", "classique cuire")

	w.Remove(w.Path("night", "work"))
	nightGives(t, w, "Oslo made")
	engineRan(t, w, "Oslo", "")
	w.Remove(w.Pack("Oslo"))
	nightGives(t, w, "Oslo made")
	engineRan(t, w, "Oslo", "classique cuire")
}

func TestAFolderTakesOneNightAndAnyNumberOfStatuses(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	w.Add("1.0.1", "Oslo")
	running, err := w.Open(t.Context())
	testkit.OK(t, err)
	_, err = w.TryProduce(t.Context())
	testkit.Says(t, err, "another run of reprise")
	w.Is("Oslo", campaign.NotStarted)
	nightGives(t, w, "Oslo made", "--dry-run")
	testkit.OK(t, running.Close())
	nightGives(t, w, "Oslo made")
}

func TestAStoppedNightSaysSoUntilTheNextEnds(t *testing.T) {
	t.Parallel()
	w := testworld.New(t)
	w.Add("1.0.0", "Oslo")
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	w.Tell = func(e campaign.Event) {
		if step, ok := e.(campaign.EngineStep); ok && step.Took > 0 {
			stop()
		}
	}
	night, err := w.TryProduce(ctx)
	if err == nil || resultsOf(night) != "Oslo remaining" || !w.Status().LastRun.Unfinished {
		t.Errorf("got %s, %v", resultsOf(night), err)
	}
	nightGives(t, w, "Oslo made")
	engineRan(t, w, "Oslo", "classique cuire")
	if w.Status().LastRun.Unfinished {
		t.Error("the night is still unfinished")
	}
}
