// Package fetch brings a pack's zip into Saved/Downloads, from a server, the browser's
// folder or a chosen file. The zip gets its final name only once its hash is right.
package fetch

import (
	"fmt"
	"net/url"

	"github.com/lifeplay-revival/reprise/internal/web"
)

// CheckURL says why citymaps may not request link, or returns nil. It is stricter than
// [web.CheckURL], so that a list of cities can't reach the plain http services of a player's computer.
func CheckURL(link string) error {
	if u, err := url.Parse(link); err != nil || u.Scheme != "https" {
		return fmt.Errorf("%s is not an https address", link)
	}
	return web.CheckURL(link)
}
