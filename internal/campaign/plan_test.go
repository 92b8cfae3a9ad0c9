package campaign_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/campaign"
	"github.com/lifeplay-revival/reprise/internal/campaign/record"
	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/settings"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/odbl"
	"github.com/lifeplay-revival/reprise/recipe"
)

const firstGame, laterGame = "2026.10.2.2a", "2027.1.5"

// planArgs holds the arguments of Plan. Its hashes are words.
type planArgs struct {
	wanted    campaign.Wanted
	record    record.City
	published campaign.Published
	files     campaign.Files
	packs     int // how many were made
}

// A happening is something that a maintainer, a night or a disk does.
type happening func(*planArgs)

func (a *planArgs) plan() campaign.CityPlan {
	return campaign.Plan(a.wanted, a.record, a.published, a.files)
}

// after returns Oslo, with a zip and a 1.0.1 pack that states no source, after some happenings.
func after(story ...happening) *planArgs {
	a := &planArgs{
		wanted: campaign.Wanted{City: "Oslo", Spec: settings.Spec{
			Version: "1.0.2", EngineVersion: "5.8", ClassicLine: odbl.ClassicLine, InheritedText: odbl.InheritedMap, LicenceText: odbl.PackLicence,
		}},
		files: campaign.Files{Source: odbl.Source{File: "Oslo.zip", SHA256: "first"}, NewestGame: firstGame},
	}
	earlier("1.0.1")(a)
	for _, happen := range story {
		happen(a)
	}
	return a
}

func earlier(version string, sources ...string) happening {
	return func(a *planArgs) {
		f := campaign.PackFile{Path: "earlier", Name: pack.Name{ID: "lpm_city_oslo", Version: version, GameVersion: firstGame}}
		f.SHA256, f.SourceHashes, f.EngineVersion = fmt.Sprint("earlier ", version, sources), sources, "5.8.0"
		a.files.Earlier = []campaign.PackFile{f}
	}
}

func withData(a *planArgs) { a.files.Earlier[0].HasData = true }

func converted(a *planArgs) {
	a.record.Convert = &record.Convert{Inputs: a.plan().Conversion.Inputs, Conversion: convert.Conversion{City: "Oslo", Source: a.files.Source}}
	a.files.HasConversion, a.files.ConversionIntact = true, true
	if a.record.FirstSource == "" {
		a.record.FirstSource = a.files.Source.SHA256
	}
}

// made does what the plan says, as a night with --redo would.
func made(a *planArgs) {
	if a.plan().Convert {
		converted(a)
	}
	p := a.plan().Pack
	a.packs++
	f := campaign.PackFile{Path: fmt.Sprint("pack ", a.packs), Name: p.Name, IsCooked: len(p.EngineSteps) > 0 || p.From != nil}
	f.SHA256, f.Source, f.Credits = f.Path, a.record.Convert.Source, a.wanted.InheritedText+"\n"+p.Inputs[record.ClassicLine]
	if len(p.EngineSteps) > 0 {
		cook := recipe.Cook{Steps: p.EngineSteps, Source: f.Source.SHA256, Base: p.Base.SHA256, Game: p.Name.GameVersion, Unreal: a.wanted.EngineVersion}
		a.files.Checkpoints = append(a.files.Checkpoints, cook.Checkpoint())
	}
	packLost(p.Name.Version)(a)
	a.files.Own = append(a.files.Own, f)
	a.record.Packs = append(a.record.Packs, record.Pack{Inputs: p.Inputs, Zip: p.Name.String(), SHA256: f.SHA256})
	a.record.Recook, a.wanted.Recook = false, false
}

// linked gives the last pack an entry in the folder's own catalog.
func linked(url string) happening {
	return func(a *planArgs) {
		p := a.record.Packs[len(a.record.Packs)-1]
		name, _ := pack.ParseName(p.Zip)
		a.published.Entries = slices.Insert(a.published.Entries, 0, campaign.PublishedPack{Entry: catalog.Entry{
			City: "Oslo", Pack: name.ID, Version: name.Version, GameMin: name.GameVersion, Zip: p.Zip, SHA256: p.SHA256, Inputs: p.Inputs,
			Links: []catalog.Link{{URL: url}},
		}})
	}
}

