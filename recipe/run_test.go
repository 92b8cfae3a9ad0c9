package recipe_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/testutil/testenv"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/odbl"
	"github.com/lifeplay-revival/reprise/recipe"
)

// edited saves a recipe, replaces pairs of old and new text in it, and loads it.
func (c *city) edited(r *recipe.Recipe, pairs ...string) *recipe.Recipe {
	c.Helper()
	testkit.OK(c, r.Save())
	text := testkit.Read(c, r.Path())
	for pair := range slices.Chunk(pairs, 2) {
		testkit.Has(c, text, pair[0])
		text = strings.Replace(text, pair[0], pair[1], 1)
	}
	r, err := recipe.Load(testkit.Write(c, r.Path(), text))
	testkit.OK(c, err)
	return r
}

func TestAPackIsItsBaseWithExactlyTheseChanges(t *testing.T) {
	t.Parallel()
	c := newCity(t, fixtures.PackOptions{})
	want := testkit.Unzip(t, c.order.Base.Path)
	for _, name := range []string{"README.txt", plugin + "lpm_city_oslo.uplugin"} {
		want[name] = strings.Replace(want[name], "1.0.1", "1.0.2", 1)
	}
	want[module+"CREDITS.txt"] += strings.ReplaceAll(odbl.InheritedMap, "–", "-") + "\r\n" + odbl.DataLine("Oslo") + "\r\n"
	want[module+"LICENCE.txt"] = "Our\r\nterms.\r\n"
	for _, name := range []string{"ODbL/Oslo.geojson", "ODbL/ODbL.txt"} {
		want[module+name] = testkit.Read(t, c.path(name))
	}
	c.order.Wording.Licence = "Our\nterms."
	made := c.makePack()
	got := testkit.Unzip(t, made.Path)
	for _, name := range slices.Concat(slices.Collect(maps.Keys(got)), slices.Collect(maps.Keys(want))) {
		if got[name] != want[name] {
			t.Errorf("%s is %.700q; want %.700q", name, got[name], want[name])
		}
	}
	if again, err := c.run(c.edited(c.build())); err != nil || again.SHA256 != made.SHA256 {
		t.Errorf("the saved recipe gives another pack (%v)", err)
	}
}

func TestAReissueFromOurOwnPackEqualsAFreshBuild(t *testing.T) {
	t.Parallel()
	builtIn := recipe.Wording{Licence: odbl.PackLicence, Paragraph: odbl.InheritedMap, ClassicLine: odbl.ClassicLine}
	wordings := []recipe.Wording{
		builtIn,
		{Licence: "Other terms.", Paragraph: "Carte de Zoé –\nsur deux lignes.", ClassicLine: "Towers by Ann."},
		{Licence: "Other terms.", Paragraph: "Carte de Zoé", ClassicLine: "Towers by Ann. And more."}, // One text holds the other.
		{Licence: odbl.PackLicence, Paragraph: odbl.InheritedMap + " By Ann.", ClassicLine: odbl.ClassicLine},
		builtIn,
	}
	for name, base := range map[string]fixtures.PackOptions{
		"1.0.1": {}, "1.0.0": {Version: "1.0.0"}, "nothing": {Version: "1.0.0"},
		"UTF-8 and LF": {Credits: "© OpenStreetMap contributors, ODbL\n"},
		"a code page":  {Credits: "Cr\xe9dits \xa9 OpenStreetMap contributors, ODbL\r\n"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := newCity(t, base)
			if name == "nothing" {
				c.order.Base = recipe.Base{}
			}
			fresh := c.order
			last := c.makePack()
			for i, wording := range wordings[1:] {
				fresh.Pack.Version, fresh.Wording = fmt.Sprint("1.0.", 3+i), wording
				c.order = fresh
				want := c.makePack()

				c.order.EngineSteps = nil
				c.order.Base = recipe.Base{Path: last.Path, SHA256: last.SHA256, Paragraph: wordings[i].Paragraph}
				if len(fresh.EngineSteps) > 0 {
					c.order.Base.ClassicLine = wordings[i].ClassicLine
				}
				last = c.makePack()
				if last.SHA256 != want.SHA256 {
					t.Fatalf("%s has the credits\n%s\nand a fresh build has\n%s", fresh.Pack.Version, last.Credits, want.Credits)
				}
			}
		})
	}
}

func TestCreditsInACodePageKeepTheirBytes(t *testing.T) {
	t.Parallel()
	const credits = "Cr\xe9dits \xa9 OpenStreetMap contributors, ODbL\r\n"
	got := testkit.Unzip(t, newCity(t, fixtures.PackOptions{Credits: credits}).makePack().Path)[module+"CREDITS.txt"]
	if added, kept := strings.CutPrefix(got, credits); !kept || strings.ContainsFunc(added, func(r rune) bool { return r > 127 }) {
		t.Errorf("got %q", got)
	}
}

