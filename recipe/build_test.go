package recipe

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/odbl"
)

func TestChoosingTheBase(t *testing.T) {
	pack := func(id, version string) fixtures.PackOptions {
		return fixtures.PackOptions{City: "X", ID: "lpm_city_" + id, Version: version}
	}
	for name, c := range map[string]struct {
		city  string
		packs []fixtures.PackOptions
		opts  BuildOptions
		want  string // the pack's name and base, a skip, or an error
	}{
		"newest below": {
			"São Paulo", []fixtures.PackOptions{pack("saopaulo", "1.0.0"), pack("saopaulo", "1.0.1"), pack("saopaulo", "1.0.2")}, BuildOptions{},
			"lpm_city_saopaulo-1.0.2-for-LifePlay-2026.10.2.2a.zip from lpm_city_saopaulo-1.0.1",
		},
		"new":             {"São Paulo", []fixtures.PackOptions{pack("oslo", "1.0.0")}, BuildOptions{New: true}, "lpm_city_sao_paulo-1.0.2-for-LifePlay-2026.10.2.2a.zip from ."},
		"told the game":   {"Pau", nil, BuildOptions{New: true, GameVersion: "2027.1"}, "lpm_city_pau-1.0.2-for-LifePlay-2027.1.zip"},
		"no game version": {"Pau", nil, BuildOptions{New: true}, "--game-version"},
		"forgotten packs": {"Pau", nil, BuildOptions{}, "--new"},
		"collision":       {"Le Mans", nil, BuildOptions{New: true, Cities: []string{"Le Mans", "Le-Mans"}}, "collide"},
		"base city":       {"centrallondon", nil, BuildOptions{}, "base city"},
		"newer pack":      {"Paris", []fixtures.PackOptions{pack("paris", "1.0.1"), pack("paris", "1.5.1")}, BuildOptions{}, "newer pack"},
		"another engine":  {"Pau", []fixtures.PackOptions{{City: "Pau", EngineVersion: "5.6.0"}}, BuildOptions{}, "EngineVersion"},
	} {
		t.Run(name, func(t *testing.T) {
			_, choice, err := newScene(t, c.city, c.packs...).choose(c.opts)
			if err != nil {
				testkit.Says(t, err, c.want)
				return
			}
			testkit.Has(t, choice.Skip+choice.Pack.String()+" from "+filepath.Base(choice.Base), c.want)
		})
	}
}

func stepNames(r *Recipe) string {
	var names []string
	for _, s := range r.stored.Steps {
		names = append(names, s.Name)
	}
	return strings.Join(names, " ")
}

func TestOnlyAnOldBaseOrNoneGetsTheEngine(t *testing.T) {
	const rest = "version poser poser poser remplacer demonter"
	for version, want := range map[string]string{"1.0.1": "monter " + rest, "1.0.0": "monter classique cuire " + rest, "": "monter classique cuire " + rest} {
		s := newScene(t, "Oslo")
		if version != "" {
			s = newScene(t, "Oslo", fixtures.PackOptions{City: "Oslo", Version: version})
		}
		r, err := s.build(BuildOptions{New: true, GameVersion: "2026.10.2.2a", ClassicLine: "Now in 3D."})
		testkit.OK(t, err)
		lines := r.stored.Steps[len(r.stored.Steps)-2].Lines
		if stepNames(r) != want || r.stored.Controls.Files != 9 || slices.Contains(lines, "Now in 3D.") != r.NeedsEngine() {
			t.Errorf("base %q: steps %s, %d files, lines %q", version, stepNames(r), r.stored.Controls.Files, lines)
		}
	}
}

func TestTheRangeOfBytesIsMeasured(t *testing.T) {
	base := fixtures.PackOptions{City: "Oslo", PayloadSize: 100}
	s := newScene(t, "Oslo", base)
	size := int64(len(testkit.Read(t, s.path("old", base.ZipName()))))
	loose, err := s.build(BuildOptions{})
	testkit.OK(t, err)
	// A range of exactly the base's size leaves no room for a guess.
	pack, err := s.pack(s.save(BuildOptions{Bytes: [2]int64{size, size}}), PackOptions{})
	testkit.OK(t, err)
	if want := [2]int64{pack.Bytes - size/50, pack.Bytes + size/50}; loose.stored.Controls.Bytes != want {
		t.Errorf("the range is %v, want %v", loose.stored.Controls.Bytes, want)
	}
	if plain := s.city.GeoJSON.Bytes + s.city.Notice.Bytes + int64(len(odbl.PackLicence)) + 2; pack.Posed.Plain != plain || pack.Posed.Ratio() > 0.5 {
		t.Errorf("posed %+v, want %d plain", pack.Posed, plain)
	}
}

func TestABaseFromAnotherSourceIsRefused(t *testing.T) {
	other := strings.Repeat("AB", 32)
	_, err := newScene(t, "Oslo", fixtures.PackOptions{City: "Oslo", Credits: "From Oslo.zip,\r\nSHA-256 " + other}).build(BuildOptions{})
	testkit.Says(t, err, "credits a source", strings.ToLower(other))

	s := newScene(t, "Oslo", fixtures.PackOptions{City: "Oslo", Credits: "Tree model, SHA-256 " + other})
	_, err = s.build(BuildOptions{})
	testkit.OK(t, err)
}

func TestAPlaceholderNeedsItsFlag(t *testing.T) {
	s := newScene(t, "Oslo", fixtures.PackOptions{City: "Oslo"})
	s.city.Placeholder = "a guess"
	_, err := s.build(BuildOptions{})
	testkit.Says(t, err, "--allow-placeholder")

	path := s.save(BuildOptions{AllowPlaceholder: true}, `"allow_placeholder": true`, `"allow_placeholder": false`)
	_, err = s.pack(path, PackOptions{})
	testkit.Says(t, err, "--allow-placeholder")
	_, err = s.pack(path, PackOptions{AllowPlaceholder: true})
	testkit.OK(t, err)
}

func TestARecipeIsNeverOverwritten(t *testing.T) {
	s := newScene(t, "Oslo", fixtures.PackOptions{City: "Oslo"})
	path := s.save(BuildOptions{}, "Personal use", "Mine")
	r, err := s.build(BuildOptions{})
	testkit.OK(t, err)
	testkit.Says(t, r.Save(), "exists")
	testkit.Has(t, testkit.Read(t, path), "Mine")
}
