package window

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/testutil/testhost"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/internal/window/queue"
	"github.com/lifeplay-revival/reprise/internal/window/status"
)

var (
	seeds = flag.Int("seeds", 4, "how many random sessions to try")
	steps = flag.Int("steps", 80, "how many steps each has")
)

var (
	modelCities   = []string{"Lima", "Oslo", "Rome"} // Lima has only a page
	modelVersions = []string{"1.0.1", "1.0.2", "1.0.3"}
)

// A model is a player, a host and a disk that all act at random. It knows the disk by comparing it with the zips.
type model struct {
	*driver
	random  *rand.Rand
	entries map[string][]catalog.Entry   // by city
	trees   map[string]map[string]string // of each zip's installed files, by its name
	history []string
}

func TestEveryCityAgreesWithTheDiskAndLeadsOn(t *testing.T) {
	count, length := *seeds, *steps
	if runtime.GOOS == "windows" {
		count, length = 1, min(length, 30) // files cost far more there
	}
	for seed := range count {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			play(t, func(_ *testing.T, d *driver) {
				m := newModel(d, seed)
				for range length {
					m.step()
					m.check()
				}
				for _, name := range modelCities {
					m.followAdvice(name)
				}
			})
		})
	}
}

func newModel(d *driver, seed int) *model {
	m := &model{driver: d, random: rand.New(rand.NewPCG(uint64(seed), 0)), entries: map[string][]catalog.Entry{}, trees: map[string]map[string]string{}}
	for _, name := range modelCities {
		for i, version := range slices.Backward(modelVersions) {
			e := d.host.Add(fixtures.PackOptions{City: name, Version: version, PayloadSize: 500, Seed: uint64(i)}, func(e *catalog.Entry) {
				if name == "Lima" {
					testhost.OnMega(e)
				}
			})
			m.entries[name], m.trees[e.Zip] = append(m.entries[name], e), testkit.Unzip(d.t, d.host.Path("packs", e.Zip))
			delete(m.trees[e.Zip], "README.txt")
		}
	}
	return m
}

func pick[T any](m *model, among []T) T { return among[m.random.IntN(len(among))] }

func (m *model) did(format string, args ...any) {
	m.history = append(m.history, fmt.Sprintf(format, args...))
}

func (m *model) fail(format string, args ...any) {
	m.t.Helper()
	m.t.Fatalf("%s\nafter:\n  %s", fmt.Sprintf(format, args...), strings.Join(m.history, "\n  "))
}

func (m *model) step() {
	pick(m, []func(string){
		m.pressOnCity, m.pressOnCity, m.pressOnCity, m.pressOnCity, m.pressOnCity, m.pressOnQueue, m.followAdvice,
		m.publish, m.publish, m.changeHost, m.passTime, m.restartProgram, m.moveGame,
		m.damage, m.damageUnseen, m.changeDownloads, m.installElsewhere,
	})(pick(m, modelCities))
}

func (m *model) find(name string) (c city, listed bool) {
	cities := m.state().Cities
	if i := slices.IndexFunc(cities, func(c city) bool { return c.Name == name }); i >= 0 {
		return cities[i], true
	}
	return c, false
}

func (m *model) pressOnCity(name string) {
	if c, _ := m.find(name); len(c.Status.Actions) > 0 {
		m.perform(c, pick(m, c.Status.Actions))
	}
}

func (m *model) pressOnQueue(string) {
	st := m.state()
	if actions := slices.Concat(st.Queue.Actions, st.ForAll); len(actions) > 0 {
		m.perform(city{}, pick(m, actions))
	}
}

func (m *model) perform(c city, a status.Action) {
	m.did("%s: %s", c.Name, a.Label)
	switch a.ID {
	case status.OpenBrowser:
		zip := m.zipOfJob(c.Name)
		m.host.Write("Downloads/"+zip, testkit.Read(m.t, m.host.Path("packs", zip)))
		wait(2 * defaultWatchEvery)
	case status.ChooseFile:
		m.choose(c.Name, testkit.Read(m.t, m.host.Path("packs", pick(m, m.entries[pick(m, modelCities)]).Zip)))
	case status.OpenDialog:
	default:
		m.press(a, m.random.IntN)
	}
}

func (m *model) zipOfJob(name string) string {
	for _, job := range m.jobs() {
		if job.City == name {
			return job.Zip
		}
	}
	return ""
}

