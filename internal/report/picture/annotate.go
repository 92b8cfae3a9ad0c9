package picture

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math"
	"strings"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
	"golang.org/x/image/vector"
	"golang.org/x/text/unicode/norm"

	"github.com/lifeplay-revival/reprise/odbl"
)

// A pen writes over the map. Its lengths are in ems, the size of its text in pixels.
type pen struct {
	picture *image.Paletted
	face    font.Face
	em      int
}

// annotate adds the credit and the title, and either a scale bar and a north arrow or a note that the map is empty.
func annotate(picture *image.Paletted, title string, pixelsPerMetre float64, hasShapes bool) error {
	typeface, err := opentype.Parse(goregular.TTF)
	if err != nil {
		return err
	}
	size := picture.Rect.Max
	p := pen{picture: picture, em: 7 + min(size.X, size.Y*4/3)/110}
	p.face, err = opentype.NewFace(typeface, &opentype.FaceOptions{Size: float64(p.em), DPI: 72})
	if err != nil {
		return err
	}
	defer p.face.Close()

	baseline := size.Y - p.em*6/10
	left := size.X - p.width(odbl.Attribution) - p.em*6/10
	p.clearBox(image.Rect(left-p.em*6/10, baseline-p.em*13/10, size.X, size.Y))
	p.text(odbl.Attribution, left, baseline)
	p.title(norm.NFC.String(title))
	if !hasShapes {
		const empty = "This map has nothing to draw"
		p.text(empty, (size.X-p.width(empty))/2, size.Y/2)
		return nil
	}
	p.scaleBar(pixelsPerMetre, baseline)
	p.northArrow()
	return nil
}

func (p pen) title(title string) {
	missing := func(r rune) bool {
		_, ok := p.face.GlyphAdvance(r)
		return !ok
	}
	if title != "" && !strings.ContainsFunc(title, missing) {
		p.clearBox(image.Rect(0, 0, p.width(title)+p.em*12/10, p.em*19/10))
		p.text(title, p.em*6/10, p.em*13/10)
	}
}

func (p pen) scaleBar(pixelsPerMetre float64, baseline int) {
	metres := roundLength(float64(p.picture.Rect.Dx()) / 5 / pixelsPerMetre)
	label := fmt.Sprintf("%g m", metres)
	if metres >= 1000 {
		label = fmt.Sprintf("%g km", metres/1000)
	}
	gap, line := p.em*6/10, max(p.em/8, 1)
	left, right := gap, gap+int(math.Round(metres*pixelsPerMetre))
	p.clearBox(image.Rect(0, baseline-p.em*13/10, right+p.width(label)+2*gap, p.picture.Rect.Dy()))
	p.fill(image.Rect(left, baseline-line, right, baseline), ink)
	p.fill(image.Rect(left, baseline-gap, left+line, baseline), ink)
	p.fill(image.Rect(right-line, baseline-gap, right, baseline), ink)
	p.text(label, right+gap, baseline)
}

// roundLength returns the greatest of 1, 2, 5, 10, 20… that is at most limit.
func roundLength(limit float64) float64 {
	power := math.Pow10(int(math.Floor(math.Log10(limit))))
	for _, step := range []float64{5, 2} {
		if step*power <= limit {
			return step * power
		}
	}
	return power
}

func (p pen) northArrow() {
	right := p.picture.Rect.Dx()
	p.clearBox(image.Rect(right-2*p.em, 0, right, p.em*32/10))
	p.text("N", right-p.em-p.width("N")/2, p.em*27/10)

	em := float32(p.em)
	z := vector.NewRasterizer(2*p.em, 2*p.em)
	z.MoveTo(em, 0.45*em)
	z.LineTo(1.42*em, 1.65*em)
	z.LineTo(em, 1.35*em)
	z.LineTo(0.58*em, 1.65*em)
	z.ClosePath()
	z.Draw(p.picture, z.Bounds().Add(image.Pt(right-2*p.em, 0)), image.NewUniform(ink), image.Point{})
}

// clearBox clears the map behind an annotation.
func (p pen) clearBox(r image.Rectangle) { p.fill(r, land) }

func (p pen) fill(r image.Rectangle, c color.Color) {
	draw.Draw(p.picture, r, image.NewUniform(c), image.Point{}, draw.Src)
}

func (p pen) width(text string) int { return font.MeasureString(p.face, text).Ceil() }

func (p pen) text(text string, left, baseline int) {
	d := font.Drawer{Dst: p.picture, Src: image.NewUniform(ink), Face: p.face, Dot: fixed.P(left, baseline)}
	d.DrawString(text)
}
