package web

import (
	"fmt"
	"net/netip"
	"net/url"
	"regexp"
	"strings"
)

// CheckURL says why a client won't request link, or returns nil. The error matches ErrAddress.
// Plain http is allowed only for this computer's own addresses.
func CheckURL(link string) error {
	u, err := url.Parse(link)
	isSecure := err == nil && (u.Scheme == "https" || u.Scheme == "http" && isLoopback(u.Hostname()))
	switch {
	case !isSecure || u.Hostname() == "":
		return Mark(ErrAddress, fmt.Errorf("%s is not an https address", link))
	case IsMega(link):
		return Mark(ErrAddress, fmt.Errorf("%s is a Mega link, which only a browser may open", link))
	}
	return nil
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && address.IsLoopback()
}

// Host returns the name of link's server, or "" if link is not an address.
func Host(link string) string {
	u, err := url.Parse(link)
	if err != nil {
		return ""
	}
	return u.Hostname()
}

var megaDomains = []string{"mega.nz", "mega.co.nz", "mega.io", "mega.app"}

// IsMega reports whether link leads to Mega, whose terms forbid any client but its own.
func IsMega(link string) bool {
	// url.Parse would miss a link that was typed without its scheme, or with a stray %.
	link = strings.ToLower(strings.TrimSpace(link))
	if _, rest, ok := strings.Cut(link, "://"); ok {
		link = rest
	}
	if end := strings.IndexAny(link, "/?#"); end >= 0 {
		link = link[:end]
	}
	host, _, _ := strings.Cut(link[strings.LastIndex(link, "@")+1:], ":")
	for _, domain := range megaDomains {
		if strings.HasSuffix("."+strings.TrimSuffix(host, "."), "."+domain) {
			return true
		}
	}
	return false
}

// Google Drive shows a notice in place of a file that is too large for its virus scan.
const maxDriveBytes = 100_000_000

var gitHubPage = regexp.MustCompile(`^/[^/]+/[^/]+(?:/?$|/blob/|/tree/|/releases(?:/tag/|/latest/?$|/?$))`)

// IsSharePage reports whether link is known to lead to a page for a browser rather than to
// the file itself, which has size bytes. It goes by the address, and makes no request.
func IsSharePage(link string, size int64) bool {
	if IsMega(link) {
		return true
	}
	u, err := url.Parse(link)
	if err != nil {
		return false
	}
	query := u.Query()
	host := strings.TrimPrefix(strings.ToLower(u.Hostname()), "www.")
	switch host {
	case "1drv.ms", "onedrive.live.com":
		return true
	case "mediafire.com":
		return strings.HasPrefix(u.Path, "/file") || strings.HasPrefix(u.Path, "/folder/")
	case "drive.google.com":
		return !strings.HasSuffix(u.Path, "/uc") || size > maxDriveBytes
	case "dropbox.com":
		return query.Get("dl") != "1" && query.Get("raw") != "1"
	case "github.com":
		return gitHubPage.MatchString(u.Path) && !query.Has("raw")
	}
	return strings.HasSuffix(host, ".itch.io")
}
