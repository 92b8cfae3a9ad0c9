package picture

import (
	"image"
	"image/color"
	"math/bits"
)

// A pixel is cut into this many shares, each of the land or of one layer. That makes 210 mixes,
// so a picture takes a byte a pixel.
const maxShades = 4

// palette holds every mix, then the shades of text. mixIndex finds a mix by its key: for each
// layer from the top one down, the shares that it and those above it take, as digits.
var palette, mixIndex = makePalette()

func makePalette() (palette color.Palette, index []uint8) {
	var add func(l layer, key, taken int, mix []color.RGBA)
	add = func(l layer, key, taken int, mix []color.RGBA) {
		for ; taken <= maxShades; taken++ {
			if key := key*(maxShades+1) + taken; l > 0 {
				add(l-1, key, taken, mix)
			} else {
				index = append(index, make([]uint8, key-len(index))...)
				index = append(index, uint8(len(palette)))
				palette = append(palette, blend(mix, maxShades))
			}
			mix = append(mix[:taken:taken], styles[l].colour)
		}
	}
	add(layerCount-1, 0, 0, nil)
	const textShades = 8
	for mix := []color.RGBA{ink}; len(mix) <= textShades; mix = append(mix, ink) {
		palette = append(palette, blend(mix, textShades))
	}
	return palette, index
}

// blend returns the mean of some shares: colours, and land for the rest.
func blend(colours []color.RGBA, shares int) color.RGBA {
	var r, g, b int
	for i := range shares {
		c := land
		if i < len(colours) {
			c = colours[i]
		}
		r, g, b = r+int(c.R), g+int(c.G), b+int(c.B)
	}
	return color.RGBA{uint8(r / shares), uint8(g / shares), uint8(b / shares), 0xff}
}

// flatten paints the layers over the land, with 1, 2 or 4 shades of each.
func (c *canvas) flatten(shades int) *image.Paletted {
	picture := image.NewPaletted(image.Rectangle{Max: c.size}, palette)
	stride := c.layers[0].stride
	var shares [4*4 + 1]uint64 // by the number of samples covered
	for n, area := 0, c.samples*c.samples; n <= area; n++ {
		shares[n] = uint64((n*shades + area/2) / area * (maxShades / shades))
	}
	keys := make([]fourKeys, stride*64/c.samples/4)
	covered := make([]uint64, c.samples*stride) // the row's samples, by this layer or a higher one
	for y := range c.size.Y {
		clear(keys)
		clear(covered)
		weight := fourKeys(len(mixIndex) / (maxShades + 1))
		for l := layerCount - 1; l >= 0; l, weight = l-1, weight/(maxShades+1) {
			for row := range c.samples {
				c.layers[l].addRow(covered[row*stride:], y*c.samples+row)
			}
			if c.samples == 2 && shades == maxShades {
				addCounts(keys, covered, weight)
			} else {
				c.addShares(keys, covered, &shares, weight)
			}
		}
		row := picture.Pix[y*picture.Stride:][:c.size.X]
		for x := range row {
			row[x] = mixIndex[uint16(keys[x/4]>>(x%4*16))]
		}
	}
	return picture
}

// fourKeys holds the keys of four pixels, the leftmost in the lowest 16 bits.
type fourKeys uint64

// addShares adds to the key of each pixel of a row the digit for its covered samples.
func (c *canvas) addShares(keys []fourKeys, covered []uint64, shares *[4*4 + 1]uint64, weight fourKeys) {
	stride, mask := len(covered)/c.samples, uint64(1)<<c.samples-1
	for i := range stride {
		var rows [4]uint64
		for row := range c.samples {
			rows[row] = covered[row*stride+i]
		}
		a, b, d, e := rows[0], rows[1], rows[2], rows[3]
		for x := i * 64 / c.samples; a|b|d|e != 0; x++ {
			keys[x/4] += weight * fourKeys(shares[bits.OnesCount64(a&mask|b&mask<<4|d&mask<<8|e&mask<<12)]) << (x % 4 * 16)
			a, b, d, e = a>>c.samples, b>>c.samples, d>>c.samples, e>>c.samples
		}
	}
}

// addCounts is addShares where each sample is a share, as in the large pictures: it does four pixels at once.
func addCounts(keys []fourKeys, covered []uint64, weight fourKeys) {
	stride := len(covered) / 2
	for i := range stride {
		for x, a, b := 8*i, covered[i], covered[stride+i]; a|b != 0; x, a, b = x+1, a>>8, b>>8 {
			keys[x] += weight * (pairCounts[uint8(a)] + pairCounts[uint8(b)])
		}
	}
}

// pairCounts holds, for eight samples, how many of each two are set.
var pairCounts = func() (counts [256]fourKeys) {
	for samples := range counts {
		for pixel := range 4 {
			counts[samples] |= fourKeys(bits.OnesCount(uint(samples>>(2*pixel)&3))) << (16 * pixel)
		}
	}
	return counts
}()
