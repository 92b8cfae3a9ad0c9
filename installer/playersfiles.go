package installer

import (
	"context"
	"fmt"
	"io"

	"github.com/lifeplay-revival/reprise/installer/internal/fetch"
	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/cause"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// BrowserFolder returns the folder in which the player's browser saves its downloads.
func BrowserFolder() string { return fetch.BrowserFolder() }

// A FoundFile is a file that [FindZips] has noticed.
type FoundFile struct {
	Path     string
	Modified int64 // in nanoseconds since 1970; 0 with a Problem
	// Problem tells of a near miss, such as a file with the right name that is cut short.
	// Without one, the file has the zip's size, and is worth giving as [GetOptions].File.
	Problem string
}

// FindZips reads dir once, and returns for each of the cities the files that may be its zip.
func FindZips(dir string, cities []City) [][]FoundFile {
	listing, found := fetch.List(dir), make([][]FoundFile, len(cities))
	for i, c := range cities {
		for _, f := range listing.Find(request(c.listed.Entry, GetOptions{})) {
			found[i] = append(found[i], FoundFile(f))
		}
	}
	return found
}

// An OtherZipError says that the player's file is a published pack, but not the one that was wanted.
type OtherZipError struct {
	Is, Wanted string // each a title and a version
}

func (e *OtherZipError) Error() string {
	return fmt.Sprintf("that file is the map of %s, and not of %s", e.Is, e.Wanted)
}

// importFile copies the player's file if it is the entry's zip. If it is another pack's, the error says whose.
func (in *Installer) importFile(ctx context.Context, e catalog.Entry, opts GetOptions) (string, error) {
	digest := safefile.NewDigest()
	file := io.TeeReader(opts.File, digest)
	path, err := in.store.Import(ctx, request(e, opts), file)
	if cause.Of(err) != cause.WrongFile {
		return path, err
	}
	// Import stops one byte past the wanted size. No pack that is listed is longer than this reads.
	v := in.view.Load()
	if _, readErr := safefile.Copy(ctx, io.Discard, io.LimitReader(file, v.largestZip)); readErr != nil {
		return "", err
	}
	other, isListed := v.byHash[digest.Sum()]
	if !isListed {
		return "", err
	}
	name := func(e catalog.Entry) string { return catalog.Title(e.City) + " " + e.Version }
	return "", cause.Tag(cause.WrongFile, hint.Wrap(&OtherZipError{name(other.Entry), name(e)}, "choose "+e.Zip))
}
