package index

import (
	"errors"
	"net/url"
	"regexp"
	"strings"

	installer "github.com/lifeplay-revival/reprise/cmd/reprise/internal/oldindex"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
)

var (
	// Mega's links are /file/<id>#<key>, or #!<id>!<key> in their older form. Folders are alike.
	megaWithoutKey = regexp.MustCompile(`^/(?:(?:file|folder|embed)/[^#!]*(?:#(?:/.*)?)?|#F?![^!]*!?)$`)
	megaOwnDrive   = regexp.MustCompile(`^/#?fm(?:/|#|$)`)
	gitHubPage     = regexp.MustCompile(`^/[^/]+/[^/]+(?:/?$|/blob/|/tree/|/releases(?:/tag/|/latest/?$|/?$))`)
)

// CheckLink says why a player who follows link can't get a file, or returns nil.
func CheckLink(link string) error {
	u, err := url.Parse(link)
	if err != nil || !installer.IsPageOnly(link) {
		return nil //nolint:nilerr // only Mega's links can be judged by their form
	}
	const next = "in Mega, choose Share link, and copy the link with its key"
	target := "/" + strings.TrimPrefix(u.Path, "/")
	if u.Fragment != "" {
		target += "#" + u.Fragment
	}
	switch {
	case megaOwnDrive.MatchString(target):
		return hint.New("an /fm/ link opens only in its owner's Mega account", next)
	case megaWithoutKey.MatchString(target):
		return hint.New("this Mega link lacks its #key, so players can't decrypt the file", next)
	}
	return nil
}

// isPage reports whether link leads to a page for a browser, and not to the file itself.
func isPage(link string) bool {
	u, err := url.Parse(link)
	if err != nil {
		return installer.IsPageOnly(link)
	}
	query := u.Query()
	host := strings.TrimPrefix(strings.ToLower(u.Hostname()), "www.")
	switch host {
	case "1drv.ms", "onedrive.live.com":
		return true
	case "mediafire.com":
		return strings.HasPrefix(u.Path, "/file") || strings.HasPrefix(u.Path, "/folder/")
	case "drive.google.com":
		return !strings.HasSuffix(u.Path, "/uc")
	case "dropbox.com":
		return query.Get("dl") != "1" && query.Get("raw") != "1"
	case "github.com":
		return gitHubPage.MatchString(u.Path) && !query.Has("raw")
	}
	return strings.HasSuffix(host, ".itch.io") || installer.IsPageOnly(link)
}

// isPageFor is isPage for a pack of some size. Google Drive shows a virus-scan notice in place of a large file.
func isPageFor(link string, size int64) bool {
	const maxScannedBytes = 100_000_000
	u, err := url.Parse(link)
	return isPage(link) || err == nil && strings.EqualFold(u.Hostname(), "drive.google.com") && size > maxScannedBytes
}

// CheckBaseURL says why the packs can't be served from below address, or returns nil.
func CheckBaseURL(address string) error {
	u, err := url.Parse(address)
	switch {
	case err != nil || u.Scheme != "https" || u.Hostname() == "" || strings.ContainsAny(address, "?# "):
		return errors.New("give an https:// address, without a space, ? or #")
	case installer.IsPageOnly(address):
		return hint.New("a Mega link doesn't keep file names", "put it in the list of links")
	case isPage(below(address, "pack.zip")):
		return hint.New("it is a share page, which serves no file below it", "put it in the list of links")
	}
	return nil
}

func below(address, name string) string {
	return strings.TrimRight(address, "/") + "/" + url.PathEscape(name)
}
