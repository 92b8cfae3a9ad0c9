package source

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/uasset"
)

// A Map is a city's map within an input, as Find found it.
type Map struct {
	City     string
	Path     string    // the file on disk: the zip, the zip around it, or the loose .uasset
	Bytes    int64     // of the city's own zip, or of the loose files
	MapBytes int64     // of the .uasset and the .uexp
	Modified time.Time // of a loose pair, the later
	CRCs     []uint32  // of the map's members; none for loose files

	header  string // the .uasset's name
	members []int  // their positions in the zip's directory
	loose   []*part
	inner   *innerZip // nil unless the city's zip is in another
}

var cityEnding = regexp.MustCompile(`(?i)(.)_(fixed|default)$`)

// CityName returns the city that a .uasset's stem names.
func CityName(assetStem string) string { return cityEnding.ReplaceAllString(assetStem, "$1") }

func (m *Map) isZipped() bool { return m.members != nil }

// Name returns the file name that a conversion cites as its source.
func (m *Map) Name() string {
	if m.Nested() {
		return m.inner.base
	}
	return filepath.Base(m.Path)
}

// Nested reports whether the city's zip is stored inside the zip at Path.
func (m *Map) Nested() bool { return m.inner != nil }

// Where names the source in a message.
func (m *Map) Where() string {
	if m.Nested() {
		return m.Path + "/" + m.inner.name
	}
	return m.Path
}

// label tells apart even two maps of one zip.
func (m *Map) label() string {
	if m.isZipped() {
		return fmt.Sprintf("%s (%s)", m.Where(), m.header)
	}
	return m.Path
}

// An Open map is ready to be read. Hash and Decode may run at the same time.
type Open struct {
	*Map
	Package *uasset.Package

	zip    *os.File
	nested *part // the city's zip, if it is a member of that one
	parts  []*part
	stamp  string // of the files, when they were opened
}

// Open opens the map's files again, and reads its header.
func (m *Map) Open() (*Open, error) {
	o := &Open{Map: m, parts: m.loose, stamp: m.stampFiles()}
	if m.isZipped() {
		if err := o.openZip(); err != nil {
			o.Close()
			return nil, explain(m.Where(), err)
		}
	}
	var err error
	o.Package, err = readHeader(o.parts[0])
	if err != nil {
		o.Close()
		return nil, o.explain(o.parts[0], err)
	}
	return o, nil
}

func (o *Open) openZip() (err error) {
	o.zip, err = os.Open(o.Path)
	if err != nil {
		return err
	}
	var content io.ReaderAt = o.zip
	if in := o.inner; in != nil {
		outer, err := zipParts(o.zip, in.outerBytes)
		if err != nil || in.place >= len(outer) || outer[in.place].member.CRC32 != in.crc {
			return errChanged
		}
		o.nested = outer[in.place]
		content, err = o.nested.inPlace(o.zip)
		if err != nil {
			return err
		}
	}
	all, err := zipParts(content, o.Bytes)
	for i, place := range o.members {
		if err != nil || place >= len(all) || all[place].member.CRC32 != o.CRCs[i] {
			return errChanged
		}
		o.parts = append(o.parts, all[place])
	}
	return nil
}

var errChanged = hint.New("it changed during the run", "run again")

// CheckUnchanged fails if the size or the time of the source's files has changed since Open.
func (o *Open) CheckUnchanged() error {
	if o.stampFiles() != o.stamp {
		return explain(o.Path, errChanged)
	}
	return nil
}

func (m *Map) stampFiles() string {
	paths := []string{m.Path}
	if !m.isZipped() {
		paths = nil
		for _, p := range m.loose {
			paths = append(paths, p.name)
		}
	}
	var stamp []byte
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			stamp = fmt.Appendln(stamp, info.Size(), info.ModTime().UnixNano())
		}
	}
	return string(stamp)
}

// Close releases the map's files.
func (o *Open) Close() {
	if o.zip != nil {
		_ = o.zip.Close()
	}
}

func (o *Open) explain(p *part, err error) error { return explainPart(o.Where(), p, err) }

func explainPart(input string, p *part, err error) error {
	if p.member == nil {
		return explain(p.name, err)
	}
	return explain(input+": "+p.name, err)
}

// CopyTo writes the source to w: the city's zip, or the loose .uasset and then its .uexp.
func (o *Open) CopyTo(ctx context.Context, w io.Writer) error {
	switch {
	case o.Nested():
		return copyParts(ctx, w, o.nested) // which checks the outer zip's CRC
	case o.isZipped():
		_, err := safefile.Copy(ctx, w, io.NewSectionReader(o.zip, 0, o.Bytes))
		return err
	}
	return copyParts(ctx, w, o.parts...)
}

// Hash returns the SHA-256 of what CopyTo writes.
func (o *Open) Hash(ctx context.Context) (string, error) {
	h := safefile.NewDigest()
	if err := o.CopyTo(ctx, h); err != nil {
		return "", explain(o.Where(), err)
	}
	return h.Sum(), nil
}
