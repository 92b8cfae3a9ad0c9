package campaign_test

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/campaign"
	"github.com/lifeplay-revival/reprise/internal/campaign/record"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/settings"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/internal/testutil/testworld"
)

var (
	campaigns = flag.Int("campaigns", 2, "how many random campaigns to run")
	nights    = flag.Int("nights", 8, "how many nights each random campaign has")
)

// A modelCity is what the test itself knows of a city.
type modelCity struct {
	name     string
	edition  int
	zip      string // its hash
	earlier  *fixtures.PackOptions
	games    map[string]bool // those that it has had a pack for
	firstZip string          // the hash of the first zip that the folder can still know of
}

type randomCampaign struct {
	*testworld.World
	t      *testing.T
	rand   *rand.Rand
	cities []*modelCity
	// cookedFor holds what each pack that was seen was cooked for, by the pack's hash.
	cookedFor map[string]string
	// verified holds each pack that was compared with a fresh one, together with what was wanted then.
	verified map[string]bool
}

func oneOf[T any](r *randomCampaign, items ...T) T { return items[r.rand.IntN(len(items))] }

func TestRandomCampaigns(t *testing.T) {
	t.Parallel()
	for seed := range *campaigns {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			r := newRandomCampaign(t, seed)
			for night := 0; night < *nights && !t.Failed(); night++ {
				r.night()
				for range 1 + r.rand.IntN(3) {
					oneOf(r, r.editSettings, r.editSettings, r.editSettings, r.correctZip, r.replaceEarlierPack, r.loseFile, r.loseFile)()
				}
			}
			r.Produce("--redo")
			r.checkPacks()
			for _, c := range r.cities {
				r.Is(c.name, campaign.Packed)
			}
		})
	}
}

func newRandomCampaign(t *testing.T, seed int) *randomCampaign {
	r := &randomCampaign{World: testworld.New(t), t: t, rand: rand.New(rand.NewPCG(uint64(seed), 0)), cookedFor: map[string]string{}, verified: map[string]bool{}}
	r.Settings("new = true\ngame-version = '" + firstGame + "'")
	for _, name := range []string{"a.txt", "b.txt"} {
		r.Write(name, "The wording of "+name+",\non two lines.")
	}
	r.Write("dates.csv", "zip;date\nAgen.zip;2018-08-31\nLyon.zip;2019-01-02\nOslo.zip;2020-03-04\n")
	r.cities = []*modelCity{
		{name: "Agen", earlier: &fixtures.PackOptions{City: "Agen", Version: "1.0.1"}},
		{name: "Lyon", earlier: &fixtures.PackOptions{City: "Lyon", Version: "1.0.0"}},
		{name: "Oslo"},
	}
	for _, c := range r.cities {
		c.zip, c.games = r.Zip(c.name, 0), map[string]bool{}
		if c.earlier != nil {
			r.EarlierPack(*c.earlier)
		}
	}
	return r
}

// randomKey returns a key that shapes packs, and a value for it.
func (r *randomCampaign) randomKey() (*settings.Key, string) {
	texts := []string{r.Path("a.txt"), r.Path("b.txt")}
	values := map[*settings.Key][]string{
		settings.Version: {"1.0.2", "1.0.3", "1.0.4"}, settings.ForGame: {laterGame, firstGame},
		settings.LicenceText: texts, settings.InheritedText: texts, settings.ClassicLine: {"Towers by Ann.", "Houses by Bo."},
		settings.CollectionURL: {"https://a.example/", "https://b.example/"}, settings.Sources: {r.Path("dates.csv")},
	}
	k := oneOf(r, settings.Version, settings.Version, settings.ForGame, settings.LicenceText, settings.InheritedText, settings.ClassicLine, settings.CollectionURL, settings.Sources)
	return k, oneOf(r, values[k]...)
}

func (r *randomCampaign) editSettings() {
	table := oneOf(r, "", oneOf(r, r.cities...).name)
	k, value := r.randomKey()
	r.Edit(func(f *settings.File) {
		if f.Has(table, k) && r.rand.IntN(2) == 0 {
			r.t.Logf("delete [%s] %s", table, k.Name)
			f.Delete(table, k)
		} else {
			r.t.Logf("set [%s] %s = %s", table, k.Name, filepath.Base(value))
			f.Set(table, k, value)
		}
	})
}

func (r *randomCampaign) correctZip() {
	c := oneOf(r, r.cities...)
	c.edition = r.rand.IntN(3)
	c.zip = r.Zip(c.name, c.edition)
	r.t.Logf("%s has zip %d", c.name, c.edition)
}

