package campaign_test

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/internal/campaign"
	"github.com/lifeplay-revival/reprise/internal/campaign/record"
	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/publish"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/settings"
	"github.com/lifeplay-revival/reprise/internal/testutil/testforge"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

var teamSeeds = flag.Int("publish.seeds", 3, "how many random histories TestRandomHistoriesOfATeam runs")

func TestRandomHistoriesOfATeam(t *testing.T) {
	t.Parallel()
	for seed := range *teamSeeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			h := newTeamHistory(t, uint64(seed))
			for range 30 {
				h.step()
			}
			h.settle()
		})
	}
}

// A teamHistory runs two maintainers and a player at random, and checks the repository after each step.
type teamHistory struct {
	*team
	random *rand.Rand
	fake   *testforge.Fake
	mates  [2]*teamActor
	player *teamPlayer
	// hosted is the repository's catalog after the last step.
	hosted *catalog.Catalog
	// isFaulty is set while the host has a fault, when a command may fail.
	isFaulty     bool
	lastVersion  int
	lastWordings int
}

// A teamActor is a maintainer, with what they have asked for since their last publication.
type teamActor struct {
	*teammate
	name string
	// asked holds keys of the settings, "withdraw X" and "undo".
	asked map[string]bool
}

var teamCities = []string{"Lyon", "Oslo"}

func newTeamHistory(t *testing.T, seed uint64) *teamHistory {
	host, fake := fakeTeamHost(t)
	h := &teamHistory{team: newTeam(t, host, teamCities...), random: rand.New(rand.NewPCG(seed, 26)), fake: fake, hosted: new(catalog.Catalog), lastVersion: 2}
	for i, name := range []string{"ann", "bob"} {
		h.mates[i] = &teamActor{h.join(name), name, map[string]bool{}}
	}
	return h
}

func (h *teamHistory) pick(items ...string) string { return items[h.random.IntN(len(items))] }

func (h *teamHistory) step() {
	a := h.mates[h.random.IntN(2)]
	if h.random.IntN(4) == 0 {
		h.breakHost()
	}
	switch n := h.random.IntN(20); {
	case n < 3:
		h.night(a)
	case n < 7:
		h.reissue(a)
	case n < 12:
		h.publish(a)
	case n < 14:
		items := slices.Clone(teamCities)
		for _, e := range h.hosted.Entries {
			items = append(items, e.City+"@"+e.Version)
		}
		item := h.pick(items...)
		a.asked["withdraw "+item] = true
		h.publish(a, "--withdraw", item)
	case n < 15:
		a.asked["undo"] = true
		h.publish(a, "--withdraw=")
	case n < 16:
		a.asked["game-max"] = true
		h.publish(a, "--game-max="+h.pick("", "2026.12.1", "2027.3"))
	case n < 17:
		h.t.Log(a.name, "loses the folder")
		a.teammate, a.asked = h.join(a.name), map[string]bool{}
	case n < 18:
		h.t.Log(a.name, "deletes the packs")
		a.deletePacks()
	default:
		h.checkLinks(a)
	}
	h.fake.Heal()
	h.isFaulty = false
	h.checkRepository(a)
	h.checkStatus(a)
	h.checkPlayer(a)
}

func (h *teamHistory) breakHost() {
	faults := map[string]testforge.Fault{
		"a cut": testforge.Cut, "a cut answer": testforge.CutAnswer, "a bot wall": testforge.BotWall, "429": testforge.TooManyRequests(0),
		"503": testforge.Status(503), "502 after the work": testforge.AfterWork(testforge.Status(502)), "a page after the work": testforge.AfterWork(testforge.BotWall),
	}
	matches := map[string]testforge.Match{"any": nil, "commit": testforge.IsCommit, "upload": testforge.IsUpload, "download": testforge.IsDownload, "raw": testforge.IsRaw}
	fault, match := h.pick(slices.Sorted(maps.Keys(faults))...), h.pick(slices.Sorted(maps.Keys(matches))...)
	count := []int{1, 5, testforge.Always}[h.random.IntN(3)]
	h.t.Logf("the host has %s for %d requests of the kind %s", fault, count, match)
	h.fake.Fail(count, matches[match], faults[fault])
	h.isFaulty = true
}

func (h *teamHistory) reissue(a *teamActor) {
	// Half the time, both maintainers may make the same version.
	h.lastVersion += h.random.IntN(2)
	args := []string{"--version", fmt.Sprint("1.0.", h.lastVersion)}
	a.asked["version"] = true
	switch h.random.IntN(4) {
	case 0:
		h.lastWordings++
		name := fmt.Sprint("terms", h.lastWordings, ".txt")
		args = append(args, "--licence-text", h.write(name, "The terms of "+name))
		a.asked["licence-text"] = true
	case 1:
		args = append(args, "--for-game", teamNewGame)
		a.asked["for-game"] = true
	case 2:
		args = append(args, "--only", h.pick(teamCities...))
	}
	h.night(a, args...)
}

var teamConflict = regexp.MustCompile(`([a-z-]+)( of \w+)? was changed both here and in the repository`)

