package installer_test

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

func TestNearMisses(t *testing.T) {
	whole := bytes.Repeat([]byte("pack"), 1000)
	half := whole[:len(whole)/2]
	oslo := installer.City{Pack: "oslo", Offer: installer.Offer{Zip: "oslo.zip", Size: int64(len(whole))}}
	for _, c := range []struct {
		file string
		data []byte
		want string
	}{
		{"OSLO (1).zip", half, "is cut short"},
		{"oslo.zip.zip", testkit.Zip(t, testkit.File("oslo.zip", whole)), "was zipped again"},
		{"oslo/README.txt", nil, "oslo is the pack unzipped"},
		{"LifePlay/Mods/oslo/oslo.uplugin", nil, "LifePlay is the pack unzipped"},
		{"oslo.zip", slices.Concat(whole, whole), "is not the pack"},
		{"oslo.zip", nil, ""},
		{"oslo.zip.part", half, ""},
		{"oslofjord.zip", half, ""},
		{"LifePlay/Mods/rome/rome.uplugin", nil, ""},
	} {
		dir := t.TempDir()
		testkit.Write(t, filepath.Join(dir, c.file), c.data)
		found := installer.FindZips(dir, []installer.City{oslo})[0]
		if (len(found) > 0) != (c.want != "") || len(found) > 0 && !strings.Contains(found[0].Problem, c.want) {
			t.Errorf("%s: found %+v", c.file, found)
		}
	}
}
