package campaign_test

import (
	"archive/zip"
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/campaign"
	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/publish"
	"github.com/lifeplay-revival/reprise/internal/settings"
	"github.com/lifeplay-revival/reprise/internal/testutil/testengine"
	"github.com/lifeplay-revival/reprise/internal/testutil/testforge"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/internal/web"
	"github.com/lifeplay-revival/reprise/odbl"
)

// The test binary is its own engine.
func init() {
	if testengine.Called() {
		testengine.Main()
	}
	// Under the race detector, each engine step would otherwise wait a second before it exits.
	_ = os.Setenv("GORACE", "atexit_sleep_ms=0 "+os.Getenv("GORACE"))
}

// The game that the earlier packs are for, and a later build.
const (
	teamOldGame = "2026.10.2.2a"
	teamNewGame = "2026.11.1"
)

// A teamHost is a forge with an empty repository. The zero teamHost is none.
type teamHost struct {
	to, token string
	transport http.RoundTripper
	// newRepository returns the address of another empty one, and newDefaultBranch makes a copy of main the default.
	newRepository    func() (to string, transport http.RoundTripper)
	newDefaultBranch func()
}

func fakeTeamHost(t testing.TB) (teamHost, *testforge.Fake) {
	fake := testforge.NewFake(t)
	return teamHost{
		to: fake.Repository, token: fake.Token, transport: fake.Transport,
		newRepository: func() (string, http.RoundTripper) {
			other := testforge.NewFake(t)
			return other.Repository, other.Transport
		},
		newDefaultBranch: func() { fake.Configure(func(s *testforge.Settings) { s.DefaultBranch = "next" }) },
	}, fake
}

// A team is some maintainers who have the same inputs, and a host.
type team struct {
	teamHost
	t    testing.TB
	root string
}

// newTeam gives each city a zip and an earlier pack. Oslo's has no classic map, so Oslo must be cooked.
func newTeam(t testing.TB, host teamHost, cities ...string) *team {
	w := &team{host, t, t.TempDir()}
	for _, l := range odbl.IndexLicences(true) {
		w.write("licences/"+filepath.Base(l.File), "The text of "+l.Key)
	}
	testkit.OK(t, cmp.Or(os.Mkdir(w.path("maps"), 0o777), os.Mkdir(w.path("old-packs"), 0o777)))
	w.write("citymaps.exe", "MZ")
	for _, city := range cities {
		w.writeZip(city, 1)
		earlier := fixtures.PackOptions{City: city, PayloadSize: 2048}
		if city == "Oslo" {
			earlier.Version = "1.0.0"
		}
		testkit.OK(t, fixtures.WritePack(w.path("old-packs/"+earlier.ZipName()), earlier))
	}
	return w
}

func (w *team) path(name string) string { return filepath.Join(w.root, name) }

func (w *team) write(name, content string) string { return testkit.Write(w.t, w.path(name), content) }

func (w *team) writeZip(city string, seed uint64) {
	path := w.path("maps/" + city + ".zip")
	testkit.OK(w.t, os.RemoveAll(path))
	town := fixtures.Town(fixtures.TownOptions{Seed: seed, Roads: 20, Buildings: 30})
	testkit.OK(w.t, fixtures.WriteCityZip(path, town, fixtures.ZipOptions{Asset: fixtures.AssetOptions{Name: city}}))
}

func (w *team) client() *web.Client {
	return web.New(web.Options{Transport: w.transport, Clock: web.InstantClock{}})
}

// hostedList reads a list as the first bundle does.
func (w *team) hostedList(name string) *catalog.Catalog {
	w.t.Helper()
	data, err := w.client().GetFresh(w.t.Context(), w.to+"/raw/branch/main/"+name, catalog.MaxSize)
	testkit.OK(w.t, err)
	c, err := catalog.Parse(data)
	testkit.OK(w.t, err)
	return c
}

// wantOffered checks the hosted LPCityMaps.json against a text such as "Lyon 1.0.2, Oslo 1.0.3".
func (w *team) wantOffered(want string) {
	w.t.Helper()
	if got := offersIn(w.hostedList(catalog.IndexName)); got != want {
		w.t.Fatalf("players are offered %q, want %q", got, want)
	}
}

func offersIn(c *catalog.Catalog) string {
	var offers []string
	for _, e := range c.IndexEntries() {
		offers = append(offers, e.City+" "+e.Version)
	}
	return strings.Join(offers, ", ")
}

// A teammate is one maintainer's folder.
type teammate struct {
	*team
	dir string // of reprise.toml; the output is night, below it
	// cooked and notes are those of the last command.
	cooked []string
	notes  string
}

