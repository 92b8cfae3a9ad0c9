package settings

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// An Edit is one change to the file.
type Edit struct {
	City    string // whose table has changed, or "" for the top of the file
	Line    string // the line that was written or removed
	Removed bool
}

func (f *File) find(t table, key string) (line, bool) {
	i := slices.IndexFunc(f.lines, func(l line) bool { return l.key == key && l.table.is(t) })
	if i < 0 {
		return line{}, false
	}
	return f.lines[i], true
}

// Has reports whether a city's table sets a key. An empty city stands for the top of the file.
func (f *File) Has(city string, k *Key) bool {
	_, found := f.find(tableOf(city), k.Name)
	return found
}

// Get returns a key's values in a city's table, or at the top. Paths start from the current folder.
func (f *File) Get(city string, k *Key) []string {
	l, _ := f.find(tableOf(city), k.Name)
	return f.valuesOf(k, l)
}

// Set writes a key in a city's table, or at the top. Paths are given from the current folder.
func (f *File) Set(city string, k *Key, values ...string) {
	if f.Has(city, k) && f.same(k, f.Get(city, k), values) {
		return
	}
	value := f.encode(k, values)
	f.write(tableOf(city), k.Name, value)
	f.Edits = append(f.Edits, Edit{City: city, Line: k.Name + " = " + value})
}

// same reports whether two lists of values mean the same, however they spell their paths.
func (f *File) same(k *Key, a, b []string) bool {
	return slices.EqualFunc(a, b, func(x, y string) bool { return x == y || k.kind == path && samePath(x, y) })
}

// Delete removes a key from a city's table, or from the top. A table that has no key left goes too.
func (f *File) Delete(city string, k *Key) {
	t := tableOf(city)
	l, found := f.find(t, k.Name)
	if !found {
		return
	}
	f.Edits = append(f.Edits, Edit{City: city, Line: k.Name + " = " + f.encode(k, f.Get(city, k)), Removed: true})
	f.remove(l)
	heading, isTable := f.find(t, "")
	if isTable && !slices.ContainsFunc(f.lines, func(l line) bool { return l.key != "" && l.table.is(t) }) {
		heading.start, heading.end = f.lineStart(heading.start), heading.end+bytes.IndexByte(f.text[heading.end:], ']')+1
		f.remove(heading)
	}
}

func (f *File) remove(l line) {
	start, end := f.lineStart(l.start), f.lineEnd(l.end)
	kept := l.comments
	if comment := strings.TrimSpace(string(f.text[l.end:end])); comment != "" {
		kept = append(kept, comment)
	}
	// A table's heading takes with it the empty line that was put before it.
	if l.key == "" && len(kept) == 0 && start > 0 && len(bytes.TrimSpace(f.text[f.lineStart(start-1):start])) == 0 {
		start = f.lineStart(start - 1)
	}
	f.replace(start, end, asLines(kept))
}

func (f *File) write(t table, key, value string) {
	text := quoteKey(key) + " = " + value
	if l, found := f.find(t, key); found {
		f.replace(l.start, l.end, asLines(l.comments)+text)
		return
	}
	for _, l := range slices.Backward(f.lines) {
		if l.table.is(t) {
			f.insert(f.lineEnd(l.end), text+"\n")
			return
		}
	}
	// Tables came with format 2. Raising the number makes an earlier reprise ask for an upgrade.
	if l, found := f.find(table{}, formatKey); found && l.value() == "1" && t != (table{}) {
		f.replace(l.start, l.end, formatKey+" = 2")
	}
	switch {
	case t.builds:
		f.insert(len(f.text), "\n[builds]\n"+text+"\n")
	case t.city != "":
		f.insert(len(f.text), "\n[city."+quoteKey(t.city)+"]\n"+text+"\n")
	default:
		f.insert(0, text+"\n")
	}
}

// insert adds whole lines at the start of a line, or after a last line that has no line end.
func (f *File) insert(at int, lines string) {
	if at > 0 && f.text[at-1] != '\n' {
		lines = "\n" + lines
	}
	f.replace(at, at, lines)
}

// replace changes a part of the text. The new part takes the file's own line ends.
func (f *File) replace(start, end int, with string) {
	if bytes.Contains(f.text, []byte("\r\n")) {
		with = strings.ReplaceAll(with, "\n", "\r\n")
	}
	f.text = slices.Concat(f.text[:start], []byte(with), f.text[end:])
	var err error
	f.lines, err = parse(f.Path, f.text)
	if err != nil {
		panic(fmt.Sprintf("an edit broke the settings: %v", err))
	}
}

func (f *File) lineStart(at int) int { return bytes.LastIndexByte(f.text[:at], '\n') + 1 }

func (f *File) lineEnd(at int) int {
	if i := bytes.IndexByte(f.text[at:], '\n'); i >= 0 {
		return at + i + 1
	}
	return len(f.text)
}

func asLines(lines []string) string {
	var text strings.Builder
	for _, l := range lines {
		text.WriteString(strings.TrimSpace(l) + "\n")
	}
	return text.String()
}

// encode spells values as TOML.
func (f *File) encode(k *Key, values []string) string {
	quoted := make([]string, len(values))
	for i, value := range values {
		quoted[i] = quote(k.toFile(f.dir(), value))
	}
	switch {
	case k.list:
		return "[" + strings.Join(quoted, ", ") + "]"
	case k.kind == boolean:
		return strconv.FormatBool(slices.Equal(values, []string{"true"}))
	case len(values) == 0:
		return "''"
	}
	return quoted[0]
}

var bareKey = regexp.MustCompile(`^[A-Za-z0-9_-]+$`)

func quoteKey(key string) string {
	if bareKey.MatchString(key) {
		return key
	}
	return quote(key)
}

// quote prefers single quotes, in which a Windows path needs no escapes. It uses only the escapes
// that the reader doesn't take for a mistyped path.
func quote(value string) string {
	value = strings.ToValidUTF8(value, "\ufffd")
	if !strings.ContainsFunc(value, func(r rune) bool { return r == '\'' || unicode.IsControl(r) }) {
		return "'" + value + "'"
	}
	var quoted strings.Builder
	for _, r := range value {
		switch {
		case r == '"' || r == '\\':
			quoted.WriteString(`\` + string(r))
		case unicode.IsControl(r):
			fmt.Fprintf(&quoted, `\u%04X`, r)
		default:
			quoted.WriteRune(r)
		}
	}
	return `"` + quoted.String() + `"`
}