// resolve runs a command, and follows the advice for a key that both sides have changed.
func (h *teamHistory) resolve(a *teamActor, command func() error) error {
	err := command()
	conflicts := teamConflict.FindAllStringSubmatch(fmt.Sprint(err), -1)
	for _, conflict := range conflicts {
		if !a.asked[conflict[1]] {
			h.t.Fatalf("%s has not changed %s: %v", a.name, conflict[1], err)
		}
		a.unset(conflict[1])
	}
	if len(conflicts) > 0 {
		return command()
	}
	return err
}

func (h *teamHistory) mustWork(err error) {
	h.t.Helper()
	if err != nil && !h.isFaulty {
		h.t.Fatal(err)
	}
}

func (h *teamHistory) night(a *teamActor, args ...string) {
	h.t.Log(a.name, "runs a night", args)
	var night campaign.Night
	h.mustWork(h.resolve(a, func() (err error) {
		night, err = a.tryNight(append(args, "--redo")...)
		return err
	}))
	for _, o := range night.Outcomes {
		h.mustWork(o.Err)
		// A folder that can't reach the host can't know what a colleague has published.
		if !slices.Contains(a.cooked, o.City) || h.isFaulty || h.hasLostOwnCook(o) {
			continue
		}
		for _, e := range h.hosted.Entries {
			if e.City == o.City && e.GameMin == o.Recipe.Pack().GameVersion {
				h.t.Fatalf("%s was cooked again, though %s is published", o.City, e.Zip)
			}
		}
	}
	if len(night.Problems) > 0 {
		h.t.Fatal(night.Problems)
	}
}

// hasLostOwnCook reports whether the folder had cooked the city for a pack that was never published. That cook may have
// been a correction, so it is rightly repeated, and not replaced by the published one.
func (h *teamHistory) hasLostOwnCook(o campaign.Outcome) bool {
	r, err := record.Read(o.Dir)
	testkit.OK(h.t, err)
	return slices.ContainsFunc(r.Packs, func(p record.Pack) bool {
		isPublished := slices.ContainsFunc(h.hosted.Entries, func(e catalog.Entry) bool {
			return e.City == o.City && e.Inputs[record.CookID] == p.Inputs[record.CookID] && e.Inputs[record.CookVersion] == p.Inputs[record.CookVersion]
		})
		return p.SHA256 != o.Pack.SHA256 && p.Inputs[record.CookID] != "" && !isPublished
	})
}

func (h *teamHistory) publish(a *teamActor, args ...string) {
	h.t.Log(a.name, "publishes", args)
	if h.isFaulty {
		if _, err := a.tryPublish(args...); err == nil {
			h.checkRepository(a)
			clear(a.asked)
		}
		return
	}
	var dry campaign.Publication
	err := h.resolve(a, func() (err error) {
		dry, err = a.tryPublish(append(args, "--dry-run")...)
		return err
	})
	if err != nil && len(h.hosted.Entries) == 0 {
		testkit.Says(h.t, err, "there is no pack to publish")
		return
	}
	testkit.OK(h.t, err)
	before := h.hosted
	done := a.publish(wordsOfChanges(dry.Changes), args...)
	h.checkRepository(a)
	clear(a.asked)
	wasOffered := before.ByIdentity()
	for _, e := range h.hosted.Entries {
		old := cmp.Or(wasOffered[e.Identity()], new(catalog.Entry))
		isNamed := slices.ContainsFunc(done.Changes, func(c publish.Change) bool { return c.Subject == e.City && strings.Contains(c.Detail, e.Version) })
		if !isNamed && (old.IsOffered() != e.IsOffered() || e.IsOffered() && old.GameMax != e.GameMax) {
			h.t.Fatalf("%s has changed, and publish only said %q", e.Zip, wordsOfChanges(done.Changes))
		}
	}
}

func (h *teamHistory) checkLinks(a *teamActor) {
	h.t.Log(a.name, "checks the links")
	err := h.resolve(a, func() error {
		return a.in(campaign.Options{Writes: true, Repository: campaign.MustReach}, nil, func(f *campaign.Folder) error {
			_, problems, err := f.CheckLinks(h.t.Context(), false)
			if len(problems) > 0 && !h.isFaulty {
				h.t.Fatal(problems)
			}
			return err
		})
	})
	if len(h.hosted.IndexEntries()) > 0 {
		h.mustWork(err)
	}
}

