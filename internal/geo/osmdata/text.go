package osmdata

import (
	"cmp"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
)

const maxDepth = 16

var errTooDeep = fmt.Errorf("its elements nest over the limit of %d deep", maxDepth)

// readXML takes the coordinates of nodes, and those that Overpass's "out geom" puts in ways.
func readXML(in *limitedReader, points *run) error {
	decoder := xml.NewDecoder(in)
	var encodingErr error
	decoder.CharsetReader = func(label string, _ io.Reader) (io.Reader, error) {
		encodingErr = hint.Wrap(fmt.Errorf("it declares the encoding %.40q, and only UTF-8 is read", label), rewriteHint)
		return nil, encodingErr
	}
	var open []string
	for seenRoot := false; ; in.used = 0 {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) && seenRoot {
			return nil
		}
		switch t := token.(type) {
		case xml.StartElement:
			open = append(open, t.Name.Local)
			seenRoot = true
			err = startElement(t, len(open), points)
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.CharData:
			if len(open) == 2 && open[1] == "remark" {
				err = checkRemark(string(t))
			}
		}
		if err != nil {
			return explain(cmp.Or(encodingErr, err))
		}
	}
}

func startElement(e xml.StartElement, depth int, points *run) error {
	attribute := func(name string) string {
		for _, a := range e.Attr {
			if a.Name.Local == name {
				return a.Value
			}
		}
		return ""
	}
	switch name := e.Name.Local; {
	case depth == 1 && name != "osm":
		return hint.Wrap(fmt.Errorf("it is XML of <%.40s>, not of <osm>", name), formatsHint)
	case depth == 1 && attribute("generator") == Generator:
		return ErrOwnExport
	case depth > maxDepth:
		return errTooDeep
	case (name == "node" || name == "nd") && attribute("lat") != "":
		lat, latErr := strconv.ParseFloat(attribute("lat"), 64)
		lon, lonErr := strconv.ParseFloat(attribute("lon"), 64)
		if latErr != nil || lonErr != nil {
			return fmt.Errorf("a node has lat=%.20q and lon=%.20q", attribute("lat"), attribute("lon"))
		}
		points.add(lat, lon)
	}
	return nil
}

// readJSON reads an answer to a query with [out:json]. It goes a token at a time, since one
// element can hold a country's whole border.
func readJSON(in *limitedReader, points *run) error {
	decoder := json.NewDecoder(in)
	answer := jsonAnswer{points: points, lat: math.NaN(), lon: math.NaN()}
	for started := false; !started || answer.depth > 0; started, in.used = true, 0 {
		token, err := decoder.Token()
		if err == nil {
			err = answer.take(token)
		}
		if err != nil {
			return explain(err)
		}
	}
	if !answer.hasElements {
		return hint.New(`it is JSON without the "elements" of an Overpass answer`, formatsHint)
	}
	return nil
}

// A jsonAnswer finds the objects that have a "lat" and a "lon".
type jsonAnswer struct {
	points      *run
	depth       int
	key         string // the token before, if it was a string
	lat, lon    float64
	inCentre    bool // which "out center" computes, and is no node
	hasElements bool
}

func (a *jsonAnswer) take(token json.Token) error {
	key := a.key
	a.key = ""
	switch t := token.(type) {
	case string:
		if a.depth == 1 && key == "remark" {
			return checkRemark(t)
		}
		a.key = t
	case float64:
		if key == "lat" {
			a.lat = t
		}
		if key == "lon" {
			a.lon = t
		}
	case json.Delim:
		if a.hasElements && !a.inCentre {
			a.points.add(a.lat, a.lon)
		}
		a.lat, a.lon, a.inCentre = math.NaN(), math.NaN(), key == "center"
		if t == '}' || t == ']' {
			a.depth--
			return nil
		}
		a.hasElements = a.hasElements || a.depth == 1 && key == "elements"
		a.depth++
		if a.depth > maxDepth {
			return errTooDeep
		}
	}
	return nil
}

// explain tells a file that ends early from one that is damaged.
func explain(err error) error {
	var syntax *xml.SyntaxError
	switch {
	case err == nil || hint.Has(err) || errors.Is(err, ErrOwnExport):
		return err
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF),
		errors.As(err, &syntax) && strings.HasPrefix(syntax.Msg, "unexpected EOF"):
		return errCut
	}
	return hint.Wrap(fmt.Errorf("it is damaged: %w", err), "download it again")
}