func (r *randomCampaign) replaceEarlierPack() {
	c := oneOf(r, r.cities...)
	// Once the record is lost, nothing tells which earlier pack a cooked pack was made from.
	if city := r.City(c.name); slices.ContainsFunc(city.Files.Own, func(f campaign.PackFile) bool { return f.IsCooked }) {
		return
	}
	if c.earlier != nil {
		r.Remove(r.Path("old-packs", c.earlier.ZipName()))
	}
	c.earlier = &fixtures.PackOptions{City: c.name, Version: oneOf(r, "1.0.0", "1.0.1"), Seed: r.rand.Uint64()}
	if r.rand.IntN(2) == 0 {
		c.earlier.Credits = fmt.Sprintf("Map data (c) OpenStreetMap contributors\r\nMade from %s.zip, SHA-256 %s\r\n", c.name, c.zip)
	}
	r.EarlierPack(*c.earlier)
	r.t.Logf("%s has the earlier pack %s %q", c.name, c.earlier.Version, c.earlier.Credits)
}

func (r *randomCampaign) loseFile() {
	c := oneOf(r, r.cities...)
	pattern := oneOf(r, r.Path("night", "packs", "*"+strings.ToLower(c.name)+"*"), r.CityPath(c.name, "engine"), r.CityPath(c.name, "ODbL"),
		r.CityPath(c.name, "recette-*"), r.CityPath(c.name, record.FileName), r.Path("night", "work", "cache.json"))
	if filepath.Base(pattern) == record.FileName && r.hasPackOfAnotherEarlierPack(c) {
		return
	}
	paths, _ := filepath.Glob(pattern)
	r.Remove(paths...)
	r.t.Log("lose", safefile.Relative(r.Dir, pattern))
	if city := r.City(c.name); city.Record.Convert == nil && len(city.Files.Own) == 0 {
		c.firstZip = ""
	}
}

func (r *randomCampaign) hasPackOfAnotherEarlierPack(c *modelCity) bool {
	city := r.City(c.name)
	return c.earlier != nil && slices.ContainsFunc(city.Record.Packs, func(p record.Pack) bool { return p.Inputs[record.EarlierPack] != city.Files.Earlier[0].SHA256 })
}

func (r *randomCampaign) randomFlags() []string {
	flags := oneOf(r, nil, []string{"--redo"}, []string{"--redo"}, []string{"--redo"})
	city := oneOf(r, r.cities...).name
	flags = append(flags, oneOf(r, nil, nil, nil, []string{"--limit", "1"}, []string{"--only", city}, []string{"--only", city, "--recook"},
		[]string{"--lot", r.Write("lot.txt", "Oslo\nAgen\n")})...)
	if r.rand.IntN(4) == 0 {
		k, value := r.randomKey()
		flags = append(flags, "--"+k.Name, value)
	}
	return flags
}

func (r *randomCampaign) night() {
	flags := r.randomFlags()
	r.t.Log("produce", flags)
	before := stampsBelow(r.t, r.Dir)
	dryRun := r.Produce(append(flags, "--dry-run")...)
	wroteNothing(r.t, before, stampsBelow(r.t, r.Dir))

	// One night in four is stopped at one of its events.
	ctx, stop := context.WithCancel(r.t.Context())
	defer stop()
	eventsLeft := oneOf(r, -1, -1, -1, 1+r.rand.IntN(12))
	var forecast campaign.Started
	r.Tell = func(e campaign.Event) {
		if started, ok := e.(campaign.Started); ok {
			forecast = started
		}
		if forecast.Cities > 0 {
			eventsLeft--
		}
		if eventsLeft == 0 {
			r.t.Log("stopped")
			stop()
		}
	}
	atHand := r.cooksAtHand(flags)
	night, err := r.TryProduce(ctx, flags...)
	r.Tell = nil
	r.t.Log("  ", resultsOf(night))
	if ctx.Err() == nil {
		testkit.OK(r.t, err)
		r.checkResults(night, dryRun, forecast)
	}
	for _, c := range r.cities {
		if steps := r.EngineSteps(c.name); steps != "" && atHand[c.name] {
			r.t.Errorf("the engine ran %s for %s, whose cooked files were at hand", steps, c.name)
		}
	}
	r.checkPacks()
	if r.rand.IntN(3) == 0 {
		r.checkAdvice()
	}
}

func (r *randomCampaign) checkResults(night, dryRun campaign.Night, forecast campaign.Started) {
	if resultsOf(night) != resultsOf(dryRun) {
		r.t.Errorf("the dry run gave %s, and the night %s", resultsOf(dryRun), resultsOf(night))
	}
	foreseen := []int{forecast.Cities, forecast.ToPack, forecast.Done, len(forecast.WillFail), forecast.Remaining}
	counted := []int{len(night.Outcomes), night.Count(campaign.ResultMade), night.Count(campaign.ResultDone), night.Count(campaign.ResultFailed), night.Count(campaign.ResultRemaining)}
	if !slices.Equal(foreseen, counted) || counted[0] != counted[1]+counted[2]+counted[3]+counted[4] {
		r.t.Errorf("the night foresaw %v, and counted %v", foreseen, counted)
	}
	for _, o := range night.Outcomes {
		if o.Err != nil {
			testkit.Says(r.t, o.Err, "--redo")
		}
	}
}