func TestTheNoticeAgreesWithTheCreditsOnTheAuthor(t *testing.T) {
	t.Parallel()
	c := newCity(t, fixtures.PackOptions{})
	testkit.Has(t, c.makePack().Notice, odbl.AuthorNotRecorded)
	c.order.Wording.Paragraph = "By Ann."
	testkit.Has(t, c.makePack().Notice, odbl.AuthorInCredits)
}

func TestADryRunListsEveryProblemAtOnce(t *testing.T) {
	t.Parallel()
	c := newCity(t, fixtures.PackOptions{Version: "1.0.0"})
	c.opts.DryRun = true
	_, err := c.run(c.build())
	testkit.OK(t, err)

	r := c.edited(c.build(), `Module\\LICENCE.txt`, `..\\LICENCE.txt`, `"Map data (c)`, `"Not in the credits`)
	testkit.Write(t, c.path("ODbL", "Oslo.geojson"), "{}")
	testkit.OK(t, os.Remove(c.path("ODbL", "ODbL.txt")))
	c.opts.Engine.Program = ""
	_, err = c.run(r)
	testkit.Says(t, err, "5 problems", "leaves the pack", "Not in the credits", "that the recipe pins", "ODbL.txt is missing", "must be cooked")
}

func TestAFaultyRecipeOrBaseGivesNoPack(t *testing.T) {
	t.Parallel()
	for says, spoil := range map[string]func(*city) *recipe.Recipe{
		"fichiers installes wants 10": func(c *city) *recipe.Recipe { return c.edited(c.build(), `installes": 9`, `installes": 10`) },
		"the control octets": func(c *city) *recipe.Recipe {
			c.order.Bytes = [2]int64{1, 2}
			return c.build()
		},
		"the new pack fails its check": func(c *city) *recipe.Recipe { return c.edited(c.build(), `ODbL\\ODbL.txt`, `ODbL\\Other.txt`) },
		"the pack that it starts from, is missing": func(c *city) *recipe.Recipe {
			r := c.build()
			testkit.OK(c, os.Remove(c.order.Base.Path))
			return r
		},
		"that the recipe pins": func(c *city) *recipe.Recipe {
			r := c.build()
			testkit.Write(c, c.order.Base.Path, testkit.Read(c, c.order.Base.Path)+" ")
			return r
		},
		"is damaged": func(c *city) *recipe.Recipe {
			data := []byte(testkit.Read(c, c.order.Base.Path))
			data[len(data)/2] ^= 0xff
			c.startFrom(testkit.Write(c, c.order.Base.Path, data))
			return c.build()
		},
	} {
		c := newCity(t, fixtures.PackOptions{})
		_, err := c.run(spoil(c))
		testkit.Says(t, err, says)
	}
}

func TestAnExistingPackIsNeverOverwritten(t *testing.T) {
	t.Parallel()
	c := newCity(t, fixtures.PackOptions{})
	path := testkit.Write(t, c.path("packs", c.order.Pack.String()), "mine")
	_, err := c.build().Run(t.Context(), recipe.RunOptions{Dir: filepath.Dir(path)})
	testkit.Says(t, err, "exists")
	if testkit.Read(t, path) != "mine" {
		t.Error("it was replaced")
	}
}

func TestABaseOfAnotherSourceMustBeCookedAndThenCitesTheNewOne(t *testing.T) {
	t.Parallel()
	other := strings.Repeat("ab", 32)
	c := newCity(t, fixtures.PackOptions{Credits: "(c) OpenStreetMap contributors, ODbL\r\nMade from Oslo.zip (" + other + ").\r\n"})
	_, err := c.run(c.build())
	testkit.Says(t, err, "was made from another zip")

	c.order.EngineSteps = bothSteps
	credits := c.makePack().Credits
	if strings.Contains(credits, other) || !strings.Contains(credits, "Made from Oslo.zip ("+c.order.Conversion.Source.SHA256) {
		t.Errorf("got %s", credits)
	}
}

func TestAZip64BaseGivesAPackWithoutItsStaleFields(t *testing.T) {
	t.Parallel()
	c := newCity(t, fixtures.PackOptions{})
	for name, content := range testkit.Unzip(t, c.order.Base.Path) {
		testkit.Write(t, c.path("tree", name), content)
	}
	testkit.OK(t, os.Remove(c.order.Base.Path))
	force := exec.Command(testenv.Program(t, "zip"), "-qrX", "-fz", c.order.Base.Path, ".")
	force.Dir = c.path("tree")
	testkit.OK(t, force.Run())
	c.startFrom(c.order.Base.Path)
	c.order.Bytes = [2]int64{1, 1 << 20}

	z, err := zip.OpenReader(c.makePack().Path)
	testkit.OK(t, err)
	defer z.Close()
	for _, f := range z.File {
		if isZip64 := bytes.HasPrefix(f.Extra, []byte{1, 0}); isZip64 || strings.HasSuffix(f.Name, "/") {
			t.Errorf("%s is a folder, or has the old zip's sizes: %x", f.Name, f.Extra)
		}
	}
}