// checkRepository compares the repository with what it was before a's step.
func (h *teamHistory) checkRepository(a *teamActor) {
	files := h.fake.Files("main")
	if files[catalog.FileName] == nil {
		return
	}
	now, err := catalog.Parse(files[catalog.FileName])
	testkit.OK(h.t, err)
	index, err := catalog.Parse(files[catalog.IndexName])
	testkit.OK(h.t, err)
	if offersIn(now) != offersIn(index) {
		h.t.Fatalf("the catalog offers %q, and the index %q", offersIn(now), offersIn(index))
	}
	for path, sum := range now.Files {
		if safefile.HashBytes(files[path]) != sum {
			h.t.Fatalf("%s is not the file that the catalog names", path)
		}
	}
	before, after := h.hosted.ByIdentity(), now.ByIdentity()
	for _, e := range h.hosted.Entries {
		if after[e.Identity()] == nil {
			h.t.Fatalf("%s is lost", e.Zip)
		}
	}
	versions, withdrawn := map[string]bool{}, catalog.NewWithdrawals(now.Withdraw)
	for _, e := range now.Entries {
		if versions[e.City+e.Version] || e.IsOffered() == withdrawn.Has(e) {
			h.t.Fatalf("%s is there twice, or is kept from players unasked: %+v", e.Zip, e)
		}
		versions[e.City+e.Version] = true
		if before[e.Identity()] == nil {
			h.checkNewPack(now, e)
		}
	}
	h.checkWasAsked(a, now)
	h.hosted = now
}

func (h *teamHistory) checkNewPack(c *catalog.Catalog, e catalog.Entry) {
	data, _ := h.fake.Fetch(e.URLs()[0])
	if safefile.HashBytes(data) != e.SHA256 {
		h.t.Fatalf("%s can't be fetched with its hash", e.Zip)
	}
	if memberOfPack(h.t, data, "ODbL.txt") == "" || memberOfPack(h.t, data, ".geojson") == "" {
		h.t.Fatalf("%s has no ODbL data", e.Zip)
	}
	if _, name, hasTerms := strings.Cut(c.Settings["licence-text"], " "); hasTerms && c.Settings["city."+e.City+".licence-text"] == "" {
		testkit.Has(h.t, memberOfPack(h.t, data, "LICENCE.txt"), "The terms of "+name)
	}
}

// checkWasAsked fails if a's step has changed a withdrawal or a shared key that a didn't ask for.
func (h *teamHistory) checkWasAsked(a *teamActor, now *catalog.Catalog) {
	for _, item := range now.Withdraw {
		if !slices.Contains(h.hosted.Withdraw, item) && !a.asked["withdraw "+item] {
			h.t.Fatalf("%s is withdrawn unasked", item)
		}
	}
	for _, item := range h.hosted.Withdraw {
		if !slices.Contains(now.Withdraw, item) && !a.asked["undo"] {
			h.t.Fatalf("%s is back unasked", item)
		}
	}
	for _, key := range (settings.Shared{Keys: h.hosted.Settings}).Changes(settings.Shared{Keys: now.Settings}) {
		if name, _, _ := strings.Cut(key, " "); !a.asked[name] {
			h.t.Fatalf("%s has changed unasked, from %v to %v", key, h.hosted.Settings, now.Settings)
		}
	}
}

func (h *teamHistory) checkStatus(a *teamActor) {
	f, _ := a.status()
	for _, c := range f.Cities {
		if c.Plan.State != campaign.StatePublished {
			continue
		}
		e := publish.EntriesOf(h.hosted).Find(c.Plan.Current.SHA256)
		if e == nil || !e.IsOffered() {
			h.t.Fatalf("%s calls %s published, and players can't get it", a.name, c.Plan.Current.Zip)
		}
	}
	for _, path := range f.Disk().SparePacks {
		sum := safefile.HashBytes([]byte(testkit.Read(h.t, path)))
		if publish.EntriesOf(h.hosted).Find(sum) == nil {
			h.t.Fatalf("%s is called safe to delete, and the host doesn't have it", path)
		}
	}
}

// checkPlayer has a player of the older game, who keeps the first bundle, install all that they are offered.
func (h *teamHistory) checkPlayer(a *teamActor) {
	if h.player == nil {
		if f, pending := a.status(); len(h.hosted.IndexEntries()) == 0 || len(pending.Changes)+len(f.Problems) > 0 {
			return
		}
		h.player = new(a.newPlayer(teamOldGame))
	}
	var want []string
	for _, entries := range h.hosted.ByCity() {
		if e := catalog.Offer(entries, teamOldGame); e != nil {
			want = append(want, e.City+" "+e.Version)
		}
	}
	slices.Sort(want)
	h.player.wantUpdate(strings.Join(want, ", "))
}

// settle checks that, whatever has happened, one more version publishes every city, and that both folders then agree.
func (h *teamHistory) settle() {
	ann, bob := h.mates[0], h.mates[1]
	for _, a := range h.mates {
		h.night(a)
		a.asked["undo"] = true
		h.publish(a, "--withdraw=")
	}
	ann.asked["version"] = true
	h.night(ann, "--version", "2.0")
	h.publish(ann)
	h.wantOffered("Lyon 2.0, Oslo 2.0")
	ann.wantStates("Lyon published, Oslo published")
	bob.wantStates("Lyon published, Oslo published")
	for tag, files := range h.fake.Releases() {
		if len(files) > 1 || slices.ContainsFunc(files, func(name string) bool { return strings.Contains(name, "1.0.0") || strings.Contains(name, "1.0.1-") }) {
			h.t.Errorf("the release %s holds %q", tag, files)
		}
	}
}
