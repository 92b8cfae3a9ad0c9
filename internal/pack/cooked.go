package pack

import (
	"context"
	"errors"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/iostore"
	"github.com/lifeplay-revival/reprise/internal/names"
)

// maxContainers bounds the memory that tables of contents take. A pack is expected to have one.
const maxContainers = 16

// cookedFiles reads the .utoc, .ucas and .pak files of a pack.
// Damage inside them is noted for judge. Its methods return an error only if a file can't be read at all.
type cookedFiles struct {
	id         string // may be empty for a container that is inspected alone
	containers []*container
	owners     map[string]*container // of each .ucas and .pak, by its path
	strays     findings              // on the files that belong to no container
}

// A container is a .utoc with the .ucas and the .pak of the same name.
type container struct {
	file     File // the .utoc
	format   ContainerFormat
	toc      *iostore.TOC // nil if the .utoc can't be read
	packages []iostore.Package
	parts    []File // of the .ucas; empty unless all are there
	hasPak   bool
	scan     *iostore.Scan // nil until the parts are read
	found    findings
}

// readTOCs reads the tables of contents among files, and finds the other files of each container.
func readTOCs(ctx context.Context, id string, files []File) (*cookedFiles, error) {
	cooked := &cookedFiles{id: id, owners: map[string]*container{}}
	byName := map[string]File{}
	for _, f := range files {
		byName[names.Fold(f.Path)] = f
	}
	var plainSize int64
	for _, f := range files {
		if !f.hasExt(".utoc") {
			continue
		}
		if len(cooked.containers) == maxContainers {
			return nil, faultf(BadCookedFiles, "it has more .utoc files than the limit of %d", maxContainers)
		}
		c := &container{file: f}
		cooked.containers = append(cooked.containers, c)
		if err := c.readTOC(ctx, id); err != nil {
			return nil, err
		}
		if pak, ok := byName[names.Fold(stem(f.Path)+".pak")]; ok {
			c.hasPak = true
			cooked.owners[pak.Path] = c
		}
		if c.toc == nil {
			continue
		}
		plainSize += c.toc.PlainSize
		c.findParts(byName)
		for _, part := range c.parts {
			cooked.owners[part.Path] = c
		}
	}
	if plainSize > MaxSize {
		return nil, faultf(BadCookedFiles, "its cooked files inflate to %d MiB, over the limit of %d GiB", plainSize>>20, MaxSize>>30)
	}
	return cooked, nil
}

func stem(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

func (c *container) readTOC(ctx context.Context, id string) error {
	return readFile(ctx, c.file, nil, func(r io.Reader) error {
		toc, err := iostore.ReadTOC(r)
		if version, ok := errors.AsType[iostore.VersionError](err); ok {
			c.format.TOC = int(version)
			return nil
		}
		if err != nil {
			return c.found.addUnreadable(c.file, err)
		}
		c.toc, c.format.TOC, c.packages = toc, toc.Version, toc.Packages(id)
		return nil
	})
}

func (c *container) findParts(byName map[string]File) {
	for number, want := range c.toc.PartSizes {
		name := iostore.PartName(stem(c.file.Path), number)
		part, ok := byName[names.Fold(name)]
		switch {
		case !ok:
			c.found.damagef("%s is missing", path.Base(name))
			continue
		case part.Size == 0:
			c.found.damagef("%s is empty", part.name())
			continue
		case part.Size < want:
			c.found.damagef("%s is too short: it has %d bytes, and its .utoc needs %d", part.name(), part.Size, want)
			continue
		case part.Size > want:
			c.found.warnf("%s is too long: it has %d bytes, and its .utoc needs %d", part.name(), part.Size, want)
		}
		c.parts = append(c.parts, part)
	}
	if len(c.parts) < len(c.toc.PartSizes) {
		c.parts = nil
	}
}

// read reads any file of the pack into sink, and checks it on the way if it is a cooked one.
func (cooked *cookedFiles) read(ctx context.Context, f File, sink Sink) error {
	owner := cooked.owners[f.Path]
	switch {
	case owner != nil && f.hasExt(".ucas"):
		return owner.readParts(ctx, sink)
	case owner != nil:
		var err error
		owner.format.Pak, err = readPak(ctx, f, sink, &owner.found)
		return err
	case f.hasExt(".pak"):
		_, err := readPak(ctx, f, sink, &cooked.strays)
		return err
	case f.hasExt(".ucas") && !slices.ContainsFunc(cooked.containers, func(c *container) bool { return c.parts == nil }):
		// A container that lacks a part owns none of them, so its other parts would look like strays.
		cooked.strays.warnf("%s belongs to no .utoc", f.name())
	}
	return readFile(ctx, f, sink, nil)
}

// readParts reads the whole .ucas when its first file is met, because a chunk may run from one part into the next.
func (c *container) readParts(ctx context.Context, sink Sink) error {
	if c.scan != nil {
		return nil
	}
	c.scan = c.toc.NewScan()
	for number, part := range c.parts {
		if err := readFile(ctx, part, sink, func(r io.Reader) error { return c.scan.ReadPart(number, r) }); err != nil {
			return err
		}
	}
	c.format.Header = c.scan.HeaderVersion
	name := c.parts[0].name()
	switch {
	case c.scan.WrongChunks > 0:
		c.found.damagef("%s is damaged, or from another cook than its .utoc: the hash is wrong for %d of its chunks", name, c.scan.WrongChunks)
	case c.scan.UnreadableChunks > 0:
		c.found.damagef("%s can't be checked: %d of its chunks overlap, or use another compression than Oodle or Zlib", name, c.scan.UnreadableChunks)
	case c.toc.Encrypted:
		c.found.warnf("%s was not read, because it is encrypted", name)
	case c.scan.HeaderUsesOodle:
		c.found.warnf("the header of %s was not read, because it is compressed with Oodle", name)
	case c.scan.HeaderVersion == 0 && c.toc.HasHeaderVersion() && len(c.packages) > 0:
		c.found.damagef("%s has no container header, without which Unreal finds none of its packages", name)
	}
	return nil
}

// readPak returns the version of a .pak, or 0 if it has none.
func readPak(ctx context.Context, f File, sink Sink, found *findings) (int, error) {
	var pak iostore.Pak
	err := readFile(ctx, f, sink, func(r io.Reader) (err error) {
		pak, err = iostore.ReadPak(r)
		return found.addUnreadable(f, err)
	})
	if err == nil && pak.FilesLeft {
		// The index is at the end, so the files of a large .pak need a second pass.
		err = readFile(ctx, f, nil, func(r io.Reader) error { return found.addUnreadable(f, pak.CheckFiles(r)) })
	}
	return pak.Version, err
}
