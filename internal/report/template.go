package report

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"regexp"
	"sync"
	"time"
	"unicode"

	"github.com/dustin/go-humanize"

	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/odbl"
)

var (
	//go:embed report.tmpl
	templateText string
	//go:embed report.css
	styleText string
	//go:embed report.js
	scriptText string
)

// templates are parsed at their first use, since most commands write no page.
var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("report").Funcs(template.FuncMap{
		"style":       func() template.CSS { return template.CSS(styleText) },
		"script":      func() template.JS { return template.JS(scriptText) },
		"policy":      securityPolicy,
		"attribution": func() string { return odbl.Attribution },
		"stateName":   stateName,
		"wholeFlags":  wholeFlags,
		"number":      func(n int) string { return humanize.Comma(int64(n)) },
		"size":        size,
		"date":        func(t time.Time) string { return t.Format("Monday 2 January 2006, 15:04 MST") },
		"count":       cli.Count,
	}).Parse(templateText))
})

func execute[T *page | unfinishedRun](name string, data T) ([]byte, error) {
	var html bytes.Buffer
	if err := templates().ExecuteTemplate(&html, name, data); err != nil {
		return nil, err
	}
	return bytes.Map(printable, html.Bytes()), nil
}

func size(bytes int64) string { return humanize.Bytes(uint64(bytes)) }

var flagPattern = regexp.MustCompile(`(^|\s)(--?[a-z][a-z-]*)`)

// wholeFlags escapes a text, and keeps a browser from breaking a line at the hyphens of a flag.
func wholeFlags(text string) template.HTML {
	return template.HTML(flagPattern.ReplaceAllString(template.HTMLEscapeString(text), `$1<span class="flag">$2</span>`))
}

// printable replaces control characters, and those that reverse the direction of text.
// A file's name may hold either, so it is applied to the whole page.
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

// securityPolicy allows only the page's own style and script. If a name ever got through as markup, it could run and fetch nothing.
func securityPolicy() string {
	hash := func(inline string) string {
		sum := sha256.Sum256(bytes.Map(printable, []byte(inline)))
		return base64.StdEncoding.EncodeToString(sum[:])
	}
	return fmt.Sprintf("default-src 'none'; img-src 'self' file:; style-src 'sha256-%s'; script-src 'sha256-%s'", hash(styleText), hash(scriptText))
}
