package fetch

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"testing"
)

func TestImport(t *testing.T) {
	b := newBench(t)
	for _, wrong := range [][]byte{otherPack, thePack[:half], slices.Concat(thePack, thePack), nil} {
		if _, err := b.Import(t.Context(), b.Request, bytes.NewReader(wrong)); !errors.Is(err, errMismatch) {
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
