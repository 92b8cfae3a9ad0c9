package lists

import (
	"bytes"
	"encoding/csv"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/textfile"
)

// An Upload is a pack that lacks a link.
type Upload struct {
	City, Zip string
	Size      int64
	SHA256    string
}

var (
	uploadColumns = []string{"ville", "lien", "zip", "octets", "sha256"}
	sha256Hex     = regexp.MustCompile(`\b[0-9a-f]{64}\b`)
)

// EncodeUploads returns a list of links for people to fill in: a row for each pack, with its lien empty.
func EncodeUploads(uploads []Upload) []byte {
	rows := [][]string{uploadColumns}
	for _, u := range uploads {
		rows = append(rows, []string{u.City, "", u.Zip, strconv.FormatInt(u.Size, 10), u.SHA256})
	}
	return EncodeCSV(rows)
}

// IsBlankUploads reports whether data is as EncodeUploads writes it, so that nothing typed is lost with it.
func IsBlankUploads(data []byte) bool {
	r := csv.NewReader(bytes.NewReader(bytes.TrimPrefix(data, []byte(byteOrderMark))))
	r.Comma, r.FieldsPerRecord = ';', len(uploadColumns)
	rows, err := r.ReadAll()
	if err != nil || len(rows) == 0 {
		return false
	}
	var uploads []Upload
	for _, row := range rows[1:] {
		size, _ := strconv.ParseInt(row[3], 10, 64) // A size that doesn't parse fails the comparison below.
		if _, err := pack.ParseName(row[2]); err != nil || linkLike.MatchString(row[0]) {
			return false
		}
		uploads = append(uploads, Upload{row[0], row[2], size, sha256Hex.FindString(row[4])})
	}
	return bytes.Equal(data, EncodeUploads(uploads))
}

// HasUploads reports whether a list, however it was edited, still has the hash of each of uploads.
func HasUploads(data []byte, uploads []Upload) bool {
	listed := map[string]bool{}
	for _, sum := range sha256Hex.FindAllString(textfile.Decode(data), -1) {
		listed[sum] = true
	}
	return !slices.ContainsFunc(uploads, func(u Upload) bool { return !listed[u.SHA256] })
}

// uploadOf returns the pack that a row of links names in the columns of EncodeUploads, if any.
func (l *list) uploadOf(p pair) (zip, sum string) {
	zip, sum = p.column("zip"), strings.ToLower(p.column("sha256"))
	// An Excel that expects commas shows each row as one cell, and the link gets typed beside it.
	unsplit := strings.Contains(p.name, ";") && sha256Hex.MatchString(p.name)
	misplaced := len(p.values) == 0 && p.column("octets") != ""
	if (unsplit || misplaced) && slices.ContainsFunc(p.cells, linkLike.MatchString) {
		l.problem(p.line, "the lien is not in its column; put it between the two semicolons after the ville "+
			"(if Excel shows the row as one cell, split it with Data > Text to Columns)")
	}
	// In a list that someone made themselves, this column may hold the city's legacy zip instead.
	if _, err := pack.ParseName(zip); err != nil {
		zip = ""
	}
	return zip, sum
}
