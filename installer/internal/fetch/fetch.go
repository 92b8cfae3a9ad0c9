// Package fetch brings a pack's zip into Saved/Downloads, from a server or from a file of the
// player's. The zip gets its final name only once its hash is right.
package fetch

import (
	"context"
	"errors"
	"fmt"
	"net/url"

	"github.com/lifeplay-revival/reprise/internal/cause"
	"github.com/lifeplay-revival/reprise/internal/web"
)

// checkURL says why citymaps may not request link, or returns nil. It is stricter than
// [web.CheckURL], so that a list of cities can't reach the plain http services of a player's computer.
func checkURL(link string) error {
	if u, err := url.Parse(link); err != nil || u.Scheme != "https" {
		return fmt.Errorf("%s is not an https address", link)
	}
	return web.CheckURL(link)
}

// ReadFresh returns a small document, such as a list of cities, in one try and past any cache. A web page is an error.
func (s *Store) ReadFresh(ctx context.Context, link string, limit int64) ([]byte, error) {
	if err := checkURL(link); err != nil {
		return nil, err
	}
	data, err := s.client.GetFresh(ctx, link, limit)
	return data, tagCause(err)
}

// tagCause tags an error of package web with the kind that the window explains to players.
func tagCause(err error) error {
	switch {
	case errors.Is(err, web.ErrNotFound), errors.Is(err, web.ErrRefused):
		return cause.Tag(cause.NotOnHost, err)
	case errors.As(err, new(*web.StatusError)):
		return cause.Tag(cause.HostBusy, err)
	case errors.Is(err, web.ErrPage):
		return cause.Tag(cause.PageOnHost, err)
	case errors.Is(err, web.ErrLFSPointer):
		return cause.Tag(cause.OtherFileOnHost, err)
	}
	return err
}