// join starts a folder that has only the inputs and the repository's address. It replaces any folder of that name.
func (w *team) join(name string) *teammate {
	m := &teammate{team: w, dir: w.path(name)}
	testkit.OK(w.t, os.RemoveAll(m.dir))
	engine, err := os.Executable()
	testkit.OK(w.t, err)
	text := fmt.Sprintf("inputs = ['../maps']\noutput = 'night'\npacks = ['../old-packs']\nlicences = '../licences'\nprogram = '../citymaps.exe'\nengine = '%s'\n", engine)
	if w.to != "" {
		text += "to = '" + w.to + "'\n"
	}
	testkit.Write(w.t, m.config(), text)
	return m
}

func (m *teammate) config() string { return filepath.Join(m.dir, settings.FileName) }

func (m *teammate) out(name string) string { return filepath.Join(m.dir, "night", name) }

// set adds a line at the top of the settings, and unset removes a key wherever it is.
func (m *teammate) set(line string) {
	testkit.Write(m.t, m.config(), line+"\n"+testkit.Read(m.t, m.config()))
}

func (m *teammate) unset(key string) {
	lines := slices.DeleteFunc(strings.Split(testkit.Read(m.t, m.config()), "\n"), func(line string) bool { return strings.HasPrefix(line, key+" =") })
	testkit.Write(m.t, m.config(), strings.Join(lines, "\n"))
}

// packOf returns the path of the folder's pack of a city.
func (m *teammate) packOf(city, version string) string {
	m.t.Helper()
	paths, _ := filepath.Glob(m.out("packs/lpm_city_" + strings.ToLower(city) + "*" + version + "*.zip"))
	if len(paths) != 1 {
		m.t.Fatalf("want one pack of %s %s, got %q", city, version, paths)
	}
	return paths[0]
}

func (m *teammate) deletePacks() { testkit.OK(m.t, os.RemoveAll(m.out("packs"))) }

func teamFlags(t testing.TB, args ...string) settings.Flags {
	flags, set := settings.Flags{}, pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.Define(set, settings.Keys...)
	testkit.OK(t, set.Parse(args))
	return flags
}

// in opens the folder as a command would, and closes it after use.
func (m *teammate) in(opts campaign.Options, args []string, use func(*campaign.Folder) error) error {
	m.cooked, m.notes = nil, ""
	opts.Config, opts.Flags, opts.Token, opts.Client = m.config(), teamFlags(m.t, args...), m.token, m.client()
	opts.Tell = func(e campaign.Event) {
		if step, ok := e.(campaign.EngineStep); ok && !slices.Contains(m.cooked, step.City) {
			m.cooked = append(m.cooked, step.City)
		}
	}
	f, err := campaign.Open(m.t.Context(), opts)
	if err != nil {
		return err
	}
	err = use(f)
	m.note(f.Notes)
	return cmp.Or(err, f.Close())
}

func (m *teammate) note(notes []campaign.Note) {
	for _, n := range notes {
		m.notes += n.City + ": " + n.Text + "\n"
	}
}

func (m *teammate) tryNight(args ...string) (night campaign.Night, err error) {
	err = m.in(campaign.Options{Writes: true, MakesPacks: true, Repository: campaign.Try}, args, func(f *campaign.Folder) error {
		night, err = f.Produce(m.t.Context())
		m.note(night.Pending.Notes)
		return err
	})
	return night, err
}

// night runs one in which no city may fail.
func (m *teammate) night(args ...string) campaign.Night {
	m.t.Helper()
	night, err := m.tryNight(args...)
	testkit.OK(m.t, err)
	for _, o := range night.Outcomes {
		if o.Err != nil {
			m.t.Fatalf("%s: %v", o.City, o.Err)
		}
	}
	if len(night.Problems) > 0 {
		m.t.Fatal(night.Problems)
	}
	return night
}

func (m *teammate) tryStatus() (folder *campaign.Folder, pending campaign.Pending, err error) {
	err = m.in(campaign.Options{Repository: campaign.TryBriefly}, nil, func(f *campaign.Folder) error {
		folder = f
		pending, err = f.Pending(m.t.Context())
		m.note(pending.Notes)
		return err
	})
	return folder, pending, err
}

func (m *teammate) status() (*campaign.Folder, campaign.Pending) {
	m.t.Helper()
	f, pending, err := m.tryStatus()
	testkit.OK(m.t, err)
	return f, pending
}

// wantStates checks status against a text such as "Lyon published, Oslo packed".
func (m *teammate) wantStates(want string) {
	m.t.Helper()
	f, _ := m.status()
	var states, reasons []string
	for _, c := range f.Cities {
		states, reasons = append(states, c.Name+" "+string(c.Plan.State)), append(reasons, c.Plan.Why)
	}
	if got := strings.Join(states, ", "); got != want {
		m.t.Fatalf("status says %q, want %q; reasons: %q", got, want, reasons)
	}
}

func (m *teammate) tryPublish(args ...string) (done campaign.Publication, err error) {
	err = m.in(campaign.Options{Writes: true, Repository: campaign.MustReach}, args, func(f *campaign.Folder) error {
		done, err = f.Publish(m.t.Context())
		m.note(done.Notes)
		return err
	})
	return done, err
}

