package geodata

import (
	"github.com/lifeplay-revival/reprise/internal/geodata/normalize"
	"github.com/lifeplay-revival/reprise/uasset"
)

// scan reads a sound feature that is spelled exactly as the Encoder would, many times faster than
// unmarshal. It looks at every byte, and returns false for any other line, right or wrong.
func (f *Feature) scan(line []byte) bool {
	s := scanner{rest: line}
	s.expect(featureStart)
	kind, known := kindNamed(string(s.text()))
	f.Kind, f.RoadType, f.Shape = kind, 0, f.Shape[:0]
	if s.skip(nameKey) {
		s.quoted()
	}
	if s.skip(roadTypeKey) {
		f.RoadType = roadTypeNamed(string(s.quoted()))
		s.failed = s.failed || f.RoadType == 0
	}
	s.skip(oneWay)
	if s.skip(heightKey) {
		s.hundredths()
	}
	if s.skip(levelsKey) {
		s.hundredths()
	}
	if s.skip(amenityKey) {
		s.quoted()
	}
	if s.skip(buildingKey) {
		s.quoted()
	}
	s.expect(geometryKey)
	sound := true
	switch {
	case s.skip("null}"):
	case kind == uasset.Road:
		s.expect(lineStart)
		f.Shape = s.positions(f.Shape)
		s.expect("}}")
		sound = len(f.Shape) >= 2
	default:
		s.expect(polygonStart)
		f.Shape = s.positions(f.Shape)
		s.expect("]}}")
		sound = len(f.Shape) >= 4 && f.Shape[0] == f.Shape[len(f.Shape)-1]
	}
	return known && sound && !s.failed && len(s.rest) == 0
}

// A scanner consumes a line. It remembers a failure, so the caller checks only at the end.
type scanner struct {
	rest   []byte
	failed bool
}

func (s *scanner) skip(literal string) bool {
	if len(s.rest) < len(literal) || string(s.rest[:len(literal)]) != literal {
		return false
	}
	s.rest = s.rest[len(literal):]
	return true
}

func (s *scanner) expect(literal string) {
	if !s.skip(literal) {
		s.failed = true
	}
}

func (s *scanner) quoted() []byte {
	s.expect(`"`)
	return s.text()
}

// text consumes the rest of a string, and returns it with its escapes. It leaves the rare \u to unmarshal.
func (s *scanner) text() []byte {
	for i := 0; i < len(s.rest) && s.rest[i] >= ' '; i++ {
		if s.rest[i] == '"' {
			text := s.rest[:i]
			s.rest = s.rest[i+1:]
			return text
		}
		if s.rest[i] == '\\' {
			i++
			if i == len(s.rest) || s.rest[i] != '"' && s.rest[i] != '\\' {
				break
			}
		}
	}
	s.failed = true
	return nil
}

// hundredths consumes a number of at most 7 digits and 2 decimals, which is within the limit on lengths.
func (s *scanner) hundredths() int64 {
	sign := int64(1)
	if s.skip("-") {
		sign = -1
	}
	text, n, value := s.rest, 0, int64(0)
	for ; n < len(text) && text[n]-'0' <= 9; n++ {
		value = 10*value + int64(text[n]-'0')
	}
	if n == 0 || n > 7 || n > 1 && text[0] == '0' {
		s.failed = true
	}
	value *= 100
	if n+2 < len(text) && text[n] == '.' && text[n+1]-'0' <= 9 {
		value, n = value+10*int64(text[n+1]-'0'), n+2
		if text[n]-'0' <= 9 {
			value, n = value+int64(text[n]-'0'), n+1
		}
	}
	s.rest = text[n:]
	return sign * value
}

func (s *scanner) positions(shape []normalize.Position) []normalize.Position {
	s.expect("[[")
	for more := true; more && !s.failed; more = s.skip("],[") {
		x := s.hundredths()
		s.expect(",")
		shape = append(shape, normalize.Position{X: x, Y: s.hundredths()})
	}
	s.expect("]]")
	return shape
}
