package main

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

var (
	modelSeeds = flag.Int("seeds", 3, "how many campaigns the model test tries")
	modelSteps = flag.Int("steps", 20, "how many changes and runs each has")
)

// A model is a world in which things happen at random.
type model struct {
	world
	random *rand.Rand
	step   int
	length time.Duration     // of a whole night
	known  map[string]string // fresh packs, by all that they are made from

	collection     string          // the last that a run was given
	tomlCollection string          // "" if reprise.toml has none
	reissued       map[string]bool // the cities that a run was asked to take to 1.0.3
	optionsAtRisk  bool            // state.json or night.json is gone, and no run has ended since
}

var modelCities = []string{"Oslo", "Pau", "Riga"}

func TestNoPackIsEverStaleAndNothingIsLost(t *testing.T) {
	seeds := uint64(*modelSeeds)
	if testing.Short() {
		seeds = 1
	}
	for seed := range seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			m := &model{
				world:  writeWorld(t, map[string]string{"Oslo": "1.0.1", "Pau": "1.0.0", "Riga": ""}),
				random: rand.New(rand.NewPCG(seed, 2018)), known: map[string]string{}, reissued: map[string]bool{},
			}
			m.write("terms.txt", "New terms.")
			start := time.Now()
			m.run(0, night("--only", "Oslo,Pau")...)
			m.length = time.Since(start)
			for m.step = 1; m.step <= *modelSteps && !t.Failed(); m.step++ {
				if m.random.IntN(5) < 3 {
					m.change()
				} else {
					m.produce()
				}
				// Advice that is left for later lets changes pile up.
				if status := m.check(); m.random.IntN(2) == 0 {
					m.followAdvice(status)
				}
			}
			if !t.Failed() {
				m.finish()
			}
		})
	}
}

var (
	licenceText = regexp.MustCompile(`"texte": "[^"]*"`)
	sizeControl = regexp.MustCompile(`"octets": [^]]*`)
)

func pick[T any](m *model, from ...T) T { return from[m.random.IntN(len(from))] }

type modelChange struct {
	name  string
	needs string // a file
	make  func()
}

func (m *model) change() {
	city := pick(m, modelCities...)
	changes := slices.DeleteFunc(append(m.edits(city), m.deletions(city)...), func(c modelChange) bool { return !m.exists(c.needs) })
	c := pick(m, changes...)
	m.Logf("%d: %s (%s)", m.step, c.name, city)
	c.make()
}

func (m *model) edits(city string) []modelChange {
	return []modelChange{
		{"source", script, func() { m.city(city+".zip", city, 10+m.step) }},
		{"date", script, func() {
			m.write("dates.csv", regexp.MustCompile(city+`.zip;\d+`).ReplaceAllString(m.read("dates.csv"), fmt.Sprint(city, ".zip;", 2019+m.step%80)))
		}},
		{"template", script, func() { m.write("notice.tmpl", fmt.Sprint(m.read("notice.tmpl"), " ", m.step)) }},
		{"base", script, func() {
			m.base(fixtures.PackOptions{City: city, Version: pick(m, "1.0.0", "1.0.1"), Seed: uint64(m.step)})
		}},
		{"base that states its source", script, func() { m.citingBase(city) }},
		{"script", script, func() { m.write(script, fmt.Sprint("script ", m.step)) }},
		{"recipe", recipeOf(city), func() {
			text := licenceText.ReplaceAllString(m.read(recipeOf(city)), fmt.Sprintf(`"texte": "Edited at step %d."`, m.step))
			m.write(recipeOf(city), sizeControl.ReplaceAllString(text, `"octets": [1, 900000`))
		}},
		{"damaged pack", packOf(city), func() { m.damage(packOf(city)) }},
		{"reprise.toml", script, func() {
			text := "inputs = ['maps']\noutput = 'night'\n" + pick(m, "", "new = true\n")
			m.tomlCollection = pick(m, "", "Filed")
			if m.tomlCollection != "" {
				text += "collection = '" + m.tomlCollection + "'\n"
			}
			m.Log(text)
			m.write("reprise.toml", text)
		}},
	}
}

