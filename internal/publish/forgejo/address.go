package forgejo

import (
	"errors"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/web"
)

// An Address is that of a repository.
type Address struct {
	Site string // https://HOST, and the path below which the forge is served, if any
	Name string // OWNER/REPO
}

func (a Address) String() string { return a.Site + "/" + a.Name }

// FileURL returns where anyone reads a branch's latest version of a file.
func (a Address) FileURL(branch, path string) string {
	return a.String() + "/raw/branch/" + escapePath(branch+"/"+path)
}

// AssetURL returns where anyone downloads a release's file.
func (a Address) AssetURL(tag, name string) string {
	return a.String() + "/releases/download/" + escapePath(tag+"/"+name)
}

func escapePath(path string) string { return (&url.URL{Path: path}).EscapedPath() }

// pagesOfRepository are the words that follow OWNER/REPO in the addresses of a repository's pages.
var pagesOfRepository = []string{
	"actions", "activity", "archive", "blame", "branches", "commit", "commits", "compare", "issues", "media",
	"packages", "projects", "pulls", "raw", "releases", "settings", "src", "tags", "wiki",
}

var plainName = regexp.MustCompile(`^[\w~-][\w.~-]*$|^\.[\w~-][\w.~-]*$`)

// ParseAddress reads the address of any page of a repository, or its https address for git.
func ParseAddress(text string) (Address, error) {
	errForm := errors.New("give the repository as https://HOST/OWNER/REPO")
	text = strings.TrimSpace(text)
	u, err := url.Parse(text)
	if err != nil || web.CheckURL(text) != nil {
		return Address{}, errForm
	}
	if u.User != nil {
		return Address{}, hint.New("the address has a user name or a password", "leave it out, and put the token in "+TokenVariable)
	}
	parts := strings.FieldsFunc(u.Path, func(r rune) bool { return r == '/' })
	if len(parts) < 2 {
		return Address{}, errForm
	}
	if page := slices.IndexFunc(parts[2:], func(part string) bool { return slices.Contains(pagesOfRepository, part) }); page >= 0 {
		parts = parts[:2+page]
	}
	last := len(parts) - 1
	parts[last] = strings.TrimSuffix(parts[last], ".git")
	if slices.ContainsFunc(parts, func(part string) bool { return !plainName.MatchString(part) }) {
		return Address{}, errForm
	}
	site := slices.Concat([]string{u.Scheme + "://" + strings.ToLower(u.Host)}, parts[:last-1])
	return Address{strings.Join(site, "/"), parts[last-1] + "/" + parts[last]}, nil
}

// ParseFileURL undoes FileURL for the file at path. It tells which repository and branch a bundle reads.
func ParseFileURL(link, path string) (address Address, branch string, ok bool) {
	repository, rest, isRaw := strings.Cut(link, "/raw/branch/")
	escaped, hasPath := strings.CutSuffix(rest, "/"+escapePath(path))
	address, addressErr := ParseAddress(repository)
	branch, branchErr := url.PathUnescape(escaped)
	return address, branch, isRaw && hasPath && addressErr == nil && branchErr == nil
}