func inRepository(a *planArgs) {
	linked("https://host.example/pack.zip")(a)
	a.published.Final = true
}

func packLost(version string) happening {
	return func(a *planArgs) {
		a.files.Own = slices.DeleteFunc(a.files.Own, func(f campaign.PackFile) bool { return f.Name.Version == version })
	}
}

func recordLost(a *planArgs) { a.record, a.files.ConversionIntact = record.City{}, false }

func folderLost(a *planArgs) {
	recordLost(a)
	a.files.HasConversion, a.files.Own, a.files.Checkpoints = false, nil, nil
}

func recipeEdited(a *planArgs) {
	start := campaign.Start{Name: pack.Name{ID: "lpm_city_oslo", Version: a.wanted.Version, GameVersion: firstGame}, Base: recipe.Base{SHA256: a.files.Earlier[0].SHA256}}
	a.record.Recipes = map[string]string{a.wanted.Version: "built"}
	a.files.Recipe = campaign.RecipeFile{Path: "recipe", Digest: "edited", MatchesConversion: true, Start: start}
}

func recipeCut(a *planArgs) {
	a.record.Recipes = map[string]string{a.wanted.Version: "built"}
	a.files.Recipe = campaign.RecipeFile{Path: "recipe", Err: errors.New("the recipe is cut short")}
}

func version(v string) happening { return func(a *planArgs) { a.wanted.Version = v } }
func zipIs(sum string) happening { return func(a *planArgs) { a.files.Source.SHA256 = sum } }
func forGame(v string) happening { return func(a *planArgs) { a.wanted.ForGame = v } }
func withdraw(item string) happening {
	return func(a *planArgs) { a.wanted.Withdrawn = catalog.NewWithdrawals([]string{item}) }
}

func noZip(a *planArgs)             { a.files.Source = odbl.Source{} }
func noEarlierPack(a *planArgs)     { a.files.Earlier = nil }
func noEngine(a *planArgs)          { a.wanted.EngineErr = errors.New("no engine is given") }
func fromNothing(a *planArgs)       { a.files.Earlier, a.wanted.New = nil, true }
func checkpointsLost(a *planArgs)   { a.files.Checkpoints = nil }
func newLicence(a *planArgs)        { a.wanted.LicenceText = "New terms." }
func recook(a *planArgs)            { a.wanted.Recook = true }
func recookInterrupted(a *planArgs) { a.record.Recook, a.files.Checkpoints = true, nil }
func placeholder(a *planArgs)       { a.record.Convert.Placeholder = "it has 9 buildings" }
func settingsLost(a *planArgs) {
	a.wanted = campaign.Wanted{City: "Oslo", SettingsLost: true, Spec: after().wanted.Spec}
}

// stepsOf describes what a night would do, as in "convert, cuire, pack from earlier, with --redo".
func stepsOf(p campaign.CityPlan) string {
	if p.Obstacle != nil {
		return map[campaign.ObstacleKind]string{campaign.Broken: "refuse", campaign.Waiting: "wait", campaign.Placeholder: "placeholder"}[p.Obstacle.Kind]
	}
	var steps []string
	if p.Convert {
		steps = append(steps, "convert")
	}
	if p.Pack == nil {
		return strings.Join(steps, ", ")
	}
	if p.Pack.NeedsEngine {
		steps = append(steps, p.Pack.EngineSteps...)
	}
	switch start := p.Pack.Start; {
	case p.Pack.Edited:
		steps = append(steps, "run the edited recipe")
	case len(start.EngineSteps) > 0 && !p.Pack.NeedsEngine:
		steps = append(steps, "pack from a checkpoint")
	case start.From != nil && start.From.File == nil:
		steps = append(steps, "download "+start.From.SHA256)
	case start.Base.Path == "":
		steps = append(steps, "pack from nothing")
	default:
		steps = append(steps, "pack from "+start.Base.Path)
	}
	if p.NeedsRedo {
		steps = append(steps, "with --redo")
	}
	return strings.Join(steps, ", ")
}

