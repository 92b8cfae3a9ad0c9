package cook

import (
	"context"
	"fmt"

	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/pack/cooked"
)

// A Cache keeps the facts of packs' cooked files, by the SHA-256 of their zips. It must be safe for concurrent use.
type Cache interface {
	Cooked(sha256 string) (cooked.Facts, bool)
	SetCooked(sha256 string, facts cooked.Facts)
}

type cacheKey struct{}

// WithCache returns a context in which a pack's cooked files are read only if cache lacks them.
// It is how the commands share theirs with package recipe, whose options are public.
func WithCache(ctx context.Context, cache Cache) context.Context {
	return context.WithValue(ctx, cacheKey{}, cache)
}

// Facts is ReadFacts for a zip whose hash is known, through the cache of ctx if it has one.
func Facts(ctx context.Context, zipPath, sha256 string) (cooked.Facts, error) {
	if cache, ok := ctx.Value(cacheKey{}).(Cache); ok {
		if facts, known := cache.Cooked(sha256); known {
			return facts, nil
		}
	}
	facts, err := ReadFacts(ctx, zipPath)
	if err == nil {
		KeepFacts(ctx, sha256, facts)
	}
	return facts, err
}

// KeepFacts gives the cache of ctx, if it has one, the facts of a pack that the caller has written.
func KeepFacts(ctx context.Context, sha256 string, facts cooked.Facts) {
	if cache, ok := ctx.Value(cacheKey{}).(Cache); ok {
		cache.SetCooked(sha256, facts)
	}
}

// ReadFacts reads the cooked files of a pack, whatever Unreal it is for.
func ReadFacts(ctx context.Context, zipPath string) (cooked.Facts, error) {
	archive, err := pack.Open(zipPath, "")
	if err != nil {
		return cooked.Facts{}, err
	}
	defer archive.Close()
	facts, err := cooked.Read(ctx, archive.ID, cooked.InArchive(archive))
	if err != nil {
		return facts, fmt.Errorf("%s: %w", zipPath, err)
	}
	return facts, nil
}
