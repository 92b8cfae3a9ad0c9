package geo

import (
	"fmt"
	"math"

	"github.com/paulmach/orb"

	"github.com/lifeplay-revival/reprise/internal/geo/export"
	"github.com/lifeplay-revival/reprise/internal/geo/grid"
)

// place gives m the best origin that is known, and says which that is.
func (e *exporter) place(m *export.Map, s *survey) error {
	exact := e.opts.Origin != nil || e.at.Exact()
	switch {
	case e.opts.Origin != nil:
		m.Origin, m.Note = *e.opts.Origin, "at the origin that was given"
	case exact:
		m.Origin, m.Note = orb.Point{e.at.Lon, e.at.Lat}, "at its exact origin"
	case e.opts.WGS84 && e.at.HasLon():
		return fmt.Errorf("%w: its longitude is only rough", ErrNoOrigin)
	case e.opts.WGS84 && s.fitErr != nil:
		return fmt.Errorf("%w, and can't be found: %w", ErrNoOrigin, s.fitErr)
	case e.opts.WGS84:
		return fmt.Errorf("%w, only its latitude", ErrNoOrigin)
	case e.at.HasLon():
		m.Origin = orb.Point{e.at.Lon, e.at.Lat}
		m.Note = fmt.Sprintf("at its latitude, but only a rough longitude: up to %.0f km from its true place", e.at.LonErrorM/1000)
	case s.fitErr == nil:
		m.Origin, m.Note = orb.Point{0, s.fit.Lat}, "at its latitude, but on the prime meridian: its longitude is unknown"
	default:
		m.Note = "on the equator and the prime meridian: its place is unknown"
	}
	box := s.box(m.Origin)
	if err := e.checkFits(box, m.Origin, false); err != nil {
		return err
	}
	m.OnGrid = s.fitErr == nil && s.fit.Allows(m.Origin.Lat())
	if m.OnGrid {
		m.Origin = s.fit.Align(m.Origin)
	} else if s.fitErr == nil {
		e.result.Warnings = append(e.result.Warnings,
			fmt.Sprintf("its grid puts the origin at latitude %.7f, within %g m, and not at %.7f", s.fit.Lat, s.fit.ErrorM, m.Origin.Lat()))
	}
	if exact {
		e.result.PROJ = fmt.Sprintf("+proj=sinu +R=%.6f +lon_0=%.9f +y_0=%.4f +units=m",
			grid.MetresPerDegree*180/math.Pi, m.Origin.Lon(), -grid.MetresPerDegree*m.Origin.Lat())
	}
	if !e.opts.WGS84 && crossesAntimeridian(box) {
		m.Origin[0], m.Note = s.fit.Lon, "at its latitude, but on the prime meridian: the importer can't read a map across the antimeridian"
	}
	e.result.Origin, e.result.Placement = m.Origin, m.Note
	return nil
}

// box returns the positions that an export about origin can use. The nodes that balance the
// mean can lie as far out as the map does, on the other side.
func (s *survey) box(origin orb.Point) orb.Bound {
	x, y := max(-s.bounds.Left(), s.bounds.Right()), max(-s.bounds.Bottom(), s.bounds.Top())
	return grid.Box(orb.Bound{Min: orb.Point{-x, -y}, Max: orb.Point{x, y}}, origin)
}

func crossesAntimeridian(box orb.Bound) bool { return box.Left() < -180 || box.Right() > 180 }

// checkFits fails if box reaches a pole or goes round the Earth. With onOneSide, it must not cross the antimeridian either.
func (e *exporter) checkFits(box orb.Bound, origin orb.Point, onOneSide bool) error {
	fits := box.Bottom() > -90 && box.Top() < 90 && box.Right()-box.Left() < 360 && math.Abs(origin.Lon()) <= 180
	if !fits || onOneSide && crossesAntimeridian(box) {
		return fmt.Errorf("%s: the map doesn't fit on Earth about latitude %.4f, longitude %.4f", e.city.Input, origin.Lat(), origin.Lon())
	}
	return nil
}
