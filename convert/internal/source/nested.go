package source

import (
	"archive/zip"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
)

// An innerZip is a city's zip stored in another, as Mega's "download as zip" gives them.
type innerZip struct {
	name, base string
	place      int // in the outer zip's directory
	crc        uint32
	outerBytes int64
}

const unpackOuter = "unpack the outer zip and convert the folder"

// examineInnerZips looks into the zips that a zip holds, but no deeper.
func examineInnerZips(ctx context.Context, outer Map, file io.ReaderAt, parts []*part) (findings []finding) {
	count, left := 0, outer.Bytes
	for place, p := range parts {
		if !hasExt(p.name, ".zip") || isAppleSidecar(p.base()) || ctx.Err() != nil {
			continue
		}
		count++
		left -= int64(min(p.member.CompressedSize64, 1<<60))
		// Members that overlap would have the same bytes read over and over.
		if count > maxPackagesPerZip || left < 0 {
			tooMany := fmt.Errorf("its zips overlap, or are over the limit of %d", maxPackagesPerZip)
			return failed(outer.Path, explain(outer.Path, hint.Wrap(tooMany, unpackOuter)))
		}
		input := outer
		input.Bytes, input.inner = p.size, &innerZip{p.name, p.base(), place, p.member.CRC32, outer.Bytes}
		findings = append(findings, examineInnerZip(ctx, input, file, p)...)
	}
	return findings
}

func examineInnerZip(ctx context.Context, input Map, file io.ReaderAt, p *part) []finding {
	content, err := p.inPlace(file)
	if err != nil {
		return failed(input.Where(), explain(input.Where(), err))
	}
	parts, err := zipParts(content, p.size)
	if err != nil {
		return failed(input.Where(), explain(input.Where(), diagnose(content, p.name, p.size)))
	}
	return examineZip(ctx, input, parts)
}

// inPlace returns a stored member's bytes where they lie in file, its zip.
func (p *part) inPlace(file io.ReaderAt) (*io.SectionReader, error) {
	switch {
	case p.encrypted():
		return nil, errEncrypted
	case p.member.Method != zip.Store:
		return nil, hint.New("it is a zip compressed inside another, and can't be read in place", unpackOuter)
	case p.member.CompressedSize64 != p.member.UncompressedSize64:
		return nil, zip.ErrFormat
	}
	offset, err := p.member.DataOffset()
	return io.NewSectionReader(file, offset, p.size), err
}

// examineArchive returns the cities of a zip and of the zips in it.
func (in *inputFile) examineArchive(ctx context.Context, input Map, file io.ReaderAt, parts []*part) []finding {
	own, inner := examineZip(ctx, input, parts), examineInnerZips(ctx, input, file, parts)
	if len(inner) == 0 {
		return own
	}
	for _, p := range parts {
		if isOtherArchive(p.name) {
			in.skip(explain(input.Path+"/"+p.name, errOtherArchive))
		}
	}
	own = slices.DeleteFunc(own, func(found finding) bool { return found.noMap })
	if len(own) == 0 {
		return inner
	}
	// The outer zip has a map of its own, so an inner zip without one is only an extra file.
	for _, found := range inner {
		if found.m == nil {
			in.skip(found.err)
		} else {
			own = append(own, found)
		}
	}
	return own
}
