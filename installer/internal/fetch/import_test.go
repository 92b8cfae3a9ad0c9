package fetch

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

func TestImport(t *testing.T) {
	b := newBench(t)
	for _, wrong := range [][]byte{otherPack, thePack[:half], slices.Concat(thePack, thePack), nil} {
		if _, err := b.Import(t.Context(), b.Request, bytes.NewReader(wrong)); !errors.Is(err, ErrMismatch) {
			t.Errorf("%d wrong bytes: %v", len(wrong), err)
		}
		b.checkFile(b.final(), nil)
	}
	b.put(b.final(), otherPack)
	for range 2 {
		path, err := b.Import(t.Context(), b.Request, bytes.NewReader(thePack))
		must(t, err)
		b.checkFile(path, thePack)
	}
	b.checkRejected(otherPack)
	if left, _ := os.ReadDir(b.packDir()); len(left) != 1 {
		t.Errorf("more than the lock is left: %v", left)
	}
}

func TestWatch(t *testing.T) {
	b := newBench(t)
	dir := filepath.Join(t.TempDir(), "not there yet")
	growing := filepath.Join(dir, "any name (1)")
	b.clock.onSleep = func() {
		switch len(b.clock.slept) {
		case 1:
			b.put(filepath.Join(dir, "same size.zip"), otherPack)
			b.put(filepath.Join(dir, "oslo.zip.crdownload"), thePack)
			b.put(growing, thePack[:half])
		case 3:
			b.put(growing, make([]byte, size))
			must(t, os.Chtimes(growing, time.Time{}, time.Now().Add(-time.Hour)))
		case 5:
			b.put(growing, thePack)
		case 7:
			t.Fatal("the zip was not seen")
		}
	}
	path, err := b.Watch(t.Context(), b.Request, dir)
	must(t, err)
	b.checkFile(path, thePack)
	b.checkFile(growing, thePack)
	b.checkFile(filepath.Join(dir, "same size.zip"), otherPack)
	if len(b.notes) != 2 || !slices.Equal(b.clock.slept, []int{2, 2, 2, 2, 2}) {
		t.Errorf("each wrong file must be hashed once: noted %q, slept %v", b.notes, b.clock.slept)
	}

	ctx, cancel := context.WithCancel(t.Context())
	b.clock.onSleep = cancel
	if _, err := b.Watch(ctx, b.Request, t.TempDir()); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestNearMisses(t *testing.T) {
	b := newBench(t)
	for _, c := range []struct {
		file string
		data []byte
		want string
	}{
		{"OSLO (1).zip", thePack[:half], "is cut short"},
		{"oslo.zip.zip", testkit.Zip(t, testkit.File("oslo.zip", thePack)), "was zipped again"},
		{"oslo/README.txt", nil, "oslo is the pack unzipped"},
		{"LifePlay/Mods/oslo/oslo.uplugin", nil, "LifePlay is the pack unzipped"},
		{"oslo.zip", slices.Concat(thePack, thePack), "is not the pack"},
		{"oslo.zip", nil, ""},
		{"oslo.zip.part", thePack[:half], ""},
		{"oslofjord.zip", thePack[:half], ""},
		{"LifePlay/Mods/rome/rome.uplugin", nil, ""},
	} {
		dir := t.TempDir()
		b.notes = nil
		b.put(filepath.Join(dir, c.file), c.data)
		_, err := b.Look(t.Context(), b.Request, dir)
		if got := strings.Join(b.notes, ""); !errors.As(err, new(ExhaustedError)) || !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%s: noted %q, %v", c.file, got, err)
		}
	}
}
