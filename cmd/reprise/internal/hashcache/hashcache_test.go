package hashcache

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

func TestAFileIsReadAgainOnlyIfItsSizeOrTimeCouldHideAChange(t *testing.T) {
	past, future := time.Now().Add(-time.Hour), time.Now().Add(time.Hour)
	for name, c := range map[string]struct {
		first, second time.Time
		content, want string
	}{
		"same size and time":     {past, past, "new", "old"},
		"another time":           {past, past.Add(time.Second), "new", "new"},
		"another size":           {past, past, "newer", "newer"},
		"as recent as the cache": {future, future, "new", "new"},
	} {
		dir := t.TempDir()
		path := testkit.Write(t, filepath.Join(dir, "a"), "old")
		testkit.OK(t, os.Chtimes(path, c.first, c.first))
		cache, tests := Open(dir), 0
		_, err := cache.Sound(t.Context(), path, func() error { return nil })
		testkit.OK(t, err)
		testkit.OK(t, cache.Save())

		testkit.Write(t, path, c.content)
		testkit.OK(t, os.Chtimes(path, c.second, c.second))
		sum, err := Open(dir).Sound(t.Context(), path, func() error { tests++; return nil })
		testkit.OK(t, err)
		if sum != safefile.HashBytes([]byte(c.want)) || (tests == 0) != (c.want == "old") {
			t.Errorf("%s: not the hash of %q, or tested %d times", name, c.want, tests)
		}
	}
}
