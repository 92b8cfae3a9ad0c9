// Package fetch brings a pack's zip into Saved/Downloads, from a server, the
// browser's folder or a chosen file, and only ever names it once its hash is right.
package fetch

import (
	"fmt"
	"net/url"
	"strings"
)

var megaDomains = []string{"mega.nz", "mega.co.nz", "mega.io", "mega.app"}

// IsPageOnly reports whether link is Mega's.
func IsPageOnly(link string) bool {
	// Not url.Parse: a link typed without its scheme, or with a stray %, is Mega's all the same.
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

// CheckURL says why the program may not request link, or returns nil.
func CheckURL(link string) error {
	u, err := url.Parse(link)
	switch {
	case err != nil || u.Scheme != "https" || u.Hostname() == "":
		return fmt.Errorf("%s is not an https address", link)
	case IsPageOnly(link):
		return fmt.Errorf("%s is a Mega link, which only a browser may open", link)
	}
	return nil
}
