package fetch

import (
	"context"
	"errors"

	"github.com/lifeplay-revival/reprise/internal/cause"
	"github.com/lifeplay-revival/reprise/internal/web"
)

// ReadFresh returns a small document, such as a list of cities, in one try and past any cache. A web page is an error.
func (s *Store) ReadFresh(ctx context.Context, link string, limit int64) ([]byte, error) {
	if err := CheckURL(link); err != nil {
		return nil, err
	}
	data, err := s.client.GetFresh(ctx, link, limit)
	return data, tagCause(err)
}

// tagCause gives the kind that players are told of to an error that a server's answer caused.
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