// publish checks that the dry run, publish and, if there are no flags, status all name the wanted changes, and that none is left.
func (m *teammate) publish(want string, args ...string) campaign.Publication {
	m.t.Helper()
	check := func(who string, changes []publish.Change, problems []campaign.Problem, want string) {
		m.t.Helper()
		if got := wordsOfChanges(changes); got != want || len(problems) > 0 {
			m.t.Fatalf("%s says %q, want %q; problems: %v", who, got, want, problems)
		}
	}
	if len(args) == 0 {
		f, pending := m.status()
		check("status", pending.Changes, slices.Concat(f.Problems, pending.Problems), want)
	}
	dry, err := m.tryPublish(append(args, "--dry-run")...)
	testkit.OK(m.t, err)
	check("the dry run", dry.Changes, dry.Problems, want)
	done, err := m.tryPublish(args...)
	testkit.OK(m.t, err)
	check("publish", done.Changes, done.Problems, want)
	if dry.Cities != done.Cities {
		m.t.Errorf("the dry run offers %d cities, and publish %d", dry.Cities, done.Cities)
	}
	notes := m.notes
	_, pending := m.status()
	check("status, afterwards,", pending.Changes, nil, "")
	m.notes = notes
	return done
}

func wordsOfChanges(changes []publish.Change) string {
	var words []string
	for _, c := range changes {
		words = append(words, string(c.Kind)+" "+c.String())
	}
	return strings.Join(words, "; ")
}

// checkLinks returns a text such as "Lyon confirmed, Oslo dead", and the problems.
func (m *teammate) checkLinks(full bool) (verdicts, problems string) {
	m.t.Helper()
	var words []string
	testkit.OK(m.t, m.in(campaign.Options{Writes: true, Repository: campaign.MustReach}, nil, func(f *campaign.Folder) error {
		checked, found, err := f.CheckLinks(m.t.Context(), full)
		for _, link := range checked {
			words = append(words, strings.TrimSpace(link.City+" "+string(link.State)+" "+string(link.By)))
		}
		problems = wordsOfProblems(found)
		return err
	}))
	return strings.Join(words, ", "), problems
}

func wordsOfProblems(problems []campaign.Problem) (text string) {
	for _, p := range problems {
		text += p.Subject + ": " + p.Err().Error() + "\n"
	}
	return text
}

func (m *teammate) tryBundle(output string) (made publish.Bundle, err error) {
	err = m.in(campaign.Options{Repository: campaign.Try}, nil, func(f *campaign.Folder) error {
		made, err = f.Bundle(m.t.Context(), output)
		return err
	})
	return made, err
}

// A teamPlayer has a game, and a bundle that is never replaced.
type teamPlayer struct {
	t    testing.TB
	opts installer.Options
}

func (m *teammate) newPlayer(game string) teamPlayer {
	m.t.Helper()
	dir := m.t.TempDir()
	_, err := m.tryBundle(filepath.Join(dir, "CityMaps.zip"))
	testkit.OK(m.t, cmp.Or(err, fixtures.WriteGame(dir)))
	for name, content := range testkit.Unzip(m.t, filepath.Join(dir, "CityMaps.zip")) {
		testkit.Write(m.t, filepath.Join(dir, "bundle", name), content)
	}
	return teamPlayer{m.t, installer.Options{
		Game: dir, Saved: filepath.Join(dir, "Saved"), ExtraIndex: filepath.Join(dir, "bundle"), GameVersion: game, Transport: m.transport,
	}}
}

// update installs all that is offered, and returns a text such as "Lyon 1.0.2, Oslo 1.0.3".
func (p teamPlayer) update() string {
	p.t.Helper()
	in, err := installer.Open(p.t.Context(), p.opts)
	testkit.OK(p.t, err)
	if !in.AskHosts(p.t.Context()) {
		p.t.Fatalf("the player can't read the live list: %v", in.Warnings())
	}
	var offers []string
	for _, c := range in.Cities() {
		if c.CheckAvailable() != nil || c.SHA256 == "" {
			continue
		}
		if c.InstalledSHA256 != c.SHA256 {
			_, err := in.Install(p.t.Context(), c, installer.GetOptions{})
			testkit.OK(p.t, err)
		}
		offers = append(offers, c.Name+" "+c.Version)
	}
	slices.Sort(offers)
	return strings.Join(offers, ", ")
}

func (p teamPlayer) wantUpdate(want string) {
	p.t.Helper()
	if got := p.update(); got != want {
		p.t.Fatalf("the player of %s gets %q, want %q", p.opts.GameVersion, got, want)
	}
}

// memberOfPack returns the first member of a pack whose name ends in suffix, or "".
func memberOfPack(t testing.TB, data []byte, suffix string) string {
	t.Helper()
	z, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	testkit.OK(t, err)
	for _, f := range z.File {
		if strings.HasSuffix(f.Name, suffix) {
			content, err := fs.ReadFile(z, f.Name)
			testkit.OK(t, err)
			return string(content)
		}
	}
	return ""
}
