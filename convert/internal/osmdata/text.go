package osmdata

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/hint"
)

const maxDepth = 16

// readXML takes the coordinates of nodes, and those that Overpass's "out geom" puts in ways.
func readXML(in *limitedReader, points *run) error {
	decoder := xml.NewDecoder(in)
	var open []string
	for seenRoot := false; ; in.used = 0 {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) && seenRoot {
			return nil
		}
		switch t := token.(type) {
		case xml.StartElement:
			open, seenRoot = append(open, t.Name.Local), true
			err = startElement(t, len(open), points)
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.CharData:
			if len(open) == 2 && open[1] == "remark" {
				err = checkRemark(string(t))
			}
		}
		if err != nil {
			return explain(err)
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
		return fmt.Errorf("its elements nest over the limit of %d deep", maxDepth)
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

// readJSON reads an answer to a query with [out:json].
func readJSON(in *limitedReader, points *run) error {
	decoder, found := json.NewDecoder(in), false
	_, err := decoder.Token()
	for err == nil && decoder.More() {
		var key json.Token
		switch key, err = decoder.Token(); {
		case err != nil:
		case key == "elements":
			found, err = true, readElements(decoder, in, points)
		case key == "remark":
			var remark string
			if err = decoder.Decode(&remark); err == nil {
				err = checkRemark(remark)
			}
		default:
			err = decoder.Decode(new(json.RawMessage))
		}
	}
	if err == nil {
		_, err = decoder.Token()
	}
	if err == nil && !found {
		return hint.New(`it is JSON without the "elements" of an Overpass answer`, formatsHint)
	}
	return explain(err)
}

func readElements(decoder *json.Decoder, in *limitedReader, points *run) error {
	type position struct{ Lat, Lon *float64 }
	if _, err := decoder.Token(); err != nil {
		return err
	}
	for ; decoder.More(); in.used = 0 {
		var element struct {
			position
			Geometry []position
		}
		if err := decoder.Decode(&element); err != nil {
			return err
		}
		for _, p := range append(element.Geometry, element.position) {
			if p.Lat != nil && p.Lon != nil {
				points.add(*p.Lat, *p.Lon)
			}
		}
	}
	_, err := decoder.Token()
	return err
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
