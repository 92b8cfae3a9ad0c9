package linkrecord

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/internal/testutil/testmega"
)

type folder struct {
	t     *testing.T
	index string
	packs []Pack
	links []string
}

func newFolder(t *testing.T, packs int) *folder {
	dir := t.TempDir()
	f := &folder{t: t, index: filepath.Join(dir, "LPCityMaps.json")}
	for i := range packs {
		data := fmt.Append(nil, "pack ", i)
		path := testkit.Write(t, filepath.Join(dir, fmt.Sprintf("city%02d.zip", i)), data)
		info, err := os.Stat(path)
		testkit.OK(t, err)
		f.packs = append(f.packs, Pack{path, safefile.HashBytes(data), info})
		f.links = append(f.links, testmega.Link(path, data))
	}
	return f
}

func (f *folder) open() *Record {
	r, err := Open(f.index, false)
	testkit.OK(f.t, err)
	return r
}

// prove is one run. It returns the hash that each link proves, and the passes that this took.
func (f *folder) prove(links []string, guess Guess) (sums []string, passes int) {
	r := f.open()
	p := r.NewProver(f.packs)
	p.Trying = func(string) { passes++ }
	for _, link := range links {
		sum, err := p.Prove(f.t.Context(), link, guess)
		testkit.OK(f.t, err)
		sums = append(sums, sum)
	}
	testkit.OK(f.t, r.Save(f.t.Context()))
	return sums, passes
}

func TestPassesByTheOrderOfTheLinks(t *testing.T) {
	for name, c := range map[string]struct {
		order  []int
		passes int
	}{
		"name order":  {[]int{0, 1, 2, 3, 4, 5, 6, 7}, 8},
		"reversed":    {[]int{7, 6, 5, 4, 3, 2, 1, 0}, 15},
		"two swapped": {[]int{0, 1, 3, 2, 4, 5, 6, 7}, 10},
		"a later lot": {[]int{4, 5, 6, 7}, 8},
	} {
		f := newFolder(t, 8)
		var links, want []string
		for _, i := range c.order {
			links, want = append(links, f.links[i]), append(want, f.packs[i].SHA256)
		}
		if got, passes := f.prove(links, Guess{}); !slices.Equal(got, want) || passes != c.passes {
			t.Errorf("%s: %d passes, want %d; right packs: %v", name, passes, c.passes, slices.Equal(got, want))
		}
		f.packs = nil
		if got, passes := f.prove(links, Guess{}); !slices.Equal(got, want) || passes != 0 {
			t.Errorf("%s: the proofs are not remembered", name)
		}
	}
}

func TestAKeyThatFitsNoPackIsTriedOnceOnEach(t *testing.T) {
	f := newFolder(t, 4)
	all, link := f.packs, f.links[3:]
	f.packs = all[:3]
	for _, want := range []int{3, 0} {
		if got, passes := f.prove(link, Guess{}); got[0] != "" || passes != want {
			t.Errorf("got %q in %d passes, want none in %d", got, passes, want)
		}
	}
	if check := f.open().Of(link[0], all[0].SHA256); check.Verdict != Unconfirmed || check.Cause != "its key fits no pack" {
		t.Errorf("got %+v", check)
	}
	f.packs = all
	if got, passes := f.prove(link, Guess{}); got[0] != all[3].SHA256 || passes != 1 {
		t.Errorf("with its pack: got %q in %d passes", got, passes)
	}
	r := f.open()
	if own, other := r.Of(link[0], all[3].SHA256), r.Of(link[0], all[0].SHA256); own.Verdict != Confirmed || other.Verdict != Dead {
		t.Errorf("got %+v and %+v", own, other)
	}
}

func TestTheLikelyPackComesFirst(t *testing.T) {
	f := newFolder(t, 5)
	if _, passes := f.prove(f.links[3:4], Guess{Likely: f.packs[3].SHA256}); passes != 1 {
		t.Errorf("%d passes", passes)
	}
	if got, passes := f.prove(f.links[:1], Guess{Likely: f.packs[1].SHA256, Only: true}); got[0] != "" || passes != 1 {
		t.Errorf("got %q in %d passes", got, passes)
	}
}

func TestAPackThatChangesProvesNothing(t *testing.T) {
	f := newFolder(t, 1)
	testkit.Write(t, f.packs[0].Path, "another pack")
	_, err := f.open().NewProver(f.packs).Prove(t.Context(), testmega.Link("new", []byte("another pack")), Guess{})
	testkit.Says(t, err, "changed while it was read")
}

func TestTwoRunsKeepEachOthersChecks(t *testing.T) {
	f := newFolder(t, 0)
	a, b := f.open(), f.open()
	a.Put("https://a.example/1", "aa", Check{Verdict: Confirmed})
	b.Put("https://a.example/2", "aa", Check{Verdict: Dead})
	testkit.OK(t, a.Save(t.Context()))
	testkit.OK(t, b.Save(t.Context()))
	if r := f.open(); len(r.Links("aa", Confirmed)) != 1 || len(r.Links("aa", Dead)) != 1 {
		t.Errorf("got %+v", r.Checks)
	}
}

func TestADamagedRecordIsSaidAndANewerOneRefused(t *testing.T) {
	f := newFolder(t, 0)
	testkit.Write(t, Path(f.index), `{"format": 1, "keys"`)
	testkit.Has(t, f.open().Damage, "LPCityMaps.links.json is damaged")
	testkit.Write(t, Path(f.index), `{"format": 2}`)
	_, err := Open(f.index, false)
	testkit.Says(t, err, "has format 2")
}

func TestFormat1OpensWhole(t *testing.T) {
	r, err := Open(filepath.Join("testdata", "format1.json"), true)
	testkit.OK(t, err)
	testkit.Has(t, fmt.Sprint(r.Of("https://mega.nz/file/a#key", "aa"), r.Of("https://a.example/2", "aa"), r.WithdrawnCities()),
		"confirmed by key on 2026-10-02 dead on 2026-10-04 [Lyon Riga]")
	written, err := json.Marshal(r.Content)
	testkit.OK(t, err)
	var stored bytes.Buffer
	testkit.OK(t, json.Compact(&stored, []byte(testkit.Read(t, r.path))))
	if string(written) != stored.String() {
		t.Errorf("got %s", written)
	}
}
