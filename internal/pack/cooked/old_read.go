package cooked

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/iostore"
	"github.com/lifeplay-revival/reprise/internal/names"
)

// maxContainers bounds the names held in memory. A pack is expected to have one.
const maxContainers = 16

// Read reads the cooked files of the pack id, which may be empty. It reads each to its end, once
// (twice for a .pak over 4 MiB), so the caller need not read them for their CRC. What is wrong inside
// a file is among the Facts. An error is a failure to get its bytes, or the end of ctx.
func Read(ctx context.Context, id string, files []File) (Facts, error) {
	r := newReader(id, files)
	facts := Facts{Format: Format}
	for _, ext := range []string{".utoc", ".pak"} {
		for _, f := range files {
			if !strings.EqualFold(path.Ext(f.Name), ext) || !r.has(f.Name) {
				continue
			}
			c := Container{File: path.Base(f.Name)}
			if len(facts.Containers) >= maxContainers {
				c.Unread = []string{fmt.Sprintf("%s: over the limit of %d containers", c.File, maxContainers)}
			} else if err := r.container(ctx, &c, stem(f.Name)); err != nil {
				return Facts{}, err
			}
			facts.Containers = append(facts.Containers, c)
		}
	}
	for _, f := range files {
		if _, err := r.read(ctx, &Container{}, f.Name, func(io.Reader) error { return nil }); err != nil {
			return Facts{}, err
		}
	}
	return facts, nil
}

// A reader hands out each file once.
type reader struct {
	id   string
	left map[string]File // by folded name
}

func newReader(id string, files []File) reader {
	r := reader{id, map[string]File{}}
	for _, f := range files {
		r.left[names.Fold(f.Name)] = f
	}
	return r
}

func (r reader) has(name string) bool {
	_, ok := r.left[names.Fold(name)]
	return ok
}

// read streams the named file, if it is left, and notes in c what parse finds wrong with it.
func (r reader) read(ctx context.Context, c *Container, name string, parse func(io.Reader) error) (size int64, err error) {
	f, ok := r.left[names.Fold(name)]
	if !ok {
		return 0, nil
	}
	delete(r.left, names.Fold(name))
	return c.read(ctx, f, parse)
}

func (c *Container) read(ctx context.Context, f File, parse func(io.Reader) error) (size int64, err error) {
	size, err = f.stream(ctx, parse)
	name := path.Base(f.Name)
	switch {
	case errors.As(err, new(iostore.UnsupportedError)), errors.As(err, new(iostore.VersionError)):
		c.Unread = append(c.Unread, fmt.Sprintf("%s: %v", name, err))
	case errors.As(err, new(iostore.DamageError)):
		c.Damage = append(c.Damage, fmt.Sprintf("%s is damaged: %v", name, err))
	case errors.As(err, new(*fs.PathError)), err != nil && ctx.Err() != nil:
		return 0, cmp.Or(ctx.Err(), err)
	case err != nil:
		return 0, fmt.Errorf("%s is damaged (%w)", name, err)
	}
	return size, nil
}

func (r reader) container(ctx context.Context, c *Container, stem string) error {
	toc, err := r.toc(ctx, c, stem)
	if err != nil {
		return err
	}
	if toc != nil {
		c.addPackages(toc.Packages(r.id))
		if err := r.data(ctx, c, stem, toc, toc.NewScan()); err != nil {
			return err
		}
	}
	return r.pak(ctx, c, stem+".pak")
}

// toc returns nil for a .utoc that is absent, unsupported or damaged.
func (r reader) toc(ctx context.Context, c *Container, stem string) (toc *iostore.TOC, err error) {
	_, err = r.read(ctx, c, stem+".utoc", func(in io.Reader) (err error) {
		toc, err = iostore.ReadTOC(in)
		return err
	})
	if toc != nil {
		c.TOCVersion, c.Encrypted = toc.Version, toc.Encrypted
	}
	return toc, err
}

func (c *Container) addPackages(packages []iostore.Package) {
	for _, p := range packages {
		switch {
		case p.Name != "":
			c.Packages = append(c.Packages, p.Name)
		case p.File != "":
			c.OtherFiles = append(c.OtherFiles, p.File)
		default:
			c.Unlisted = append(c.Unlisted, p.ID)
		}
	}
	slices.Sort(c.Packages)
}

func (r reader) data(ctx context.Context, c *Container, stem string, toc *iostore.TOC, scan *iostore.Scan) error {
	for part, want := range toc.PartSizes {
		name := iostore.PartName(stem, part)
		if !r.has(name) {
			c.Damage = append(c.Damage, path.Base(name)+" is missing")
			continue
		}
		size, err := r.read(ctx, c, name, func(in io.Reader) error { return scan.ReadPart(part, in) })
		switch {
		case err != nil:
			return err
		case size < want:
			c.Damage = append(c.Damage, fmt.Sprintf("%s is too short: it has %d bytes, and its .utoc needs %d", path.Base(name), size, want))
		case size > want:
			c.Doubts = append(c.Doubts, fmt.Sprintf("%s is too long: it has %d bytes, and its .utoc needs %d", path.Base(name), size, want))
		}
	}
	if scan.WrongChunks > 0 {
		c.Damage = append(c.Damage, fmt.Sprintf("%s is damaged, or from another cook than its .utoc: the hash is wrong for %d of its chunks",
			path.Base(iostore.PartName(stem, 0)), scan.WrongChunks))
	}
	c.HeaderVersion = scan.HeaderVersion
	if scan.Total > 0 {
		c.CheckedShare = float64(scan.Checked) / float64(scan.Total)
	}
	return nil
}

func (r reader) pak(ctx context.Context, c *Container, name string) error {
	f := r.left[names.Fold(name)]
	var pak iostore.Pak
	_, err := r.read(ctx, c, name, func(in io.Reader) (err error) {
		pak, err = iostore.ReadPak(in)
		return err
	})
	c.PakVersion = pak.Version
	if err == nil && pak.FilesLeft {
		_, err = c.read(ctx, f, pak.CheckFiles)
	}
	return err
}
