package picture

import (
	"image/color"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/uasset"
)

// A layer holds the features that are drawn alike. Later ones cover earlier ones.
type layer int

const (
	parks layer = iota
	waters
	streets
	buildings
	majorRoads
	highways
	layerCount
)

func layerOf(s convert.Shape) layer {
	switch {
	case s.Kind != uasset.Road:
		return [...]layer{uasset.Building: buildings, uasset.Park: parks, uasset.Water: waters}[s.Kind]
	case s.RoadType == uasset.Highway:
		return highways
	case s.RoadType == uasset.MajorRoad:
		return majorRoads
	}
	return streets
}

func (l layer) isRoad() bool { return l == streets || l == majorRoads || l == highways }

type style struct {
	colour color.RGBA
	// A road is as wide as on the ground, within limits in thousandths of the picture's width.
	metres, thinnest, widest float64
}

var styles = [layerCount]style{
	parks:      {colour: rgb(0xbcdcaa)},
	waters:     {colour: rgb(0x9ccbe8)},
	streets:    {rgb(0xcbc3b4), 5, 0.4, 4.5},
	buildings:  {colour: rgb(0x66748a)},
	majorRoads: {rgb(0xeeb04f), 8, 0.8, 6},
	highways:   {rgb(0xe07556), 10, 1.8, 7},
}

var (
	land = rgb(0xf7f4ed)
	ink  = rgb(0x2b3340)
)

func rgb(hex uint32) color.RGBA {
	return color.RGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 0xff}
}
