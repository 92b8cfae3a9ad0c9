package safefile

import (
	"fmt"

	"github.com/dustin/go-humanize"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
)

// NeedSpace refuses work that would fill the volume of dir, which need not exist yet.
// It returns nil if the free space is unknown.
func NeedSpace(dir string, need int64) error {
	if free, err := freeSpace(NearestExisting(dir)); err == nil && free < need {
		return hint.Wrap(fmt.Errorf("disk full: %s is needed in %s, which has %s free", humanize.Bytes(uint64(need)), dir, humanize.Bytes(uint64(free))),
			"free some space and try again")
	}
	return nil
}