func (m *model) deletions(city string) (changes []modelChange) {
	newest := packOf(city)
	if m.exists(packAt(city, "1.0.3")) {
		newest = packAt(city, "1.0.3")
	}
	record := pick(m, "night/work/hashes.json", workOf(city, "made-1.0.2.json"), workOf(city, "made-1.0.3.json"), workOf(city, "conversion.json"))
	for _, names := range [][]string{{newest}, {workOf(city, "engine")}, {workOf(city, "engine"), newest}, {record}} {
		if m.exists(names[0]) {
			changes = append(changes, modelChange{fmt.Sprint("deleted ", names), names[len(names)-1], func() { m.remove(names...) }})
		}
	}
	// Each of these two holds a copy of the options, so only one may be gone at a time.
	if name := pick(m, "night/night.json", "night/work/state.json"); !m.optionsAtRisk {
		changes = append(changes, modelChange{"deleted " + name, name, func() {
			m.remove(name)
			m.optionsAtRisk = true
		}})
	}
	return changes
}

// newOptions returns flags that change what the folder remembers, or none.
func (m *model) newOptions(chosen []string) []string {
	switch n := m.random.IntN(8); {
	case n < 2 && m.tomlCollection == "":
		m.collection = pick(m, "", "One", "Two")
		return []string{"--collection=" + m.collection}
	case n == 2 || n == 3:
		for _, city := range chosen {
			m.reissued[city] = true
		}
		return append([]string{"--version", "1.0.3"}, pick(m, nil, []string{"--licence-text", "terms.txt"})...)
	case n == 4:
		return []string{pick(m, "--version=", "--version=1.0.2")}
	}
	return nil
}

// wantedCollection is the collection that status and a plain run go by.
func (m *model) wantedCollection() string { return cmp.Or(m.tomlCollection, m.collection) }

func (m *model) runEnded() { m.collection, m.optionsAtRisk = m.wantedCollection(), false }

func (m *model) produce() {
	var chosen []string
	for _, i := range m.random.Perm(len(modelCities))[:1+m.random.IntN(len(modelCities))] {
		chosen = append(chosen, modelCities[i])
	}
	options, redo := m.newOptions(chosen), m.random.IntN(3) > 0
	args := pick(m, night, plain)(append([]string{"--only", strings.Join(chosen, ",")}, options...)...)
	if redo {
		args = append(args, "--redo")
	}
	// Nobody can tell whether a killed run has stored its options, so it gets no new ones.
	killed := m.random.IntN(3) == 0 && options == nil && m.collection == m.wantedCollection()
	delay := time.Duration(m.random.Float64() * float64(m.length))
	m.Logf("%d: %v, killed: %v", m.step, args, killed)
	before, statusBefore := m.made(), m.status()
	entries, calls := map[string]string{}, map[string]int{}
	for _, city := range modelCities {
		entries[city], calls[city] = m.entry(city).SHA256, m.engineCalls(city)
	}
	cmd := m.command(args...)
	var out strings.Builder
	cmd.Stdout, cmd.Stderr = &out, &out
	testkit.OK(m, cmd.Start())
	if killed {
		time.Sleep(delay)
		_ = cmd.Process.Kill()
	}
	err := cmd.Wait()
	m.lostNothingOf(before)
	if killed {
		return
	}

	m.runEnded()
	status := m.status()
	m.viewsAgree(status)
	refused := false
	for _, city := range chosen {
		was, now := statusBefore[city].State, status[city]
		refused = refused || isRefused(now.State)
		needsFlag := strings.Contains(now.Next, "--recook") || strings.Contains(now.Next, "--new") && !slices.Contains(args, "--new")
		expected := now.State == state.Published || now.State == state.OutOfDate && !redo || isRefused(now.State) && needsFlag
		if !expected || was == state.OutOfDate && !redo && options == nil && !isRefused(now.State) {
			m.Errorf("%s was %s, and is %s: %s\n%s", city, was, now.State, now.Why, &out)
		}
	}
	if refused != (err != nil) {
		m.Errorf("the run ended with %v:\n%s", err, &out)
	}
	for _, city := range modelCities {
		if m.reissued[city] {
			continue
		}
		if e := m.entry(city); status[city].State != state.Published && e.SHA256 != entries[city] && (e.Version == "1.0.2" || e.SHA256 == "") {
			m.Errorf("%s is %s, and its entry changed", city, status[city].State)
		}
		if statusBefore[city].State == state.Published && m.engineCalls(city) != calls[city] {
			m.Errorf("%s was published, and was cooked again:\n%s", city, &out)
		}
	}
}

