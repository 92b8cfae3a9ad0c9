package mount

import (
	"bytes"
	"path/filepath"
	"testing"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

func TestARewrittenPackLosesItsFolderEntries(t *testing.T) {
	base := filepath.Join(t.TempDir(), "lyon.zip")
	testkit.OK(t, fixtures.WritePack(base, fixtures.PackOptions{City: "Lyon", Extra: map[string]string{"LifePlay/": "", "LifePlay/Mods/": ""}}))
	m, err := Open(base, "")
	testkit.OK(t, err)
	defer m.Close()
	var written bytes.Buffer
	testkit.OK(t, m.Write(t.Context(), &written))
	checked, err := pack.Check(t.Context(), testkit.Write(t, base+".new", written.Bytes()), pack.CheckOptions{})
	if err != nil || len(checked.Warnings) > 0 {
		t.Errorf("got %q, %v", checked.Warnings, err)
	}
}
