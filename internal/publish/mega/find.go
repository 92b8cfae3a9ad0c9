package mega

import (
	"fmt"
	"html"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// A Found is a link and where it stands.
type Found struct {
	Link
	Line int    // from 1
	Text string // the line without its Mega addresses, which may name the pack
}

// A Problem is a Mega address that can't be published.
type Problem struct {
	Line    int
	Address string
	Err     error // has a next step
}

func (p Problem) Error() string { return fmt.Sprintf("line %d: %s: %v", p.Line, p.Address, p.Err) }
func (p Problem) Unwrap() error { return p.Err }

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Find returns the links to files in any text, such as the lists that Mega's tools print, or a
// post in BBCode, Markdown or HTML. Each other Mega address is a problem. A link is returned once for each line that has it.
func Find(text string) (found []Found, problems []Problem) {
	for i, line := range strings.Split(lineEnds.Replace(text), "\n") {
		addresses, rest := splitLine(unescape(line))
		var links []Link
		for _, a := range addresses {
			if a.err == nil && !slices.Contains(links, a.link) {
				links = append(links, a.link)
				found = append(found, Found{a.link, i + 1, rest})
			}
			if a.err != nil && !slices.ContainsFunc(addresses, a.isLabelOf) {
				problems = append(problems, Problem{i + 1, a.host + a.path, a.err})
			}
		}
	}
	return found, problems
}

var (
	percentEscapes = regexp.MustCompile(`(?:%(?:25)*[0-9A-Fa-f]{2})+`)
	// Markdown and JSON put a backslash before these characters.
	backslashEscapes = strings.NewReplacer(`\_`, "_", `\-`, "-", `\#`, "#", `\!`, "!", `\.`, ".", `\/`, "/")
)

// unescape undoes the escapes that a link gets from forums, and from the sites that redirect to it.
func unescape(line string) string {
	return percentEscapes.ReplaceAllStringFunc(backslashEscapes.Replace(html.UnescapeString(line)), func(escaped string) string {
		for {
			plain, err := url.PathUnescape(escaped)
			if err != nil || plain == escaped {
				return escaped
			}
			escaped = plain
		}
	})
}

// An address is a part of a line that leads to Mega.
type address struct {
	host, path string // as they were written
	link       Link
	err        error
}

// isLabelOf reports whether a is the shortened text that a forum shows for the link b.
func (a address) isLabelOf(b address) bool {
	start, _, _ := strings.Cut(strings.ReplaceAll(a.path, "…", "..."), "...")
	return b.err == nil && strings.HasPrefix(b.path, start)
}

var (
	// anyHost matches whole names, so that omega.nz and mega.nz.example.org are not taken for Mega.
	anyHost  = regexp.MustCompile(`(?i)(_*)(https?://)?((?:[a-z0-9-]+\.)+[a-z0-9-]+)(?::443)?`)
	megaHost = regexp.MustCompile(`(?i)(?:^|\.)mega\.(?:nz|co\.nz|io|app)$`)
	anyPath  = regexp.MustCompile("^(?:[/#?][^\\s<>\"'`\\[\\]()|,;]*)?")
)

// splitLine returns a line's Mega addresses, and its other text.
func splitLine(line string) (addresses []address, rest string) {
	var text strings.Builder
	for {
		at := anyHost.FindStringSubmatchIndex(line)
		if at == nil {
			return addresses, strings.Join(strings.Fields(text.String()+line), " ")
		}
		emphasis, hasScheme, name := line[at[2]:at[3]], at[4] >= 0, line[at[6]:at[7]]
		a := address{host: line[at[3]:at[1]]}
		if megaHost.MatchString(name) {
			a.path = anyPath.FindString(line[at[1]:])
		}
		// Without a scheme or a path, "mega.nz" is only a word in a sentence.
		if !megaHost.MatchString(name) || !hasScheme && a.path == "" {
			text.WriteString(line[:at[1]])
			line = line[at[1]:]
			continue
		}
		// Markdown's _emphasis_ ends with a character that a key may have too.
		if end := strings.LastIndex(a.path, emphasis); emphasis != "" && end >= 0 {
			if _, _, err := parsePath(a.path[:end]); err == nil {
				a.path = a.path[:end]
			}
		}
		var length int
		a.link, length, a.err = parsePath(a.path)
		if a.err == nil {
			a.path = a.path[:length]
		}
		addresses = append(addresses, a)
		text.WriteString(line[:at[3]] + " ")
		line = line[at[1]+len(a.path):]
	}
}
