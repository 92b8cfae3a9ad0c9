package report

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"

	"github.com/dustin/go-humanize"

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
	"number":      func(n int) string { return humanize.Comma(int64(n)) },
	"size":        func(n int64) string { return humanize.Bytes(uint64(n)) },
	"plural":      plural,
}).Parse(pageText))

func allow(inline string) string {
	sum := sha256.Sum256([]byte(inline))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

func plural(n int, one, many string) string {
	if n == 1 {
		return one
	}
	return many
}