func TestPlan(t *testing.T) {
	type story = []happening
	const (
		notStarted, isConverted, outOfDate = campaign.NotStarted, campaign.Converted, campaign.OutOfDate
		failed, packed, published          = campaign.Failed, campaign.Packed, campaign.StatePublished
		redoFromEarlier                    = "pack from earlier, with --redo"
		cookBoth                           = "classique, cuire, pack from earlier"
	)
	old, corrected, gone := earlier("1.0.0"), zipIs("corrected"), packLost("1.0.2")
	for _, row := range []struct {
		name  string
		story story
		state campaign.State
		steps string
		says  string // a part of the reason, the advice or the warnings
	}{
		{"a new city", nil, notStarted, "convert, pack from earlier", ""},
		{"a converted city", story{converted}, isConverted, "pack from earlier", ""},
		{"a finished city", story{made}, packed, "", ""},
		{"a published city", story{made, inRepository}, published, "", ""},
		{"a published city whose pack was deleted", story{made, inRepository, gone}, published, "", ""},
		{"dead links", story{made, inRepository, func(a *planArgs) { a.published.Entries[0].Links[0].Dead = "404" }}, packed, "", "every link"},
		{"dead links and no pack", story{made, inRepository, gone, func(a *planArgs) { a.published.Entries[0].Links[0].Dead = "404" }}, failed, "refuse", "put the pack back"},
		{"a damaged zip", story{made, func(a *planArgs) { a.files.SourceErr = errors.New("it is cut") }}, failed, "refuse", "it is cut"},
		{"a text that can't be read", story{made, func(a *planArgs) { a.wanted.Err = errors.New("no terms.txt") }}, failed, "refuse", "no terms.txt"},
		{"a base city", story{func(a *planArgs) { a.wanted.City = "CentralLondon" }}, campaign.InGame, "convert", ""},
		{"the game's template", story{converted, placeholder, func(a *planArgs) { a.wanted.City = "000Dummy" }, converted}, campaign.InGame, "", ""},
		{"a placeholder", story{converted, placeholder}, failed, "placeholder", "allow-placeholder"},
		{"an allowed placeholder", story{converted, placeholder, func(a *planArgs) { a.wanted.AllowPlaceholder = true }}, isConverted, "pack from earlier", ""},
		{"a placeholder that is no longer allowed", story{made, placeholder}, failed, "placeholder", "allow-placeholder"},
		{"a placeholder that is published", story{made, inRepository, placeholder}, published, "", ""},
		{"a folder of conversions", story{func(a *planArgs) { a.wanted.ConvertOnly = true }, converted}, isConverted, "", ""},

		// What makes a pack out of date.
		{"a renamed zip", story{made, func(a *planArgs) { a.files.Source.File = "Oslo_Fixed.zip" }}, outOfDate, "convert, " + redoFromEarlier, "its zip's name has"},
		{"a date", story{made, func(a *planArgs) { a.files.Source.Date = "2018-08-31" }}, outOfDate, "convert, " + redoFromEarlier, "its zip's date has"},
		{"a collection", story{made, func(a *planArgs) { a.files.Source.Collection = "Maps" }}, outOfDate, "convert, " + redoFromEarlier, "collection has"},
		{"an address", story{made, func(a *planArgs) { a.files.Source.CollectionURL = "https://x" }}, outOfDate, "convert, " + redoFromEarlier, "collection-url has"},
		{"a template", story{made, func(a *planArgs) { a.wanted.Template = []byte("x") }}, outOfDate, "convert, " + redoFromEarlier, "odbl-template has"},
		{"a licence", story{made, newLicence}, outOfDate, redoFromEarlier, "licence-text has"},
		{"two texts", story{made, newLicence, func(a *planArgs) { a.wanted.InheritedText = "By Ann." }}, outOfDate, redoFromEarlier, "inherited-text and licence-text have"},
		{"a classic line", story{old, made, func(a *planArgs) { a.wanted.ClassicLine = "3D." }}, outOfDate, "pack from a checkpoint, with --redo", "classic-line has"},
		{"a classic line that the pack doesn't use", story{made, func(a *planArgs) { a.wanted.ClassicLine = "3D." }}, packed, "", ""},
		{"another earlier pack", story{made, earlier("1.0.1", "first")}, outOfDate, redoFromEarlier, "its earlier pack has"},
		{"an earlier pack for a city that had none", story{fromNothing, made, earlier("1.0.1")}, outOfDate, redoFromEarlier, "its earlier pack has"},
		{"another game", story{made, forGame(laterGame)}, outOfDate, "cuire, " + redoFromEarlier, "its game version has"},
		{"another Unreal", story{made, func(a *planArgs) { a.wanted.EngineVersion = "5.9" }}, outOfDate, "cuire, " + redoFromEarlier, "engine-version has"},
		{"a patch of Unreal", story{made, func(a *planArgs) { a.wanted.EngineVersion = "5.8.1" }}, packed, "", ""},
		{"for-game deleted", story{made, forGame(laterGame), made, forGame("")}, outOfDate, redoFromEarlier, "its game version has"},
		{"for-game deleted, for a city made from nothing", story{fromNothing, made, forGame(laterGame), made, forGame("")}, outOfDate, "pack from a checkpoint, with --redo", "its game version has"},
		{"a later game among other cities' packs", story{fromNothing, made, func(a *planArgs) { a.files.NewestGame = laterGame }}, packed, "", ""},
		{"game-version, for a city whose earlier pack is not at hand", story{made, noEarlierPack, func(a *planArgs) { a.wanted.GameVersion = laterGame }}, packed, "", ""},
		{"a pack that was altered", story{made, func(a *planArgs) { a.files.Own[0].SHA256 = "altered" }}, outOfDate, redoFromEarlier, "not the file that was made"},
		{"a pack that fails its check", story{made, func(a *planArgs) { a.files.Own[0].Err = errors.New("no map") }}, failed, "refuse", "--recook"},
		{"a damaged conversion", story{made, func(a *planArgs) { a.files.ConversionIntact = false }}, packed, "convert", ""},
		{"another engine script", story{old, made, func(a *planArgs) { a.record.Cook, a.wanted.EngineDigest = &record.Cook{Engine: "a"}, "b" }}, packed, "", "script has changed"},

		// Versions.
		{"a reissue", story{made, version("1.0.3")}, outOfDate, "pack from earlier", "version 1.0.3 is wanted"},
		{"a reissue that is called off", story{made, version("1.0.3"), made, version("1.0.2")}, packed, "", ""},
		{"a published version is final", story{made, inRepository, newLicence}, outOfDate, "", "--version 1.0.3"},
		{"a version with only a link is not", story{made, linked("https://mega.nz/file/a#b"), newLicence}, outOfDate, redoFromEarlier, "licence-text"},
		{"a colleague's later version", story{version("1.0.3"), made, inRepository, folderLost, version("1.0.2")}, published, "convert", ""},
		{"a withdrawn city", story{made, inRepository, withdraw("oslo")}, campaign.Withdrawn, "", "still offered 1.0.2"},
		{"a withdrawn version", story{made, inRepository, version("1.0.3"), made, inRepository, withdraw("Oslo@1.0.3"), func(a *planArgs) { a.published.Entries[0].Withdrawn = true }},
			campaign.Withdrawn, "", "players get 1.0.2; make the next version with reprise produce --only Oslo --version 1.0.4"},
		{"the version before a withdrawn one", story{made, inRepository, version("1.0.3"), made, inRepository, withdraw("Oslo@1.0.3"), version("1.0.2")}, published, "", ""},
		{"the next version skips a withdrawn one", story{made, inRepository, withdraw("Oslo@1.0.3"), newLicence}, outOfDate, "", "--version 1.0.4"},
		{"a pack made by other means", story{earlier("1.0.2", "first"), withData}, packed, "convert", "its pack is earlier"},
		{"a pack made by other means, without its data", story{earlier("1.0.2", "first")}, failed, "refuse", "no ODbL data"},
		{"a pack made by other means, from another zip", story{earlier("1.0.2", "other"), withData}, packed, "convert", "another zip"},

		// Where the cooked files come from.
		{"an earlier pack without the classic map", story{old}, notStarted, "convert, " + cookBoth, ""},
		{"no engine", story{old, noEngine}, notStarted, "wait", "no engine is given"},
		{"no earlier pack", story{noEarlierPack}, notStarted, "wait", "new = true"},
		{"new", story{fromNothing}, notStarted, "convert, classique, cuire, pack from nothing", ""},
		{"new, for no known game", story{fromNothing, func(a *planArgs) { a.files.NewestGame = "" }}, failed, "refuse", "game-version"},
		{"an earlier pack of another zip", story{earlier("1.0.1", "other")}, notStarted, "convert, " + cookBoth, ""},
		{"a corrected zip and a silent earlier pack", story{made, corrected}, outOfDate, "convert, " + cookBoth + ", with --redo", "its zip has changed"},
		{"a zip corrected before the first pack", story{converted, corrected}, notStarted, "convert, " + cookBoth, ""},
		{"a corrected zip and its own earlier pack", story{made, corrected, earlier("1.0.1", "corrected")}, outOfDate, "convert, " + redoFromEarlier, ""},
		{"a corrected zip in a new folder", story{made, inRepository, folderLost, corrected, version("1.0.3")}, outOfDate, "convert, " + cookBoth, ""},
		{"a correction that is undone", story{made, corrected, made, zipIs("first")}, outOfDate, "convert, " + redoFromEarlier, ""},
		{"an old zip", story{made, inRepository, corrected, version("1.0.3"), made, inRepository, folderLost, zipIs("first")}, outOfDate, "", "its zip is an old one"},
		{"a reissue from an old zip", story{made, inRepository, corrected, version("1.0.3"), made, inRepository, folderLost, zipIs("first"), version("1.0.4")}, outOfDate, "refuse", "its zip is an old one"},
		{"a reissue of a cooked city", story{old, made, checkpointsLost, noEngine, version("1.0.3")}, outOfDate, "pack from pack 1", ""},
		{"a reissue for another game", story{old, made, version("1.0.3"), forGame(laterGame)}, outOfDate, "cuire, pack from pack 1", ""},
		{"a reissue without the earlier pack", story{made, noEarlierPack, version("1.0.3")}, outOfDate, "pack from pack 1", ""},
		{"a deleted pack", story{old, made, gone, noEngine}, isConverted, "pack from a checkpoint", ""},
		{"new wording without a checkpoint", story{old, made, checkpointsLost, newLicence}, outOfDate, "pack from pack 1, with --redo", ""},
		{"a checkpoint gives the same cook as before", story{old, made, inRepository, gone, version("1.0.3"), made, packLost("1.0.3"), checkpointsLost}, outOfDate, "download pack 1", ""},
		{"a deleted pack and checkpoint", story{old, made, gone, checkpointsLost}, isConverted, cookBoth, ""},
		{"a reissue from the host", story{old, made, inRepository, folderLost, version("1.0.3")}, outOfDate, "convert, download pack 1", ""},
		{"a reissue from Mega", story{old, made, linked("https://mega.nz/file/a#b"), gone, checkpointsLost, version("1.0.3")}, outOfDate, "refuse", "get it from https://mega.nz"},

		{"--recook", story{made, recook}, outOfDate, cookBoth, "cooked again"},
		{"--recook of an altered pack", story{made, func(a *planArgs) { a.files.Own[0].SHA256 = "altered" }, recook}, outOfDate, cookBoth, ""},
		{"--recook of a published version", story{made, inRepository, recook}, failed, "refuse", "--version 1.0.3 --recook"},
		{"an interrupted --recook", story{old, made, recookInterrupted}, outOfDate, cookBoth, ""},
		{"an interrupted --recook of an edited recipe", story{converted, recipeEdited, made, recookInterrupted}, outOfDate, cookBoth, ""},
		{"a reissue after --recook", story{made, recook, made, version("1.0.3")}, outOfDate, "pack from pack 2", ""},
		{"new wording after --recook, below a later version", story{old, made, version("1.0.3"), made, version("1.0.2"), recook, made, checkpointsLost, newLicence}, outOfDate, "pack from pack 3, with --redo", ""},

		// Recipes.
		{"an edited recipe", story{converted, recipeEdited}, isConverted, "run the edited recipe", ""},
		{"a recipe edited after its pack", story{made, recipeEdited}, outOfDate, "run the edited recipe, with --redo", "its recipe has"},
		{"wording doesn't reach an edited recipe", story{converted, recipeEdited, made, newLicence}, packed, "", ""},
		{"an edited recipe and a corrected zip", story{converted, recipeEdited, corrected}, outOfDate, "convert, " + cookBoth + ", with --redo", "edited recipe must be replaced"},
		{"an edited recipe that was deleted", story{converted, recipeEdited, made, func(a *planArgs) { a.files.Recipe = campaign.RecipeFile{} }}, outOfDate, redoFromEarlier, "its recipe has"},
		{"a recipe edited to another version", story{converted, recipeEdited, func(a *planArgs) { a.files.Recipe.Start.Name.Version = "1.0.7" }}, failed, "refuse", "1.0.7"},
		{"a cut recipe", story{converted, recipeCut}, failed, "refuse", "cut short"},
		{"a cut recipe hides no change", story{made, recipeCut, newLicence}, outOfDate, "refuse", "cut short"},
		{"a recipe from before the record was lost", story{converted, recipeEdited, func(a *planArgs) { a.record.Recipes = map[string]string{"1.0.3": "built"} }}, isConverted, "pack from earlier", ""},

		// What was lost never makes a city look better.
		{"a lost record", story{made, recordLost}, notStarted, "convert, pack from earlier", ""},
		{"a lost record of a cooked city", story{old, made, checkpointsLost, recordLost}, notStarted, "convert, pack from pack 1", ""},
		{"a lost record and a corrected zip", story{made, recordLost, corrected}, notStarted, "convert, " + cookBoth, ""},
		{"a lost record and another earlier pack", story{made, recordLost, old}, notStarted, "convert, " + cookBoth, ""},
		{"a lost record and an unknown paragraph", story{old, func(a *planArgs) { a.wanted.InheritedText = "By Ann." }, made, recordLost, func(a *planArgs) { a.wanted.InheritedText = "By Bo." }},
			notStarted, "convert, pack from a checkpoint", ""},
		{"a lost record and an unknown classic line", story{old, func(a *planArgs) { a.wanted.ClassicLine = "3D." }, made, recordLost, checkpointsLost, func(a *planArgs) { a.wanted.ClassicLine = "Flat." }},
			notStarted, "convert, " + cookBoth, ""},
		{"a lost record, and later an earlier pack", story{fromNothing, made, recordLost, made, earlier("1.0.1", "first")}, outOfDate, redoFromEarlier, "its earlier pack has"},
		{"a lost zip", story{made, noZip}, packed, "", "its zip was not found"},
		{"a zip that was never there", story{noZip}, notStarted, "", "none of the inputs"},
		{"a reissue without the zip", story{made, noZip, version("1.0.3")}, outOfDate, "pack from earlier", ""},
		{"a cook without the zip", story{made, noZip, forGame(laterGame)}, outOfDate, "refuse", "the engine needs it"},
		{"a corrected zip that was converted, and then lost", story{made, corrected, converted, noZip}, outOfDate, "refuse", "its zip has changed"},
		{"a corrected zip that was seen, and then lost", story{made, func(a *planArgs) { a.record.Changed = []string{record.Date} }, noZip}, outOfDate, redoFromEarlier, "its zip's date has changed"},
		{"lost settings", story{newLicence, version("1.0.3"), made, settingsLost}, packed, "", ""},
		{"lost settings hide no change", story{made, func(a *planArgs) { a.record.Changed = []string{record.LicenceText} }, settingsLost}, outOfDate, redoFromEarlier, "licence-text"},
	} {
		t.Run(row.name, func(t *testing.T) {
			p := after(row.story...).plan()
			if p.State != row.state || stepsOf(p) != row.steps {
				t.Errorf("it is %s (%s), with the steps %q; want %s, with %q", p.State, p.Why, stepsOf(p), row.state, row.steps)
			}
			testkit.Has(t, strings.Join(append([]string{p.Why, p.Next}, p.Warnings...), "; "), row.says)
		})
	}
}
