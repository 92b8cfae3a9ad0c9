package odbl

import (
	"errors"
	"fmt"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/textfile"
)

// Counts are the features of a map, by kind.
type Counts struct {
	Roads     int `json:"routes"`
	Buildings int `json:"batiments"`
	Parks     int `json:"parcs"`
	Waters    int `json:"eaux"`
}

const countsLayout = "routes=%d batiments=%d parcs=%d eaux=%d"

// String spells the counts as the TOTAUX and GEOJSON lines do.
func (c Counts) String() string {
	return fmt.Sprintf(countsLayout, c.Roads, c.Buildings, c.Parks, c.Waters)
}

// A Source is the file that a map was converted from. What is unknown stays empty.
type Source struct {
	File          string `json:"file"` // a name, never a path
	SHA256        string `json:"sha256"`
	Collection    string `json:"collection,omitempty"`
	CollectionURL string `json:"collection_url,omitempty"`
	Date          string `json:"date,omitempty"` // the day that the file joined the collection
}

// String spells the source as the SOURCE line does, without the parts that are unknown.
func (s Source) String() string {
	text := s.File
	if s.Collection != "" {
		text += ", " + s.Collection
	}
	if s.Date != "" {
		text += " (" + s.Date + ")"
	}
	if s.SHA256 != "" {
		text += ", SHA-256 " + s.SHA256
	}
	return text
}

// A Footer is what the last lines of an ODbL.txt say.
type Footer struct {
	Totals Counts
	Source string // as Source.String gave it; empty without a SOURCE line
}

// ReadFooter reads the last TOTAUX and SOURCE lines of an ODbL.txt.
func ReadFooter(notice []byte) (Footer, error) {
	var footer Footer
	totals := ""
	for line := range strings.Lines(textfile.Decode(notice)) {
		line = strings.TrimSpace(line)
		if rest, ok := strings.CutPrefix(line, "TOTAUX "); ok {
			totals = rest
		} else if rest, ok := strings.CutPrefix(line, "SOURCE "); ok {
			footer.Source = unescape(rest)
		}
	}
	c := &footer.Totals
	if _, err := fmt.Sscanf(totals, countsLayout, &c.Roads, &c.Buildings, &c.Parks, &c.Waters); err != nil {
		return footer, errors.New("it has no line TOTAUX routes=N batiments=N parcs=N eaux=N")
	}
	return footer, nil
}
