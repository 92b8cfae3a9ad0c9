package pack

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"
)

// geoJSONName returns the "name" that a GeoJSON has before its features, or "".
// Errors are ignored, because damage is reported when the whole file is read.
func geoJSONName(open func() (io.ReadCloser, error)) string {
	const maxHeadSize, maxNameSize = 64 << 10, 255
	r, err := open()
	if err != nil {
		return ""
	}
	defer r.Close()
	decoder := json.NewDecoder(io.LimitReader(skipBOM(r), maxHeadSize))
	if start, _ := decoder.Token(); start != json.Delim('{') {
		return ""
	}
	for {
		key, err := decoder.Token()
		var value json.RawMessage
		if err != nil || key == "features" || decoder.Decode(&value) != nil {
			return ""
		}
		var name string
		isName := key == "name" && utf8.Valid(value) && json.Unmarshal(value, &name) == nil
		if isName && len(name) <= maxNameSize && !strings.ContainsFunc(name, unicode.IsControl) {
			return strings.TrimSpace(name)
		}
	}
}

// checkJSONObject checks the syntax of one JSON object, without holding it in memory.
func checkJSONObject(r io.Reader) error {
	const maxTokenSize, maxNesting = 4 << 20, 100
	limited := &io.LimitedReader{R: skipBOM(r), N: maxTokenSize}
	decoder := json.NewDecoder(limited)
	decoder.UseNumber()
	if first, _ := decoder.Token(); first != json.Delim('{') {
		return errors.New("it is not a JSON object")
	}
	for depth := 1; depth > 0; {
		limited.N = maxTokenSize
		token, err := decoder.Token()
		if err != nil {
			return fmt.Errorf("it is cut short, or is not valid JSON (%w)", err)
		}
		switch token {
		case json.Delim('{'), json.Delim('['):
			depth++
		case json.Delim('}'), json.Delim(']'):
			depth--
		}
		if depth > maxNesting {
			return fmt.Errorf("it is nested deeper than the limit of %d", maxNesting)
		}
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return errors.New("it goes on after its closing brace")
	}
	return nil
}

func skipBOM(r io.Reader) io.Reader {
	const bom = "\ufeff"
	buffered := bufio.NewReader(r)
	if start, _ := buffered.Peek(len(bom)); string(start) == bom {
		_, _ = buffered.Discard(len(bom)) // This can't fail: the bytes are in the buffer.
	}
	return buffered
}
