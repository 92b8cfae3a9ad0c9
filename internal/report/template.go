package report

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"strings"
	"time"
	"unicode"

	"github.com/dustin/go-humanize"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/odbl"
)

var (
	//go:embed report.tmpl
	pageText string
	//go:embed report.css
	styleText string
	//go:embed report.js
	scriptText string
)

var pageTemplate = template.Must(template.New("report").Funcs(template.FuncMap{
	"style":  func() template.CSS { return template.CSS(styleText) },
	"script": func() template.JS { return template.JS(scriptText) },
	// Should a name ever get through as markup, it could still run and fetch nothing.
	"policy": func() string {
		return fmt.Sprintf("default-src 'none'; img-src 'self' file:; style-src %s; script-src %s", allow(styleText), allow(scriptText))
	},
	"attribution": func() string { return odbl.Attribution },
	"class":       func(s state.State) string { return "is-" + strings.ReplaceAll(string(s), " ", "-") },
	"number":      func(n int) string { return humanize.Comma(int64(n)) },
	"size":        func(n int64) string { return humanize.Bytes(uint64(n)) },
	"date":        func(t time.Time) string { return t.Format("Monday 2 January 2006, 15:04 MST") },
	"host":        hostOf,
	"count":       cli.Count,
}).Parse(pageText))

func render(p page) ([]byte, error) {
	html, err := execute("report", p)
	return append([]byte(signature), html...), err
}

func execute[T page | unfinishedRun](name string, data T) ([]byte, error) {
	var html bytes.Buffer
	if err := pageTemplate.ExecuteTemplate(&html, name, data); err != nil {
		return nil, err
	}
	return bytes.Map(printable, html.Bytes()), nil
}

// printable is applied to the whole page, so that no field can bring in a file name's control
// characters, or those that turn the text around.
func printable(r rune) rune {
	switch {
	case r == '\r':
		return -1
	case r == '\t':
		return ' '
	case r != '\n' && unicode.IsControl(r), r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r):
		return unicode.ReplacementChar
	}
	return r
}

func allow(inline string) string {
	sum := sha256.Sum256(bytes.Map(printable, []byte(inline)))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
