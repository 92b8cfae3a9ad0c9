package main

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/rivo/uniseg"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/diskspace"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/index"
	installer "github.com/lifeplay-revival/reprise/cmd/reprise/internal/oldindex"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/produce"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/recipe"
)

func shownCity(name string, s state.State, why ...string) *state.City {
	return &state.City{Name: name, State: s, Why: why, Target: &state.Edition{}}
}

func publishedView(cities int) *state.View {
	v := &state.View{Dir: "night", Produced: true}
	for i := range cities {
		c := shownCity(fmt.Sprint("Town", i), state.Published)
		c.Entry = installer.Entry{Zip: c.Name + ".zip", SHA256: c.Name}
		v.Cities = append(v.Cities, c)
	}
	return v
}

func wantLines(t *testing.T, got block, want ...string) {
	t.Helper()
	if got.String() != block(want).String() {
		t.Errorf("got\n%swant\n%s", got, block(want))
	}
}

func TestStatusGroupsLikeCitiesAndFitsAnyWidth(t *testing.T) {
	v := publishedView(20)
	v.Cities = append(v.Cities, shownCity("São Lago", state.OutOfDate, "São Lago.zip has changed"),
		shownCity("東京", state.OutOfDate, "東京.zip has changed"), shownCity("Pau", state.Failed, strings.Repeat("東京", 20)))
	got := briefStatus(v, diskspace.Use{}, 60)
	wantLines(t, got[:10],
		"1 failed: Pau", margin+strings.Repeat("東京", 14), margin+strings.Repeat("東京", 6),
		"2 out of date: São Lago, 東京", "    e.g. São Lago.zip has changed",
		"20 published: Town0, Town1, Town2, Town3, Town4, Town5,", "  Town6, Town7, Town8, Town9, Town10, Town11, and 8 more", "",
		"23 cities: 2 out of date, 1 failed, 20 published; --verbose", "    shows each")
	disk := diskspace.Use{Packs: 9e9, PublishedPacks: 8e9, Archive: 1e6}
	v.Notes = []string{strings.Repeat("a note ", 30)}
	for width := 20; width <= 120; width += 7 {
		for _, line := range briefStatus(v, disk, width) {
			if uniseg.StringWidth(line) > width && !strings.Contains(line, "reprise produce") { // a command stays whole
				t.Errorf("%q is wider than %d", line, width)
			}
		}
	}
}

func TestEveryStatusTellsOfReissuesAndTheDisk(t *testing.T) {
	v := publishedView(1)
	wantLines(t, diskLines(diskspace.Use{}))
	v.Reissues = []string{"2 cities go to 1.0.3"}
	disk := diskspace.Use{Packs: 9e9, PublishedPacks: 8e9, Checkpoints: 3e9, SpareCheckpoints: 2e9}
	for _, lines := range []block{statusBlock(v, disk), briefStatus(v, disk, 200)} {
		testkit.Has(t, lines.String(), v.Reissues[0], "disk: packs 9.0 GB, checkpoints 3.0 GB\n",
			"safe to delete: the engine folders of finished packs (2.0 GB); packs whose link is confirmed (8.0 GB), but a reissue")
	}
	if j := newStatusJSON(v, disk); len(j.Reissues) != 1 || j.Disk.SpareCheckpoints != 2e9 {
		t.Errorf("the JSON is %+v", j)
	}
}

func newTestNight(v *state.View, printed *block) *briefNight {
	b := &briefNight{layout: layout{width: 79}, print: func(lines block) { printed.add(lines...) }}
	for _, c := range v.Cities {
		b.before = append(b.before, c.Entry)
	}
	return b
}

func TestAnIdleNightTakesAFewLines(t *testing.T) {
	var got block
	v, result := publishedView(20), &index.Result{}
	b := newTestNight(v, &got)
	b.say("cities: 20; already done: 20")
	for _, c := range v.Cities {
		city := produce.City{Name: c.Name, Conversion: convert.City{Resumed: true}, Recipe: &recipe.Recipe{}, Pack: recipe.Pack{Existed: true}}
		b.city(city)
		b.review(city)
		result.Notes = append(result.Notes, c.Name+": it has no source")
	}
	b.end(produce.Result{View: v, Index: result}, nil, "0 made")
	if len(got) != 6 || strings.Count(got.String(), "no source") != 1 {
		t.Errorf("got\n%s", got)
	}
}

func TestANightSaysEachCauseOnce(t *testing.T) {
	var got block
	v := publishedView(2)
	b := newTestNight(v, &got)
	b.say("Oslo will fail: no engine")
	b.say("Pau will fail: no engine")
	b.say("Riga: cuire starts")
	b.city(produce.City{Name: "Riga", Err: errors.New("crashed")})
	b.say("the engine is down")
	v.Cities[1].Entry.SHA256 = "new"
	b.end(produce.Result{View: v, Index: &index.Result{}, Remaining: []string{"Ufa"}}, []failure{
		{Name: "Oslo", announced: true}, {Name: "Pau", announced: true},
		{Name: "Riga", err: hint.New("see Riga/cuire.log", "fix it")}, {Name: "Rome", err: hint.New("see Rome/cuire.log", "fix it")},
	}, "0 made")
	wantLines(t, got[:len(got)-2], "Oslo, Pau will fail: no engine", "Riga: failed; 0 buildings", "written to the index: Town1", "the engine is down",
		"remaining: Ufa", "2 failed, as said at the start: Oslo, Pau", "2 failed: Riga, Rome", "    e.g. see Riga/cuire.log", "    to fix: fix it", "0 made")
}