// followAdvice fixes the host, and presses the main button until the city is whole and up to date, or gone.
func (m *model) followAdvice(name string) {
	m.did("the host is fixed")
	m.serve(nil)
	for range 6 {
		wait(2 * time.Minute)
		m.check()
		c, listed := m.find(name)
		s := c.Status
		if !listed || s.State == installed || s.State == status.Withdrawn && s.Offer == "" || s.State == status.State(installer.StateUnavailable) {
			return
		}
		i := slices.IndexFunc(s.Actions, func(a status.Action) bool { return a.Primary })
		if strings.Contains(textOf(s), "or uninstall the map") {
			i = slices.IndexFunc(s.Actions, func(a status.Action) bool { return a.Request.Action == queue.Uninstall })
		}
		if i < 0 {
			m.fail("%s has no way on: %+v", name, s)
		}
		m.perform(c, s.Actions[i])
	}
	m.fail("%s goes round in circles: %+v", name, m.status(name))
}

// publish lists some of the city's versions, and withdraws one of them or the whole city.
func (m *model) publish(name string) {
	c := &m.host.Catalog
	c.Entries = slices.DeleteFunc(c.Entries, func(e catalog.Entry) bool { return e.City == name })
	listed := m.entries[name][m.random.IntN(len(modelVersions)+1):]
	c.Entries = append(c.Entries, listed...)
	withdrawal := pick(m, []string{"Nobody", "Nobody", name, name + "@" + pick(m, modelVersions)})
	m.did("%s has %d versions, and %s is withdrawn", name, len(listed), withdrawal)
	m.host.Withdraw(withdrawal)
}

func (m *model) changeHost(string) {
	handlers := map[string]http.HandlerFunc{
		"files": m.serveFiles, "silence": silence, "503": respond(http.StatusServiceUnavailable, ""),
		"404": respond(http.StatusNotFound, ""), "a page": respond(http.StatusOK, "<html>Sign in"),
	}
	answer := pick(m, slices.Sorted(maps.Keys(handlers)))
	m.did("the host answers with %s", answer)
	m.serve(handlers[answer])
}

func (m *model) passTime(string) {
	m.did("two minutes pass")
	wait(2 * time.Minute)
	for _, c := range m.state().Cities {
		if c.Status.State == status.Working {
			m.fail("%s still looks like work going on: %+v", c.Name, c.Status)
		}
	}
}

func (m *model) restartProgram(string) {
	m.did("restart")
	before := m.jobs()
	m.restart()
	for _, job := range before {
		c, listed := m.find(job.City)
		_, version := m.onDisk(job.City)
		isObsolete := version != "" || job.Action == queue.Repair || job.HasFailed()
		if listed && job.Action.NeedsZip() && !job.IsOver() && !isObsolete && c.Status.Row == nil {
			m.fail("%s was dropped from the queue: %+v", c.Name, c.Status)
		}
	}
}

func (m *model) moveGame(string) {
	from, to := m.options.Game, m.host.Path(fmt.Sprint("game", len(m.history)))
	if os.Rename(from, to) != nil {
		return // Windows refuses while a download's lock is open
	}
	m.did("the game is moved")
	wait(2 * time.Minute)
	if st := m.state(); st.Prompt == nil || len(st.Cities) > 0 || safefile.Exists(from) {
		m.fail("the window has not noticed, or has made a new folder: %+v", st)
	}
	m.options.Game = to
	m.post("setup", fmt.Sprintf(`{"game": %q, "index": %q}`, to, m.options.Index))
}

func (m *model) inGame(path ...string) string {
	return filepath.Join(m.options.Game, "LifePlay", filepath.Join(path...))
}

func (m *model) damage(name string) {
	id := m.entries[name][0].Pack
	paths := pick(m, [][]string{
		{"Mods/" + id}, {"Content/Modules/" + id}, {"Mods/" + id, "Content/Modules/" + id},
		{"Content/Modules/" + id + "/CREDITS.txt"}, {"Saved/Downloads/" + pick(m, m.entries[name]).Zip},
	})
	m.did("%s deleted", paths)
	for _, path := range paths {
		testkit.OK(m.t, os.RemoveAll(m.inGame(path)))
	}
}

// damageUnseen changes a file so that only Verify can tell, and verifies.
func (m *model) damageUnseen(name string) {
	c, _ := m.find(name)
	path := m.inGame("Content/Modules", m.entries[name][0].Pack, "CREDITS.txt")
	if i := slices.IndexFunc(c.Status.Actions, func(a status.Action) bool { return a.Request.Action == queue.Verify }); i >= 0 && safefile.Exists(path) {
		m.did("%s rots", name)
		testkit.Write(m.t, path, strings.ToUpper(testkit.Read(m.t, path)))
		testkit.OK(m.t, os.Chtimes(path, time.Time{}, time.Date(2001, 1, 1, 0, 0, len(m.history), 0, time.UTC)))
		m.perform(c, c.Status.Actions[i])
	}
}

