package cook

import (
	"context"
	"fmt"

	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/pack/cooked"
)

// Facts is ReadFacts.
func Facts(ctx context.Context, zipPath, _ string) (cooked.Facts, error) {
	return ReadFacts(ctx, zipPath)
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
