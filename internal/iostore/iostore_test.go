package iostore

import (
	"bytes"
	"crypto/sha1"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/testutil/testenv"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

func samples(t *testing.T, pattern string) []string {
	t.Helper()
	paths, _ := filepath.Glob(testenv.Shared(t, "cooked", pattern))
	if len(paths) == 0 {
		t.Fatalf("no sample is %s", pattern)
	}
	return paths
}

func load(t *testing.T, file string) []byte { return []byte(testkit.Read(t, file)) }

func loadParts(tocPath string) (parts [][]byte) {
	for {
		data, err := os.ReadFile(PartName(strings.TrimSuffix(tocPath, ".utoc"), len(parts)))
		if err != nil {
			return parts
		}
		parts = append(parts, data)
	}
}

// readAll does all that a caller can do with a container.
func readAll(t *testing.T, utoc []byte, parts ...[]byte) (*TOC, []Package, *Scan) {
	t.Helper()
	toc, err := ReadTOC(bytes.NewReader(utoc))
	checkKind(t, err)
	if err != nil {
		return nil, nil, nil
	}
	scan := toc.NewScan()
	for i, part := range parts[:min(len(parts), len(toc.PartSizes))] {
		testkit.OK(t, scan.ReadPart(i, bytes.NewReader(part)))
	}
	if scan.Checked > scan.Total {
		t.Errorf("checked %d of %d bytes", scan.Checked, scan.Total)
	}
	return toc, toc.Packages(""), scan
}

func checkKind(t *testing.T, err error) {
	t.Helper()
	if err != nil && !errors.As(err, new(UnsupportedError)) && !errors.As(err, new(DamageError)) && !errors.As(err, new(VersionError)) {
		t.Fatalf("an error of neither kind: %v", err)
	}
}

func TestPackageID(t *testing.T) {
	if got := packageID("/SquadCalcDataExporter/Blueprints/DataExporter"); got != 0x25c7e53ec90c8488 {
		t.Errorf("got %#x", got)
	}
}

func TestRealContainersAreWhole(t *testing.T) {
	for _, tc := range []struct {
		dir, first             string
		version, header, count int
		checked                int64 // the bytes of the chunks that the witness can read
	}{
		{"patchtest-chunk", "/Game/Test/", 5, 2, 3, 85232},
		{"squad-calc", "/SquadCalcDataExporter/Blueprints/DataExporter", 8, 4, 1, 96},
		{"squad-modpack", "/OSI_Test/", 8, 4, 233, 85984},
		{"ue58-encrypted", "", 8, 0, 97, 0},
		{"ue58-oodle", "/Game/Fixtures/", 8, 5, 97, 2864},
		{"ue58-partitioned", "/Game/Fixtures/", 8, 5, 97, 2864},
		{"ue58-tiny", "/Game/PatchFixtures/", 8, 5, 2, 1968},
		{"ue58-tiny-p", "/Game/PatchFixtures/DA_PatchTarget", 8, 5, 1, 816},
		{"ue58-zlib", "/Game/Fixtures/", 8, 5, 97, 1016960},
	} {
		file := samples(t, tc.dir+"/*.utoc")[0]
		parts := loadParts(file)
		toc, packages, scan := readAll(t, load(t, file), parts...)
		if toc.Version != tc.version || scan.HeaderVersion != tc.header || scan.WrongChunks != 0 || scan.Checked != tc.checked {
			t.Errorf("%s: version %d, header %d, %d wrong chunks, %d bytes checked", tc.dir, toc.Version, scan.HeaderVersion, scan.WrongChunks, scan.Checked)
		}
		if len(packages) != tc.count || !strings.HasPrefix(packages[0].Name, tc.first) {
			t.Errorf("%s: %d packages, first %+v", tc.dir, len(packages), packages[0])
		}
		if !slices.EqualFunc(toc.PartSizes, parts, func(size int64, part []byte) bool { return size == int64(len(part)) }) {
			t.Errorf("%s: parts of %v bytes", tc.dir, toc.PartSizes)
		}
	}
}

func TestPackagesMatchTheWitness(t *testing.T) {
	python := testenv.Program(t, "python3")
	for _, file := range samples(t, "*/*.utoc") {
		if strings.Contains(file, "ue60") {
			_, err := ReadTOC(bytes.NewReader(load(t, file)))
			testkit.Says(t, err, "unknown version 10")
			continue
		}
		out, err := exec.CommandContext(t.Context(), python, testenv.Shared(t, "baseline", "list_container.py"), file).Output()
		testkit.OK(t, err)
		var witness struct {
			MountPoint string   `json:"mount_point"`
			Files      []string `json:"files"`
			IDs        []string `json:"package_ids"`
		}
		testkit.OK(t, json.Unmarshal(out, &witness))
		want := slices.DeleteFunc(witness.Files, func(name string) bool { return path.Ext(name) != ".uasset" && path.Ext(name) != ".umap" })
		_, packages, _ := readAll(t, load(t, file))
		var ids, files []string
		for _, p := range packages {
			ids = append(ids, fmt.Sprintf("%016x", p.ID))
			if p.Name != "" {
				files = append(files, strings.TrimPrefix(p.File, witness.MountPoint))
			}
		}
		slices.Sort(ids)
		slices.Sort(files)
		if !slices.Equal(ids, witness.IDs) || !slices.Equal(files, want) {
			t.Errorf("%s: got %v and %v, want %v and %v", file, ids, files, witness.IDs, want)
		}
	}
}

func TestAChangedBlockIsFound(t *testing.T) {
	for _, dir := range []string{"ue58-tiny", "ue58-zlib"} {
		file := samples(t, dir+"/*.utoc")[0]
		data := loadParts(file)[0]
		data[40] ^= 1
		if _, _, scan := readAll(t, load(t, file), data); scan.WrongChunks != 1 {
			t.Errorf("%s: %d wrong chunks", dir, scan.WrongChunks)
		}
	}
}

func TestRealPaks(t *testing.T) {
	for dir, want := range map[string]struct{ version, leastFiles int }{
		"patchtest-chunk": {11, 0}, "squad-calc": {11, 1}, "squad-modpack": {11, 2},
		"ue58-pak-encrypted": {12, 0}, "ue58-pak-oodle": {12, 2}, "ue58-pak-plain": {12, 2},
	} {
		data := load(t, samples(t, dir+"/*.pak")[0])
		pak, err := ReadPak(bytes.NewReader(data))
		if err != nil || pak.Version != want.version || len(pak.records) < want.leastFiles {
			t.Fatalf("%s: %+v, %v", dir, pak, err)
		}
		if want.leastFiles > 0 {
			data[pak.records[1%len(pak.records)]+30] ^= 1 // in the record's hash
			_, err = ReadPak(bytes.NewReader(data))
			testkit.Says(t, err, "the file at byte")
		}
	}
	_, err := ReadPak(bytes.NewReader(load(t, samples(t, "ue60-pak/*.pak")[0])))
	testkit.Says(t, err, "a known version")
}

func TestALargePakIsCheckedInTwoPasses(t *testing.T) {
	// A gap before the footer puts the index outside the bytes that are kept.
	data := load(t, samples(t, "ue58-pak-plain/*.pak")[0])
	footer := len(data) - pakFooterSize
	withGap := func(size int) []byte { return slices.Concat(data[:footer], make([]byte, size), data[footer:]) }
	read := func(file []byte) (Pak, error) {
		// Two writes, the first of which makes the tail drop all but its last bytes.
		return ReadPak(io.MultiReader(bytes.NewReader(file[:len(file)-1]), bytes.NewReader(file[len(file)-1:])))
	}
	_, err := read(withGap(2 * maxPakIndexSize))
	testkit.Says(t, err, "over the limit")

	// With the gap before the index, only the files are left out.
	index := int(le.Uint64(data[footer+9:]))
	shift := 2 * maxPakIndexSize
	large := slices.Concat(data[:index], make([]byte, shift), data[index:])
	main := large[index+shift:][:le.Uint64(data[footer+17:])]
	for at := 4 + int(le.Uint32(main)) + 12; at < 4+int(le.Uint32(main))+12+80; at += 40 {
		le.PutUint64(main[at+4:], le.Uint64(main[at+4:])+uint64(shift))
	}
	sum := sha1.Sum(main)
	le.PutUint64(large[footer+shift+9:], uint64(index+shift))
	copy(large[footer+shift+25:], sum[:])
	pak, err := read(large)
	if err != nil || !pak.FilesLeft {
		t.Fatalf("%+v, %v", pak, err)
	}
	testkit.OK(t, pak.CheckFiles(bytes.NewReader(large)))
	large[100] ^= 1
	testkit.Says(t, pak.CheckFiles(bytes.NewReader(large)), "the file at byte 0")
}

func TestLimits(t *testing.T) {
	good := load(t, samples(t, "ue58-tiny/*.utoc")[0])
	for _, at := range []int{36, 44, 52} {
		data := slices.Clone(good)
		le.PutUint32(data[at:], 1<<30)
		_, err := ReadTOC(bytes.NewReader(data))
		testkit.Says(t, err, "over the limit")
	}
	_, err := ReadTOC(bytes.NewReader(append(good, make([]byte, maxTOCSize)...)))
	testkit.Says(t, err, "over the limit")
}

func TestDamagedSamplesNeverPanic(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	damage := func(data []byte) []byte {
		if random.IntN(4) == 0 {
			return data[:random.IntN(len(data))]
		}
		data = slices.Clone(data)
		// The sizes that matter most are at the two ends.
		near := random.IntN(min(len(data), 256))
		data[[]int{near, len(data) - 1 - near, random.IntN(len(data))}[random.IntN(3)]] = []byte{0, 0xFF, byte(random.Uint32())}[random.IntN(3)]
		return data
	}
	for _, file := range samples(t, "*/*.utoc") {
		utoc, parts := load(t, file), loadParts(file)
		for range min(1000, 8<<20/len(parts[0])) {
			readAll(t, damage(utoc), parts...)
			readAll(t, utoc, damage(parts[0]))
		}
	}
	for _, file := range samples(t, "*/*.pak") {
		data := load(t, file)
		for range 100 {
			_, err := ReadPak(bytes.NewReader(damage(data)))
			checkKind(t, err)
		}
	}
}

func FuzzContainer(f *testing.F) {
	for _, engine := range []string{"5.1", "5.8"} {
		files, err := fixtures.Container("c", fixtures.ContainerOptions{Packages: []string{"/P/A/B", "/P/É"}, Engine: engine, Size: 64})
		testkit.OK(f, err)
		f.Add(files["c.utoc"], files["c.ucas"], files["c.pak"])
	}
	f.Fuzz(func(t *testing.T, utoc, ucas, pak []byte) {
		readAll(t, utoc, ucas, ucas)
		_, err := ReadPak(bytes.NewReader(pak))
		checkKind(t, err)
		// No changed index keeps its hash, so the records are also read without one.
		checkKind(t, Pak{records: []int64{0}}.CheckFiles(bytes.NewReader(pak)))
	})
}