// cookOf says what a city's cooked files must be made from.
func (r *randomCampaign) cookOf(c *modelCity, city *campaign.City) string {
	game := firstGame
	if city.Wanted.ForGame != "" {
		game = city.Wanted.ForGame
	}
	return fmt.Sprint(c.zip, game, c.earlier)
}

// cooksAtHand returns the cities that have a recorded pack with the cooked files that a night would want.
func (r *randomCampaign) cooksAtHand(flags []string) map[string]bool {
	f, err := r.Open(r.t.Context(), append(flags, "--dry-run")...)
	testkit.OK(r.t, err)
	atHand := map[string]bool{}
	for i, city := range f.Cities {
		// A pack from before a --recook is no longer wanted, and its other versions still have its cooked files.
		if city.Wanted.Recook || city.Record.Recook {
			maps.DeleteFunc(r.cookedFor, func(_, cook string) bool { return strings.HasPrefix(cook, r.cities[i].zip) })
		}
		for _, file := range city.Files.Own {
			isRecorded := slices.ContainsFunc(city.Record.Packs, func(p record.Pack) bool { return p.SHA256 == file.SHA256 })
			atHand[city.Name] = atHand[city.Name] || isRecorded && r.cookedFor[file.SHA256] == r.cookOf(r.cities[i], city)
		}
	}
	return atHand
}

// checkPacks compares each pack that is called packed with the one that a fresh folder makes.
func (r *randomCampaign) checkPacks() {
	for i, city := range r.Status().Cities {
		c := r.cities[i]
		if c.firstZip == "" && city.Record.Convert != nil {
			c.firstZip = city.Record.Convert.Source.SHA256
		}
		for _, file := range city.Files.Own {
			c.games[file.Name.GameVersion] = true
		}
		if city.Plan.State != campaign.Packed {
			continue
		}
		sum := city.Plan.Current.SHA256
		r.cookedFor[sum] = r.cookOf(c, city)
		key := fmt.Sprint(sum, r.cookOf(c, city), city.Wanted.Spec, city.Date)
		if !r.verified[key] && !r.isFresh(c, city.Plan.Current.File) {
			r.t.Fatalf("%s is called packed, and a fresh folder makes another pack than %s, with the credits\n%s", c.name, city.Plan.Current.Zip, r.PackText(c.name, "CREDITS.txt"))
		}
		r.verified[key] = true
	}
}

// isFresh reports whether a new folder makes that pack, with or without --recook. An earlier pack that states
// no source counts as made from the first zip that a folder sees, so for a later zip only --recook is right.
func (r *randomCampaign) isFresh(c *modelCity, file *campaign.PackFile) bool {
	ways := [][]string{nil, {"--recook"}}
	if c.earlier != nil && c.earlier.Credits == "" && c.zip != c.firstZip {
		ways = ways[1:]
	}
	return slices.ContainsFunc(ways, func(flags []string) bool {
		fresh := testworld.New(r.t)
		for _, name := range []string{settings.FileName, "a.txt", "b.txt", "dates.csv", "NEW Maps/" + c.name + ".zip"} {
			fresh.Write(name, testkit.Read(r.t, r.Path(name)))
		}
		if c.earlier != nil {
			fresh.EarlierPack(*c.earlier)
		}
		made := fresh.Produce(append(flags, "--only", c.name)...).Outcomes[0]
		testkit.OK(r.t, made.Err)
		// A pack that goes back to an earlier game has had its .lpmod rewritten, so only its files are the same, and not its zip.
		return made.Pack.SHA256 == file.SHA256 || len(c.games) > 1 && maps.Equal(testkit.Unzip(r.t, made.Pack.Path), testkit.Unzip(r.t, file.Path))
	})
}

// checkAdvice runs the night that status advises, if it does, and checks that something comes of it.
func (r *randomCampaign) checkAdvice() {
	night, isNight := followAdvice(r.t, r.World)
	if !isNight {
		return
	}
	r.t.Log("advice:", resultsOf(night))
	isProgress := func(o campaign.Outcome) bool { return o.Result == campaign.ResultMade || o.Converted }
	if night.Count(campaign.ResultFailed) > 0 || !slices.ContainsFunc(night.Outcomes, isProgress) {
		r.t.Errorf("the advised night gave %s", resultsOf(night))
	}
	for _, c := range r.cities {
		r.EngineSteps(c.name)
	}
	r.checkPacks()
}
