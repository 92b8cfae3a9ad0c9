package source

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/textfile"
	"github.com/lifeplay-revival/reprise/uasset"
)

const (
	giveAMap      = "give a city's zip, or the .uasset of its map"
	downloadAgain = "download it again"
)

var errOtherArchive = hint.New("it is a RAR or 7z archive", "unpack it and convert the folder")

// A notMap says what a sound file is instead of a map.
type notMap string

func (n notMap) Error() string { return "it is " + string(n) + ", not a city map" }

// explain puts the file's name before err, and a next step after it if it has none.
func explain(name string, err error) error {
	var pathErr *fs.PathError
	switch {
	case hint.Has(err):
	case errors.As(err, new(notMap)):
		err = hint.Wrap(err, giveAMap)
	case errors.Is(err, uasset.ErrUntagged):
		err = hint.Wrap(err, "use the editor's asset, or cook it with bUseUnversionedPropertySerialization=False")
	case errors.As(err, &pathErr):
		err = hint.Wrap(pathErr.Err, "check the path, and that you may read it")
	default:
		err = hint.Wrap(err, "if the file is damaged, "+downloadAgain)
	}
	return fmt.Errorf("%s: %w", name, err)
}

// describePackage says what a package without a map is.
func describePackage(p *uasset.Package, parts []*part) notMap {
	if _, ok := p.Export("StaticMesh"); ok {
		return "a mesh (StaticMesh)"
	}
	if _, ok := p.Export("ObjectRedirector"); ok {
		r := &partsReader{parts: parts}
		defer r.Close()
		if target, err := p.RedirectTarget(r); err == nil {
			return notMap(fmt.Sprintf("a redirector to %.300s", target))
		}
		return "a redirector"
	}
	var classes []string
	for _, e := range p.Exports {
		if e.Class != "" && len(classes) < 4 && !slices.Contains(classes, e.Class) {
			classes = append(classes, e.Class)
		}
	}
	if len(classes) == 0 {
		return "an Unreal package without a StreetMap"
	}
	return notMap(fmt.Sprintf("an Unreal package of %.300s", strings.Join(classes, ", ")))
}

// describeName says what a file is from its extension, or returns "".
func describeName(name string) notMap {
	switch {
	case hasExt(name, ".pak"), hasExt(name, ".ucas"), hasExt(name, ".utoc"):
		return pakArchive
	case hasExt(name, ".osm"), hasExt(name, ".pbf"):
		return osmExport
	}
	return ""
}

const (
	pakArchive notMap = "a .pak archive of cooked game files"
	osmExport  notMap = "an .osm export of OpenStreetMap, which Unreal has yet to import"
)

// diagnose says what a file is that opens neither as a zip nor as a package.
func diagnose(f io.ReaderAt, name string, size int64) error {
	head, tail := make([]byte, min(size, 1024)), make([]byte, min(size, 256))
	_, headErr := f.ReadAt(head, 0)
	_, tailErr := f.ReadAt(tail, size-int64(len(tail)))
	if err := errors.Join(headErr, tailErr); err != nil {
		return err
	}
	text := strings.ToLower(textfile.Decode(head))
	switch {
	case size == 0:
		return hint.New("it is empty, like an unfinished download", downloadAgain)
	case bytes.HasPrefix(head, []byte("PK")):
		return hint.New("it is an unfinished download: the zip stops before its directory, or that is damaged", downloadAgain)
	case strings.Contains(text, "<html"), strings.Contains(text, "<!doctype html"):
		return hint.New("it is a web page saved under this name", "download the zip itself in a browser")
	case strings.Contains(text, "<osm"):
		return osmExport
	case bytes.Contains(tail, []byte("\xe1\x12\x6f\x5a")):
		return pakArchive
	case describeName(name) != "":
		return describeName(name)
	case bytes.HasPrefix(head, []byte("Rar!")), bytes.HasPrefix(head, []byte("7z\xbc\xaf")):
		return errOtherArchive
	case len(bytes.Trim(head, "\x00")) == 0:
		return hint.New("it starts with zeros, like an unfinished download", downloadAgain)
	}
	return hint.New("it is neither a zip nor an Unreal package", giveAMap)
}
