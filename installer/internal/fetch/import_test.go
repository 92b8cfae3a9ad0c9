package fetch

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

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
		b.put(filepath.Join(dir, c.file), c.data)
		found := List(dir).Find(b.Request)
		if (len(found) > 0) != (c.want != "") || len(found) > 0 && !strings.Contains(found[0].Problem, c.want) {
			t.Errorf("%s: found %+v", c.file, found)
		}
	}
}