// followAdvice runs one of the commands that status advises, if there is any.
func (m *model) followAdvice(status statusJSON) {
	hints := []string{status.Next}
	for _, c := range status.Cities {
		hints = append(hints, c.Next)
	}
	hints = slices.DeleteFunc(hints, func(hint string) bool { return !slices.Contains(advised(hint), "--only") })
	if len(hints) == 0 || m.Failed() {
		return
	}
	hint, before := pick(m, hints...), m.made()
	m.Logf("%d: %s", m.step, hint)
	m.follow(hint)
	m.runEnded()
	m.lostNothingOf(before)
	m.check()
}

// finish checks that the advice leads to a folder in which every city is published.
func (m *model) finish() {
	_ = m.command(night()...).Run() // gives --new to every city; some may be refused
	m.runEnded()
	for range modelCities {
		m.followAdvice(m.folderStatus())
	}
	m.run(0, night()...)
	if counts := m.check().Counts; counts[state.Published] != len(modelCities) {
		m.Errorf("the campaign ends with %v", counts)
	}
}

// check tests what must hold after every step, and returns the status.
func (m *model) check() statusJSON {
	status := m.folderStatus()
	cities := byCity(status)
	m.agreesWithDryRun(cities)
	for _, city := range modelCities {
		c := cities[city]
		pack := "night/packs/" + c.Pack
		switch {
		case c.State == state.OutOfDate && advised(c.Next) == nil && !strings.Contains(c.Next, "--new"):
			m.Errorf("%s is out of date, and %q advises no command", city, c.Next)
		case !isSound(c.State):
		case !m.exists(pack):
			if e := m.entry(city); c.State != state.Published || e.Zip != c.Pack || !strings.Contains(e.Source, m.hash("maps/"+city+".zip")) {
				m.Errorf("%s is %s without its pack, and the index has %+v", city, c.State, e)
			}
		default:
			m.checkPack(city, pack)
		}
	}
	return status
}

// checkPack tests a pack that is called sound against today's inputs, and a first version against a fresh one.
func (m *model) checkPack(city, pack string) {
	m.hasOneSource(city, pack)
	date := regexp.MustCompile(city + `.zip;(.*)`).FindStringSubmatch(m.read("dates.csv"))[1]
	testkit.Has(m, m.memberOf(pack, "ODbL.txt"), cmp.Or(m.wantedCollection(), "NEW Maps")+" ("+date+")")
	if pack != packOf(city) {
		return
	}
	recipe := m.read(recipeOf(city))
	key := safefile.HashBytes(fmt.Append(nil, m.read(pack), recipe, m.read("maps/"+city+".zip"),
		m.read("dates.csv"), m.read("notice.tmpl"), testkit.Tree(m, m.path("old"))))
	if m.known[key] == "" {
		// A fresh folder can't know of an edit, nor that the advice was to cook on a base that needs no cook.
		recooked := strings.Contains(recipe, `"cuire"`) && m.exists("old/"+fixtures.PackOptions{City: city}.ZipName())
		m.known[key] = m.fresh(city, recooked || strings.Contains(recipe, "Edited at step"), "--collection="+m.wantedCollection())
	}
	if m.known[key] != m.read(pack) {
		m.Errorf("%s is called sound, and a fresh folder makes another pack", city)
	}
}
