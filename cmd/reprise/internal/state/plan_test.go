package state

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	installer "github.com/lifeplay-revival/reprise/cmd/reprise/internal/oldindex"
	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/odbl"
	"github.com/lifeplay-revival/reprise/recipe"
)

var oldSource, newSource = strings.Repeat("a", 64), strings.Repeat("b", 64)

// converted returns a city with a current conversion, no recipe, and a base that needs the engine.
func converted() *City {
	e := &Edition{Version: "1.0.2", Builder: &recipe.Builder{}, newSteps: 2, Choice: recipe.Choice{Base: "lpm_city_pau-1.0.0-for-LifePlay-2026.1.zip"}}
	c := &City{Name: "Pau", Zip: "Pau.zip", Target: e, Editions: []*Edition{e}, source: oldSource}
	c.Conversion = convert.City{Source: odbl.Source{File: "Pau.zip", SHA256: oldSource}, GeoJSON: convert.File{SHA256: "data"}}
	return c
}

func publish(c *City) {
	c.Entry = installer.Entry{
		City: "Pau", Pack: "lpm_city_pau", Version: "1.0.2", GameMin: "2026.1", GameMax: "2026.12.99", Size: 1, SHA256: oldSource,
		Zip: "lpm_city_pau-1.0.2-for-LifePlay-2026.1.zip", URLs: []string{"https://packs.example/pau.zip"}, Source: c.Conversion.Source.String(),
	}
}

func reissue(c *City) {
	c.Target = &Edition{Version: "1.0.3", Builder: c.Target.Builder, Choice: c.Target.Choice, newSteps: 2}
	c.Editions = append(c.Editions, c.Target)
}

// spell gives each action's kind, with "!" if it takes --redo, its engine steps, and its error.
func spell(p Plan) string {
	var words []string
	for _, a := range p.Actions {
		word := string(a.Kind)
		if a.Changes != nil {
			word += "!"
		}
		if a.EngineSteps > 0 {
			word += fmt.Sprint("+", a.EngineSteps)
		}
		if a.Err != nil {
			word += "(" + a.Err.Error() + ")"
		}
		words = append(words, word)
	}
	if p.Skip != "" {
		words = append(words, "skip: "+p.Skip)
	}
	return strings.Join(words, " ")
}

func TestThePlanOfACity(t *testing.T) {
	changed := &convert.OutOfDateError{Reasons: []string{"its source has changed"}}
	for _, test := range []struct {
		name  string
		given func(*City)
		want  string
	}{
		{"new", func(c *City) { c.Conversion = convert.City{Err: convert.ErrNotConverted} }, "convert build pack+2"},
		{"converted", func(*City) {}, "build pack+2"},
		{"done", func(c *City) { c.Target.Done = true }, ""},
		{"a folder of convert", func(c *City) { c.Target = &Edition{} }, ""},
		{"changed source", func(c *City) { c.Conversion.Err = changed }, "convert! build pack+2"},
		{"lost record", func(c *City) { c.Conversion = convert.City{Err: changed} }, "convert build pack+2"},
		{"damaged source", func(c *City) { c.Planned.Err = errors.New("cut"); c.Conversion.Err = c.Planned.Err }, "convert(cut)"},
		{"never packed", func(c *City) { c.Target.Choice.Skip = "base" }, "skip: base"},
		{"no base", func(c *City) { c.Target.ChoiceErr = errors.New("no base") }, "build(no base) pack+2"},
		{"no engine", func(c *City) { c.engineErr = errors.New("no engine") }, "build pack+2(no engine)"},
		{"no engine, and none needed", func(c *City) { c.engineErr, c.Target.newSteps = errors.New("no engine"), 0 }, "build pack"},
		{"one step in a checkpoint", func(c *City) { c.Target.Recipe, c.Target.stepsLeft = &recipe.Recipe{}, 1 }, "pack+1"},
		{"a pack without a recipe", func(c *City) { c.Target.Pack.Path = "pau.zip" }, "build pack"},
		{"a damaged pack", func(c *City) { c.Target.Recipe, c.Target.PackChanges = &recipe.Recipe{}, []string{"changed"} }, "pack!"},
		{"a base of another source", func(c *City) { c.Target.otherSource = true }, "build! pack+2"},
		{"--recook", func(c *City) { c.recook, c.Target.Pack.Path = recookAsked, "pau.zip" }, "recook build pack+2"},
		{"published and gone, with no cook", func(c *City) { publish(c); c.Target.newSteps = 0 }, "build pack"},
		{"published and gone", publish, "skip: its published pack is gone from packs, and players still get it"},
		{"published and gone, and a new source", func(c *City) { publish(c); c.source = newSource }, "build! pack+2"},
		{"published and gone, and --recook", func(c *City) { publish(c); c.recook = recookAsked }, "recook build pack+2"},
		{"published, replaced and gone", func(c *City) { publish(c); c.Target.lastSHA256 = newSource }, "build(" + needed + ")"},
		{"a reissue of what is gone", func(c *City) { publish(c); reissue(c) }, "build(" + needed + ") pack"},
	} {
		c := converted()
		test.given(c)
		if got := spell(plan(c)); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

const needed = "its published pack is gone, and is not cooked twice; " +
	"get lpm_city_pau-1.0.2-for-LifePlay-2026.1.zip back from https://packs.example/pau.zip into the folder packs"
