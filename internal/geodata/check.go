package geodata

import (
	"errors"
	"fmt"
	"io"

	"github.com/lifeplay-revival/reprise/internal/geodata/normalize"
	"github.com/lifeplay-revival/reprise/odbl"
	"github.com/lifeplay-revival/reprise/uasset"
)

// Checked is what Check finds in a sound file.
type Checked struct {
	odbl.Counts
	// Warnings counts the outlines that cross or touch themselves; FirstWarnings describes a few.
	Warnings      int
	FirstWarnings []string
}

// Check reads a GeoJSON that an Encoder wrote, checks each shape, and counts the features.
func Check(src io.Reader) (c Checked, err error) {
	r, err := NewReader(src)
	if err != nil {
		return c, err
	}
	var outline outline
	err = r.Each(func(f *Feature) error {
		count := countOf(&c.Counts, f.Kind)
		*count++
		switch {
		case f.Kind == uasset.Road || len(f.Shape) == 0:
		case len(f.Shape) == 4 && f.Shape[2] == f.Shape[0]: // The Encoder padded this ring, and has already warned of it.
		case normalize.Clockwise(f.Shape):
			return errors.New("the ring is clockwise")
		case outline.meetsItself(f.Shape):
			c.Warnings++
			if c.Warnings <= warningsShown {
				c.FirstWarnings = append(c.FirstWarnings,
					fmt.Sprintf("%s %d, on line %d, has an outline that crosses or touches itself", f.Kind, *count-1, r.number))
			}
		}
		return nil
	})
	return c, err
}
