package source

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/lifeplay-revival/reprise/convert/internal/stream"
	"github.com/lifeplay-revival/reprise/internal/hint"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/uasset"
)

// A Map is a city's map within an input, as planning found it.
type Map struct {
	City     string
	Path     string // the zip, or the loose .uasset
	Bytes    int64  // of the zip, or of the loose files
	MapBytes int64  // of the .uasset and the .uexp
	Modified time.Time
	CRCs     []uint32 // of the map's members; none for loose files

	header  string // the .uasset's name
	members []int  // their places in the zip's directory
	loose   []*part
}

var cityEnding = regexp.MustCompile(`(?i)(.)_(fixed|default)$`)

// CityName returns the city that a .uasset's stem names.
func CityName(assetStem string) string { return cityEnding.ReplaceAllString(assetStem, "$1") }

// Zipped reports whether the map comes from a zip.
func (m *Map) Zipped() bool { return m.members != nil }

// Name returns the file name that a conversion cites as its source.
func (m *Map) Name() string { return filepath.Base(m.Path) }

// Files returns the files that, laid end to end, give the source's hash.
func (m *Map) Files() []string {
	if m.Zipped() {
		return []string{m.Path}
	}
	var paths []string
	for _, p := range m.loose {
		paths = append(paths, p.name)
	}
	return paths
}

// label tells apart even two maps of one zip.
func (m *Map) label() string {
	if m.Zipped() {
		return fmt.Sprintf("%s (%s)", m.Path, m.header)
	}
	return m.Path
}

// An Open map is ready to be read. Hash and Decode may run at the same time.
type Open struct {
	*Map
	Package *uasset.Package

	zip   *os.File
	parts []*part
}

// Open opens the map's files again, and reads its header.
func (m *Map) Open() (*Open, error) {
	o := &Open{Map: m, parts: m.loose}
	if m.Zipped() {
		if err := o.openZip(); err != nil {
			o.Close()
			return nil, named(m.Path, err)
		}
	}
	var err error
	if o.Package, err = readHeader(o.parts[0]); err != nil {
		o.Close()
		return nil, o.named(o.parts[0], err)
	}
	return o, nil
}

func (o *Open) openZip() (err error) {
	if o.zip, err = os.Open(o.Path); err != nil {
		return err
	}
	all, err := zipParts(o.zip, o.Bytes)
	for i, place := range o.members {
		if err != nil || place >= len(all) || all[place].member.CRC32 != o.CRCs[i] {
			return hint.New("it changed during the run", "run again")
		}
		o.parts = append(o.parts, all[place])
	}
	return nil
}

// Close releases the map's files.
func (o *Open) Close() {
	if o.zip != nil {
		_ = o.zip.Close()
	}
}

func (o *Open) named(p *part, err error) error { return namedPart(o.Path, p, err) }

func namedPart(input string, p *part, err error) error {
	if p.member == nil {
		return named(p.name, err)
	}
	return named(input+": "+p.name, err)
}

// Hash returns the SHA-256 of the zip, or of the loose .uasset and then its .uexp.
func (o *Open) Hash(ctx context.Context) (string, error) {
	if o.Zipped() {
		return hashOf(ctx, o.Path, io.NewSectionReader(o.zip, 0, o.Bytes))
	}
	return o.contentHash(ctx)
}

func (o *Open) contentHash(ctx context.Context) (string, error) {
	r := &partsReader{parts: o.parts}
	defer r.Close()
	return hashOf(ctx, o.Path, r)
}

func hashOf(ctx context.Context, name string, r io.Reader) (string, error) {
	h := safefile.NewDigest()
	if _, err := safefile.Copy(ctx, h, r); err != nil {
		return "", named(name, err)
	}
	return h.Sum(), nil
}

// DecodeOptions say what to do while a map is decoded.
type DecodeOptions struct {
	uasset.ReadOptions
	Progress func(mapBytes int) // called as bytes of the map are read
}

// Decoded is what a map says of itself.
type Decoded struct {
	uasset.Map
	// Placeholder says why the map is taken for a placeholder; it is empty for a real one.
	Placeholder string
}

// Decode streams the map to opts.Visit, and reads its members to their end, so that their CRC is checked.
func (o *Open) Decode(ctx context.Context, opts DecodeOptions) (Decoded, error) {
	parts := &partsReader{parts: o.parts, progress: opts.Progress}
	defer parts.Close()
	ahead := stream.ReadAhead(parts)
	m, err := o.Package.ReadMap(ctx, ahead, opts.ReadOptions)
	if err == nil {
		_, err = safefile.Copy(ctx, io.Discard, ahead)
	}
	ahead.Close()

	var damage *uasset.Error
	switch {
	case err == nil:
		return Decoded{m, o.placeholder(m)}, nil
	case ctx.Err() != nil:
		return Decoded{}, ctx.Err()
	case parts.failed != nil && !errors.Is(err, parts.err):
		// The zip's own damage explains whatever the decoder made of the bytes.
		return Decoded{}, o.named(parts.failed, fmt.Errorf("%w, in a damaged member (%w)", err, parts.err))
	case parts.failed != nil:
		return Decoded{}, o.named(parts.failed, err)
	case errors.As(err, &damage) && !damage.InUexp:
		return Decoded{}, o.named(o.parts[0], err)
	}
	return Decoded{}, o.named(o.parts[len(o.parts)-1], err)
}

const (
	dummyName      = "000dummy"
	dummyBuildings = 9
)

func (o *Open) placeholder(m uasset.Map) string {
	export, _ := o.Package.Export(uasset.MapClass)
	switch {
	case strings.EqualFold(stem(m.ImportSource), dummyName):
		return "it was imported from " + m.ImportSource
	case m.ImportSource != "":
		return ""
	case strings.Contains(strings.ToLower(o.parts[0].base()+"/"+export.Name), dummyName):
		return "a guess, from the name 000Dummy"
	case m.Totals[uasset.Building] == dummyBuildings:
		return "a guess, from its having exactly 9 buildings"
	}
	return ""
}

// A partsReader reads parts end to end, and remembers which one failed.
type partsReader struct {
	parts    []*part
	progress func(int)
	current  io.ReadCloser
	failed   *part
	err      error
}

func (r *partsReader) Read(p []byte) (n int, err error) {
	if len(r.parts) == 0 {
		return 0, io.EOF
	}
	if r.current == nil {
		current, err := r.parts[0].open()
		if err != nil {
			r.failed, r.err = r.parts[0], err
			return 0, err
		}
		r.current = current
	}
	n, err = r.current.Read(p)
	if r.progress != nil {
		r.progress(n)
	}
	if errors.Is(err, io.EOF) {
		r.parts = r.parts[1:]
		return n, r.Close()
	}
	if err != nil {
		r.failed, r.err = r.parts[0], err
	}
	return n, err
}

func (r *partsReader) Close() (err error) {
	if r.current != nil {
		err, r.current = r.current.Close(), nil
	}
	return err
}
