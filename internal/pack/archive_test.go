package pack

import (
	"archive/zip"
	"bytes"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/lifeplay-revival/reprise/internal/names"
)

const (
	mods   = "LifePlay/Mods/lpm_city_p/"
	module = "LifePlay/Content/Modules/lpm_city_p/"
)

type member struct {
	zip.FileHeader
	content string
}

func file(name, content string) member {
	size := uint64(len(content))
	return member{zip.FileHeader{Name: name, CRC32: crc32.ChecksumIEEE([]byte(content)), CompressedSize64: size, UncompressedSize64: size}, content}
}

func (m member) with(change func(*zip.FileHeader)) member {
	change(&m.FileHeader)
	return m
}

func named(names ...string) []member {
	members := make([]member, len(names))
	for i, name := range names {
		members[i] = file(name, "")
	}
	return members
}

var plugin = file(mods+"lpm_city_p.uplugin", `{"VersionName": "1.0.1", "EngineVersion": "5.8.0"}`)

func zipOf(t testing.TB, members ...member) []byte {
	var out bytes.Buffer
	z := zip.NewWriter(&out)
	for _, m := range members {
		w, err := z.CreateRaw(&m.FileHeader)
		if err != nil {
			t.Skipf("archive/zip can't write it: %v", err)
		}
		_, _ = io.WriteString(w, m.content)
	}
	if err := z.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func readBytes(data []byte, id string) (*Archive, error) {
	return readArchive(bytes.NewReader(data), int64(len(data)), id)
}

func TestRefusedMembers(t *testing.T) {
	x := file(mods+"x", "")
	huge := func(h *zip.FileHeader) { h.UncompressedSize64 = 3 << 30 }
	for _, tc := range []struct {
		members []member
		want    string
	}{
		{named(mods + "../q/x"), "leaves its folder"},
		{named(mods + "./x"), "Windows trims"},
		{named(mods + "/x"), "is empty"},
		{named(`LifePlay\Mods\lpm_city_p\x`), "PowerShell 5"},
		{named("/" + mods + "x"), "absolute"},
		{named("C:/x"), "absolute"},
		{named("LifePlay/Mods/lpm_city_p2/x"), "is outside"},
		{named("LifePlay/Mods/LPM_CITY_P/x"), "is outside"},
		{named("LifePlay/Binaries/"), "is outside"},
		{named("LifePlay/Content/Modules/lpm_city_p"), "is outside"},
		{named("LifePlay/README.txt"), "is outside"},
		{named("README.txt/"), "is outside"},
		{named(mods+"x", mods+"x"), "duplicate"},
		{named(mods+"é", mods+"É"), "only by case"},
		{named(mods+"a/x", mods+"A/y"), "only by case"},
		{named(mods+"a", mods+"a/y"), "both a file and a folder"},
		{named(mods+"a/y", mods+"a"), "both a file and a folder"},
		{named(mods + "aux.txt"), "reserves"},
		{named(mods + "x /y"), "Windows trims"},
		{named(mods + "x:stream"), "forbids"},
		{named(mods + strings.Repeat("a/", 40) + "x"), "over the limit"},
		{[]member{x.with(func(h *zip.FileHeader) { h.SetMode(fs.ModeSymlink) })}, "is a link"},
		{[]member{x.with(func(h *zip.FileHeader) { h.SetMode(fs.ModeNamedPipe) })}, "not a plain file"},
		{[]member{x.with(func(h *zip.FileHeader) { h.Flags = 1 })}, "encrypted"},
		{[]member{x.with(func(h *zip.FileHeader) { h.Method = 9 })}, "method 9"},
		{[]member{x.with(huge), file(mods+"y", "").with(huge)}, "limit of 4 GiB"},
		{[]member{x.with(func(h *zip.FileHeader) { h.UncompressedSize64 = 1 << 63 })}, "limit of 4 GiB"},
		{[]member{file(module+"p.lpmod", strings.Repeat(" ", 1<<20+1))}, "p.lpmod: it is over the limit"},
		{named(strings.Split(strings.Repeat("x,", 15)+"x", ",")...), "and 6 more"},
		{named(make([]string, maxMembers)...), "more members than the limit"},
		{named(make([]string, 200_000)...), "more members than the limit"},
	} {
		if _, err := readBytes(zipOf(t, append(tc.members, plugin)...), "lpm_city_p"); err == nil || !strings.Contains(err.Error(), tc.want) {
			t.Errorf("%q: got %v, want %q", tc.members[0].Name, err, tc.want)
		}
	}
}

func TestWhatIsNoPack(t *testing.T) {
	for want, data := range map[string][]byte{
		"not a zip":            []byte("<html>"),
		"no LifePlay/Mods/":    zipOf(t, file("README.txt", "")),
		"p.uplugin is missing": zipOf(t, file(mods+"q.uplugin", "{}")),
		"not valid JSON":       zipOf(t, file(mods+"lpm_city_p.uplugin", "{")),
		"PowerShell 5":         zipOf(t, file(`LifePlay\Mods\lpm_city_p\p.uplugin`, "{}")),
		"is unsafe":            zipOf(t, file("LifePlay/Mods/_ancien/_ancien.uplugin", "{}")),
	} {
		if _, err := readBytes(data, ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAPackAsWindowsWritesIt(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("MODULE_NAME: x\r\nMODULE_GAME_VERSION:2026.10.2.2a\r\n")
	p, err := readBytes(zipOf(t, append(named("LifePlay/", "LifePlay/Content/", "LifePlay/Mods/", mods, "README.txt", module+"ODbL/"),
		file(module+"ODbL/Z\x81rich.geojson", `{"type":"FeatureCollection","name":"Zürich","features":[]}`),
		file(mods+"lpm_city_p.uplugin", "\xef\xbb\xbf"+`{"FriendlyName": "a,]", "VersionName": "1.5.1", "EngineVersion": "5.8",}`), file(module+"P.LPMOD", utf16))...), "")
	if err != nil {
		t.Fatal(err)
	}
	if want := (Manifest{"a,]", "1.5.1", "5.8", "2026.10.2.2a"}); p.Manifest != want || len(p.Files) != 3 || p.Files[0].Path != "Content/Modules/lpm_city_p/ODbL/Zürich.geojson" {
		t.Errorf("got %+v", p)
	}
}

func TestNoCodePageIsGuessed(t *testing.T) {
	const data = module + "ODbL/"
	for _, tc := range []struct{ name, content, want string }{
		{data + "Orl\xe9ans.geojson", `{"crs": {"name": "no"}, "name": "Orléans", "features": [` + strings.Repeat("{},", 5000), data + "Orléans.geojson"},
		{data + "\x8e\xac\xe1\xaa.GEOJSON", "\xef\xbb\xbf" + `{"name": "Омск"}`, data + "Омск.GEOJSON"},
		{data + "Orleans.geojson", `{"name": "Orléans"}`, data + "Orleans.geojson"},
		{data + "Orl\xe9ans.geojson", `{"name": "../../x"}`, data + "Orl%E9ans.geojson"},
		{data + "Orl\xe9ans.geojson", `{"name": "Orl` + "\xe9" + `ans"}`, data + "Orl%E9ans.geojson"},
		{data + "Orl\xe9ans.geojson", `["name", "x"]`, data + "Orl%E9ans.geojson"},
		{data + "Orl\xe9ans.geojson", `{"name": ""}`, data + "Orl%E9ans.geojson"},
		{mods + "\xe9t\xe9/é.geojson", `{"name": "x"}`, mods + "%E9t%E9/é.geojson"},
	} {
		p, err := readBytes(zipOf(t, file(tc.name, tc.content), plugin), "lpm_city_p")
		if err != nil || p.Members[0].Name != tc.want || GameFolder+p.Files[0].Path != tc.want {
			t.Errorf("%q: got %+v, %v; want %s", tc.name, p, err, tc.want)
		}
	}
}

func TestModGuard(t *testing.T) {
	for _, tc := range []struct{ packEngine, game, want string }{
		{"5.8.0", "", "<nil>"},
		{"5.8.1-4711+++UE5+Release-5.8", "2026.10.2.2a", "<nil>"},
		{"5.8", "2027", "<nil>"},
		{"5.8", "2026.10.2.2", "update the game"},
		{"5.80", "", "would crash"},
		{"4.27.2", "", "would crash"},
		{"", "", ""},
	} {
		err := Manifest{EngineVersion: tc.packEngine, GameVersion: "2026.10.2.2a"}.Fits("5.8", tc.game)
		if !strings.Contains(fmt.Sprint(err), tc.want) {
			t.Errorf("%+v: got %v", tc, err)
		}
	}
}

// checkAdmitted restates what must hold of any pack that passes.
func checkAdmitted(t *testing.T, p *Archive) {
	taken := map[string]bool{}
	for _, f := range p.Files {
		inTree := strings.HasPrefix(f.Path, "Mods/"+p.ID+"/") || strings.HasPrefix(f.Path, "Content/Modules/"+p.ID+"/")
		if !inTree || !filepath.IsLocal(f.Path) || path.Clean(f.Path) != f.Path || strings.ContainsAny(f.Path, "\\:\x00") || taken[names.Fold(f.Path)] {
			t.Fatalf("admitted %q", f.Path)
		}
		taken[names.Fold(f.Path)] = true
		if r, err := f.open(); err == nil {
			if n, _ := io.Copy(io.Discard, r); n > f.Size {
				t.Fatalf("%q gave %d bytes for %d", f.Path, n, f.Size)
			}
		}
	}
	for name := range taken {
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			if taken[dir] {
				t.Fatalf("%q is a file and a folder", dir)
			}
		}
	}
}

func FuzzZip(f *testing.F) {
	f.Add(zipOf(f, plugin, file("README.txt", "x"), file(module+"p.lpmod", "MODULE_GAME_VERSION: 1")))
	f.Add(zipOf(f, plugin, file(mods, ""), file(mods+"x", "\x4b\x04\x00").with(func(h *zip.FileHeader) { h.Method = zip.Deflate })))
	f.Fuzz(func(t *testing.T, data []byte) {
		if p, err := readBytes(data, ""); err == nil {
			checkAdmitted(t, p)
		}
	})
}

// FuzzMembers reaches the names and the manifest, which in FuzzZip hide behind lengths and checksums.
func FuzzMembers(f *testing.F) {
	f.Add("a/b.pak", "a/B.pak", plugin.content)
	f.Add("../x", "nul.txt", `{"EngineVersion": 5.8,}`)
	f.Add("é/", "e\u0301/\x81", "\xff\xfe{\x00}\x00")
	f.Fuzz(func(t *testing.T, first, second, manifest string) {
		members := append(named(mods+first, mods+second), file(plugin.Name, manifest), file(module+"p.lpmod", manifest))
		if p, err := readBytes(zipOf(t, members...), "lpm_city_p"); err == nil {
			checkAdmitted(t, p)
			_ = p.Fits("5.8", "2026")
		}
	})
}
