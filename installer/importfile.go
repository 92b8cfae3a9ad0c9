package installer

import (
	"context"
	"fmt"
	"io"

	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/cause"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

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
	// Import stops one byte past the wanted size, so the rest of the file must be hashed here.
	// A file that is longer than every listed pack can't be one, and is not read to its end.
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
