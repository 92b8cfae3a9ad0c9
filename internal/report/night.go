package report

import (
	"bytes"
	"slices"

	"github.com/lifeplay-revival/reprise/internal/jsonfile"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

const (
	nightName   = "night.json"
	nightFormat = 2
	// maxTableHashes is how many earlier tables are still known as reprise's own.
	maxTableHashes = 20
)

// A night is the content of night.json.
type night struct {
	tableHashes
	Cities []row `json:"cities"`
}

// tableHashes is the part of night.json that is read back. Only a table with one of these hashes is ever replaced.
type tableHashes struct {
	Format int      `json:"format"`
	Tables []string `json:"table_sha256"`
}

// writeNight writes night.json if it has changed, and returns the hashes of the tables that reprise wrote.
func writeNight(path string, rows []row, tableHash string) ([]string, error) {
	// If the file is lost or damaged, the tables that are there only count as someone else's.
	old, _ := safefile.ReadSmall(path, maxFileBytes)
	known, _ := jsonfile.Decode[tableHashes](old, nightFormat)
	hashes := known.Tables
	if !slices.Contains(hashes, tableHash) {
		hashes = append(hashes[max(len(hashes)-maxTableHashes, 0):], tableHash)
	}
	data, err := jsonfile.Encode(night{tableHashes{nightFormat, hashes}, rows})
	if err != nil || bytes.Equal(data, old) {
		return hashes, err
	}
	return hashes, safefile.Write(path, data)
}
