package pose

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/jsonfile"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

const (
	recordFormat  = 1
	journalFormat = 2
	maxRecordSize = 16 << 20
)

// A record is a file of ours that later versions must be able to read.
type record interface {
	journal | receipt | origin
}

func readRecord[R record](path string, newest int) (*R, error) {
	data, err := safefile.ReadSmall(path, maxRecordSize)
	if err != nil {
		return nil, err
	}
	r, err := jsonfile.Decode[R](data, newest)
	switch {
	case errors.Is(err, jsonfile.ErrNewer):
		return nil, fmt.Errorf("%s: %w", path, err)
	case err != nil:
		return nil, damagedRecord(path)
	}
	return &r, nil
}

func damagedRecord(path string) error {
	return hint.Wrap(fmt.Errorf("%s is damaged", path), "move it elsewhere, then install the city again")
}

func createRecord[R record](d disk, path string, r *R) error {
	return d.create(path, func(w io.Writer) error {
		enc := json.NewEncoder(w)
		enc.SetIndent("", "  ")
		return enc.Encode(r)
	})
}

// storeRecord writes a record of the game's state folder, whole or not at all.
func storeRecord[R record](g *Game, path string, r *R) error {
	draft := safefile.DraftName(g.statePath())
	if err := createRecord(g.disk, draft, r); err != nil {
		return err
	}
	return g.disk.replace(draft, path)
}
