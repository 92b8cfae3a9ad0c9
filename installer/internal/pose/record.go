package pose

import (
	"encoding/json"
	"fmt"
	"io"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

const (
	recordFormat  = 1
	journalFormat = 2
	maxRecordSize = 16 << 20
)

// A record is a file of ours that later versions must be able to read.
type record interface {
	*journal | *receipt | *origin
}

func readRecord[R record](path string, into R, newest int) error {
	data, err := safefile.ReadSmall(path, maxRecordSize)
	if err != nil {
		return err
	}
	var header struct{ Format int }
	if json.Unmarshal(data, &header) == nil && header.Format > newest {
		return hint.Wrap(fmt.Errorf("%s has format %d and this program reads format %d", path, header.Format, newest),
			"use the newer citymaps that wrote it")
	}
	if json.Unmarshal(data, into) != nil || header.Format < 1 {
		return damagedRecord(path)
	}
	return nil
}

func damagedRecord(path string) error {
	return hint.Wrap(fmt.Errorf("%s is damaged", path), "move it elsewhere, then install the city again")
}

func createRecord[R record](d disk, path string, r R) error {
	return d.create(path, func(w io.Writer) error {
		enc := json.NewEncoder(w)
		enc.SetIndent("", "  ")
		return enc.Encode(r)
	})
}

// storeRecord writes a record of the game's state folder, whole or not at all.
func storeRecord[R record](g *Game, path string, r R) error {
	draft := safefile.DraftName(g.statePath())
	if err := createRecord(g.disk, draft, r); err != nil {
		return err
	}
	return g.disk.replace(draft, path)
}
