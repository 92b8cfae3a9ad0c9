package fetch

import (
	"context"
	"errors"

	"github.com/lifeplay-revival/reprise/internal/cause"
	"github.com/lifeplay-revival/reprise/internal/web"
)

// ReadSmall returns a small document, such as the index, in one try. A web page is an error.
func (s *Store) ReadSmall(ctx context.Context, link string, limit int64) ([]byte, error) {
	return s.read(ctx, web.Request{URL: link}, limit)
}

// ReadFresh is ReadSmall for a document that changes, and that a cache must not serve.
func (s *Store) ReadFresh(ctx context.Context, link string, limit int64) ([]byte, error) {
	return s.read(ctx, s.client.Fresh(link), limit)
}

func (s *Store) read(ctx context.Context, request web.Request, limit int64) ([]byte, error) {
	if err := CheckURL(request.URL); err != nil {
		return nil, err
	}
	data, err := s.client.GetOnce(ctx, request, limit)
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
