package fetch

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func TestImport(t *testing.T) {
	b := newBench(t)
	for _, wrong := range [][]byte{otherPack, pack[:half], slices.Concat(pack, pack), nil} {
		if _, err := b.Import(t.Context(), b.Request, bytes.NewReader(wrong)); !errors.Is(err, ErrMismatch) {
			t.Errorf("%d wrong bytes: %v", len(wrong), err)
		}
		b.checkFile(b.final(), nil)
	}
	b.put(b.final(), otherPack)
	for range 2 {
		path, err := b.Import(t.Context(), b.Request, bytes.NewReader(pack))
		must(t, err)
		b.checkFile(path, pack)
	}
	b.checkRejected(otherPack)
	if left, _ := os.ReadDir(b.packDir()); len(left) != 1 {
		t.Errorf("more than the lock is left: %v", left)
	}
}

func TestWatch(t *testing.T) {
	b := newBench(t)
	dir := filepath.Join(t.TempDir(), "not there yet")
	growing := filepath.Join(dir, "any name (1).ZIP")
	b.clock.onSleep = func() {
		switch len(b.clock.slept) {
		case 1:
			b.put(filepath.Join(dir, "same size.zip"), otherPack)
			b.put(filepath.Join(dir, "oslo.zip.crdownload"), pack)
			b.put(growing, pack[:half])
		case 3:
			b.put(growing, make([]byte, size))
			must(t, os.Chtimes(growing, time.Time{}, time.Now().Add(-time.Hour)))
		case 5:
			b.put(growing, pack)
		case 7:
			t.Fatal("the zip was not seen")
		}
	}
	path, err := b.Watch(t.Context(), b.Request, dir)
	must(t, err)
	b.checkFile(path, pack)
	b.checkFile(growing, pack)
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
