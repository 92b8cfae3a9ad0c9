package source

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/uasset"
)

const maxPackagesPerZip = 2000

// A finding is a map, or an input that should have given one.
type finding struct {
	city string
	path string
	m    *Map
	err  error
	// unknownFormat marks a file that is neither a zip nor a package.
	unknownFormat bool
	// noMap marks a zip that holds no map, not even a damaged one.
	noMap bool
}

func failed(path string, err error) []finding {
	return []finding{{city: CityName(stem(filepath.Base(path))), path: path, err: err}}
}

// examine looks into one file, going by its content rather than its extension.
func (in *inputFile) examine(ctx context.Context, path string) []finding {
	file, err := loosePart(path)
	if err != nil {
		return failed(path, explain(path, err))
	}
	r, err := os.Open(path)
	if err != nil {
		return failed(path, explain(path, err))
	}
	defer r.Close()
	input := Map{Path: path, Bytes: file.size, Modified: file.modified}

	if !startsLikeZip(r) {
		found := examinePackage(input, file, func() *part { return looseSibling(path, ".uexp") })
		if !errors.Is(found.err, uasset.ErrNotPackage) {
			return []finding{found}
		}
	}
	parts, err := zipParts(r, file.size)
	if err != nil {
		found := failed(path, explain(path, diagnose(r, path, file.size)))
		found[0].unknownFormat = true
		return found
	}
	return in.examineArchive(ctx, input, r, parts)
}

// startsLikeZip saves opening each zip a second time, to try it as a package.
func startsLikeZip(r io.ReaderAt) bool {
	var start [2]byte
	_, err := r.ReadAt(start[:], 0)
	return err == nil && string(start[:]) == "PK"
}

func readHeader(p *part) (*uasset.Package, error) {
	r, err := p.open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return uasset.ReadHeader(r, p.size)
}

// examinePackage reads the header of a .uasset of input, and calls uexp to get the .uexp if the package has one.
func examinePackage(input Map, header *part, uexp func() *part) finding {
	asset := stem(header.base())
	found := finding{city: CityName(asset), path: input.Where()}
	fail := func(p *part, err error) finding {
		found.err = explainPart(input.Where(), p, err)
		return found
	}
	pkg, err := readHeader(header)
	if err != nil {
		return fail(header, err)
	}
	parts := []*part{header}
	if pkg.Split {
		if body := uexp(); body != nil {
			parts = append(parts, body)
		}
	}
	export, ok := pkg.Export(uasset.MapClass)
	if !ok {
		return fail(header, describePackage(pkg, parts))
	}
	if !header.hasUTF8Name() {
		found.city = CityName(export.Name)
	}
	if pkg.Split && len(parts) == 1 {
		return fail(header, hint.Wrap(fmt.Errorf("its other half, %s.uexp, is missing", asset), "put the two files side by side"))
	}
	m := input
	m.City, m.header = found.city, header.name
	for _, p := range parts {
		m.MapBytes += p.size
		if p.member != nil {
			m.CRCs = append(m.CRCs, p.member.CRC32)
		} else if p.modified.After(m.Modified) {
			m.Modified = p.modified
		}
	}
	if err := pkg.CheckMap(m.MapBytes); err != nil {
		return fail(parts[len(parts)-1], err)
	}
	if err := checkCityName(m.City); err != nil {
		return fail(header, hint.Wrap(fmt.Errorf("the city's name %q %w", m.City, err), "rename the .uasset and its .uexp"))
	}
	m.loose = parts
	if header.member == nil {
		m.Bytes = m.MapBytes
	}
	found.m = &m
	return found
}

func checkCityName(city string) error {
	if err := names.CheckFile(city); err != nil {
		return err
	}
	return names.CheckFile(city + ".geojson")
}

func examineZip(ctx context.Context, input Map, parts []*part) []finding {
	var headers []*part
	bodies := map[string]*part{}
	for _, p := range parts {
		switch {
		case isAppleSidecar(p.base()):
		case hasExt(p.name, ".uasset"):
			headers = append(headers, p)
		case hasExt(p.name, ".uexp"):
			bodies[names.Fold(stem(p.name))] = p
		}
	}
	if len(headers) > maxPackagesPerZip {
		tooMany := fmt.Errorf("%d packages are over the limit of %d in a zip", len(headers), maxPackagesPerZip)
		return failed(input.Where(), explain(input.Where(), hint.Wrap(tooMany, "unpack it and convert the folder")))
	}

	var maps, broken, notPackages []finding
	var others []string
	for _, header := range headers {
		if ctx.Err() != nil {
			return nil
		}
		found := examinePackage(input, header, func() *part { return bodies[names.Fold(stem(header.name))] })
		var other notMap
		switch {
		case found.m != nil:
			// The zip is closed after the search, so Open finds the members again by their positions in it.
			for _, p := range found.m.loose {
				found.m.members = append(found.m.members, slices.Index(parts, p))
			}
			found.m.loose = nil
			maps = append(maps, found)
		case errors.As(found.err, &other):
			others = append(others, fmt.Sprintf("%s is %s", header.name, string(other)))
		case errors.Is(found.err, uasset.ErrNotPackage):
			notPackages = append(notPackages, found)
		default:
			broken = append(broken, found)
		}
	}
	if len(maps) == 0 {
		broken = append(broken, notPackages...)
	}
	// A damaged package with the same name as a map in this zip is that city's mesh, which isn't needed.
	taken := map[string]bool{}
	for _, found := range maps {
		taken[names.Fold(found.city)] = true
		taken[names.Fold(CityName(stem(path.Base(found.m.header))))] = true
	}
	for _, found := range broken {
		if !taken[names.Fold(found.city)] {
			taken[names.Fold(found.city)] = true
			maps = append(maps, found)
		}
	}
	if len(maps) == 0 {
		maps = failed(input.Where(), noMapError(input.Where(), parts, others))
		maps[0].noMap = true
	}
	return maps
}

// noMapError says what a zip holds in place of a map.
func noMapError(path string, parts []*part, contents []string) error {
	present := map[string]bool{}
	for _, p := range parts {
		present[names.Fold(p.name)] = true
	}
	for _, p := range parts {
		switch {
		case describeName(p.name) != "":
			contents = append(contents, fmt.Sprintf("%s is %s", p.name, string(describeName(p.name))))
		case hasExt(p.name, ".zip"):
			contents = append(contents, p.name+" is another zip, to be unpacked first")
		case isOtherArchive(p.name):
			contents = append(contents, p.name+" is a RAR or 7z archive, to be unpacked first")
		case hasExt(p.name, ".uexp") && !present[names.Fold(stem(p.name)+".uasset")]:
			contents = append(contents, stem(p.name)+".uasset is missing")
		}
	}
	if len(contents) == 0 {
		contents = []string{fmt.Sprintf("none of its %d members is a .uasset", len(parts))}
	}
	const shown = 3
	if len(contents) > shown {
		contents = append(contents[:shown], "and more")
	}
	return explain(path, hint.Wrap(errors.New("the zip holds no city map: "+strings.Join(contents, ", ")), giveAMap))
}

// isAppleSidecar reports whether name is the metadata that macOS writes beside a file.
func isAppleSidecar(name string) bool { return strings.HasPrefix(name, "._") }

func isOtherArchive(name string) bool { return hasExt(name, ".7z") || hasExt(name, ".rar") }