func (m *model) changeDownloads(name string) {
	if zip := pick(m, m.entries[name]).Zip; m.random.IntN(2) == 0 {
		m.did("%s is cut short in Downloads", zip)
		m.host.Write("Downloads/"+zip, "PK")
	} else {
		m.did("Downloads is emptied")
		testkit.OK(m.t, os.RemoveAll(m.host.Path("Downloads")))
	}
	wait(2 * defaultWatchEvery)
}

func (m *model) installElsewhere(name string) {
	in, err := installer.Open(m.t.Context(), m.options)
	testkit.OK(m.t, err)
	if c, err := in.City(name); err == nil && c.Reason == "" {
		// This fails while the window is fetching the same zip.
		_, err = in.Install(m.t.Context(), c, installer.GetOptions{File: strings.NewReader(testkit.Read(m.t, m.host.Path("packs", c.Zip)))})
		m.did("%s is installed from a terminal: %v", c.Zip, err)
	}
}

// onDisk reports whether the game has any file of the city, and which version if those are exactly a pack's.
func (m *model) onDisk(name string) (hasFiles bool, version string) {
	id, files := m.entries[name][0].Pack, map[string]string{}
	for _, dir := range []string{"Mods/" + id, "Content/Modules/" + id} {
		if safefile.Exists(m.inGame(dir)) {
			for path, content := range testkit.Tree(m.t, m.inGame(dir)) {
				files["LifePlay/"+dir+"/"+path] = content
			}
		}
	}
	for _, e := range m.entries[name] {
		if maps.Equal(files, m.trees[e.Zip]) {
			version = e.Version
		}
	}
	return len(files) > 0, version
}

func (m *model) check() {
	m.state() // which may give a job another turn
	st := m.state()
	for _, name := range modelCities {
		var c city
		if i := slices.IndexFunc(st.Cities, func(c city) bool { return c.Name == name }); i >= 0 {
			c = st.Cities[i]
		}
		if untrue := m.untruth(name, c); untrue != "" {
			m.fail("%s: %s\n%+v", name, untrue, c)
		}
	}
	m.checkQueue(st)
}

func (m *model) untruth(name string, c city) string {
	hasFiles, version := m.onDisk(name)
	s, text := c.Status, textOf(c.Status)
	hasBadge := func(text string) bool {
		return slices.ContainsFunc(s.Badges, func(b status.Badge) bool { return b.Text == text })
	}
	says := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
	}
	offer := catalog.Offer(m.host.Catalog.ByCity()[strings.ToLower(name)], testhost.GameVersion)
	isOffered := offer != nil
	switch {
	case hasFiles != (s.Group == "installed" || s.Group == "restart"):
		return "it is in the wrong group"
	case hasBadge("Damaged") != (hasFiles && version == ""):
		return "it is wrong about damage"
	case version != "" && !strings.HasPrefix(s.Lines[0].Text, "Version "+version):
		return "it shows another version than " + version
	case isOffered != (s.Offer != ""), isOffered && s.Offer != offer.SHA256:
		return "it doesn't follow the catalog"
	case version != "" && hasBadge("Withdrawn") != catalog.NewWithdrawals(m.host.Catalog.Withdraw).HasVersion(name, version):
		return "it is wrong about a withdrawal"
	case says("is intact", "Installed.", "Repaired.") && version == "", says("Uninstalled") && hasFiles, says("is intact") && !says(version):
		return "an old outcome is still shown"
	case says("Downloaded: ") && !slices.ContainsFunc(m.entries[name], func(e catalog.Entry) bool {
		return says(e.Zip) && safefile.Exists(m.inGame("Saved/Downloads", e.Zip))
	}):
		return "its zip is gone"
	case says("cut short") && !safefile.Exists(m.host.Path("Downloads", m.zipOfJob(name))):
		return "a near miss is still shown"
	case says("SHA-256", "bytes", "details say why", "index", "receipt"):
		return "it is not in plain words"
	case len(s.Actions) == 0 && (hasFiles || isOffered || s.State == status.Working || s.State == status.Waiting):
		return "it has no action"
	}
	return ""
}

// checkQueue holds the queue to the cards.
func (m *model) checkQueue(st state) {
	failed := 0
	for i, row := range st.Queue.Rows {
		if row.Tone == status.Bad {
			failed++
		}
		if isNeedy := row.Tone == status.Bad || row.Tone == status.Warn && !row.Running; isNeedy != (i < st.Queue.Urgent) {
			m.fail("the rows that need the player are not first: %+v", st.Queue)
		}
		for _, c := range st.Cities {
			if c.Name == row.City && len(row.Notes) > 0 && !strings.Contains(textOf(c.Status), row.Notes[0].Text) {
				m.fail("%s and its row differ: %+v", c.Name, c.Status)
			}
		}
	}
	if strings.Contains(st.Queue.Summary, fmt.Sprint(failed, " failed")) != (failed > 0) {
		m.fail("%d have failed: %+v", failed, st.Queue)
	}
}
