package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

var (
	modelSeeds = flag.Int("seeds", 2, "how many campaigns the model test tries")
	modelSteps = flag.Int("steps", 16, "how many changes and runs each has")
)

// A model is a world in which things happen at random.
type model struct {
	world
	random *rand.Rand
	step   int
	length time.Duration     // of a whole night
	known  map[string]string // fresh packs, by all that they are made from
}

var modelCities = []string{"Oslo", "Pau", "Riga"}

func TestNoPackIsEverStaleAndNothingIsLost(t *testing.T) {
	for seed := range uint64(*modelSeeds) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			m := &model{
				world:  newWorld(t, map[string]string{"Oslo": "1.0.1", "Pau": "1.0.0", "Riga": ""}),
				random: rand.New(rand.NewPCG(seed, 2018)), known: map[string]string{},
			}
			start := time.Now()
			m.run(0, night("--only", "Oslo,Pau")...)
			m.length = time.Since(start)
			for m.step = 1; m.step <= *modelSteps && !t.Failed(); m.step++ {
				if m.random.IntN(2) == 0 {
					m.change()
					m.check(m.status())
				} else {
					m.produce()
				}
			}
			m.run(0, night("--redo")...)
			m.check(m.status())
		})
	}
}

var (
	licenceText = regexp.MustCompile(`"texte": "[^"]*"`)
	sizeControl = regexp.MustCompile(`"octets": [^]]*`)
)

func (m *model) change() {
	city := modelCities[m.random.IntN(len(modelCities))]
	changes := []struct {
		name  string
		needs string
		make  func()
	}{
		{"source", script, func() { m.city(city+".zip", city, 10+m.step) }},
		{"date", script, func() {
			m.write("dates.csv", regexp.MustCompile(city+`.zip;\d+`).ReplaceAllString(m.read("dates.csv"), fmt.Sprint(city, ".zip;", 2019+m.step%80)))
		}},
		{"template", script, func() { m.write("notice.tmpl", fmt.Sprint(m.read("notice.tmpl"), " ", m.step)) }},
		{"base", script, func() {
			m.base(fixtures.PackOptions{City: city, Version: []string{"1.0.0", "1.0.1"}[m.random.IntN(2)], Seed: uint64(m.step)})
		}},
		{"script", script, func() { m.write(script, fmt.Sprint("script ", m.step)) }},
		{"recipe", recipeOf(city), func() {
			text := licenceText.ReplaceAllString(m.read(recipeOf(city)), fmt.Sprintf(`"texte": "Edited at step %d."`, m.step))
			m.write(recipeOf(city), sizeControl.ReplaceAllString(text, `"octets": [1, 900000`))
		}},
		{"damaged pack", packOf(city), func() { m.damage(packOf(city)) }},
		{"deleted pack", packOf(city), func() { testkit.OK(m, os.Remove(m.path(packOf(city)))) }},
	}
	if c := changes[m.random.IntN(len(changes))]; safefile.Exists(m.path(c.needs)) {
		m.Logf("%d: %s of %s", m.step, c.name, city)
		c.make()
	}
}

func (m *model) produce() {
	var chosen []string
	for _, i := range m.random.Perm(len(modelCities))[:1+m.random.IntN(len(modelCities))] {
		chosen = append(chosen, modelCities[i])
	}
	more := []string{"--only", strings.Join(chosen, ",")}
	redo, killed := m.random.IntN(3) > 0, m.random.IntN(4) == 0
	if redo {
		more = append(more, "--redo")
	}
	m.Logf("%d: produce %v, killed: %v", m.step, more, killed)
	before, statusBefore := m.made(), m.status()
	entries := map[string]string{}
	for _, city := range modelCities {
		entries[city] = m.entry(city).SHA256
	}
	cmd := m.command(night(more...)...)
	var out strings.Builder
	cmd.Stdout, cmd.Stderr = &out, &out
	testkit.OK(m, cmd.Start())
	if killed {
		time.Sleep(time.Duration(m.random.Int64N(int64(m.length))))
		_ = cmd.Process.Kill()
	}
	err := cmd.Wait()

	status := m.status()
	m.lostNothingOf(before)
	if m.check(status); killed {
		return
	}
	m.viewsAgree(status)
	refused := false
	for _, city := range chosen {
		was, now := statusBefore[city].State, status[city].State
		refused = refused || now == state.OutOfDate
		if now != state.Published && (redo || now != state.OutOfDate) || was == state.OutOfDate && !redo && now != was {
			m.Errorf("%s was %s, and is %s: %s\n%s", city, was, now, status[city].Why, &out)
		}
	}
	if refused != (err != nil) {
		m.Errorf("the run ended with %v:\n%s", err, &out)
	}
	for city, was := range entries {
		if e := m.entry(city); status[city].State != state.Published && e.SHA256 != was && (e.Version == "1.0.2" || e.SHA256 == "") {
			m.Errorf("%s is %s, and its entry changed", city, status[city].State)
		}
	}
}

// check compares every pack that is called sound with a fresh one.
func (m *model) check(status map[string]cityStatusJSON) {
	for _, city := range modelCities {
		if s := status[city].State; s != state.Packed && s != state.Published {
			continue
		}
		pack := m.read(packOf(city))
		key := safefile.HashBytes(fmt.Append(nil, pack, m.read(recipeOf(city)), m.read("maps/"+city+".zip"),
			m.read("dates.csv"), m.read("notice.tmpl"), testkit.Tree(m, m.path("old"))))
		if m.known[key] == "" {
			m.known[key] = m.fresh(city, strings.Contains(m.read(recipeOf(city)), "Edited at step"))
		}
		if m.known[key] != pack {
			m.Errorf("%s is called %s, and a fresh folder makes another pack", city, status[city].State)
		}
	}
}
