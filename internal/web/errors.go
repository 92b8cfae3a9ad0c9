package web

import (
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"strconv"
	"time"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
)

// The causes of a failure, for [errors.Is]. See also [IsTemporary].
var (
	ErrAddress     = errors.New("the address may not be requested")
	ErrNotFound    = errors.New("the server has no such file") // 404 or 410
	ErrRefused     = errors.New("the server refuses access")   // 401 or 403
	ErrPage        = errors.New("the server sent a web page instead of the file")
	ErrLFSPointer  = errors.New("the server sent a Git LFS pointer instead of the file")
	ErrWrongFile   = errors.New("the server has another file")
	ErrTooLarge    = errors.New("the server's file is too large")
	ErrClock       = errors.New("the server's certificate is not valid yet")
	ErrCertificate = errors.New("the server's certificate is not trusted")

	errStalled   = errors.New("the server stopped answering")
	errTemporary = errors.New("the failure is temporary")
)

// IsTemporary reports whether a later try may work: the server is busy (429, 5xx), is silent or
// can't be reached, or the connection was cut. Such an error says nothing about the file.
func IsTemporary(err error) bool { return errors.Is(err, errTemporary) }

// Temporary returns err as one for which IsTemporary is true.
func Temporary(err error) error { return Mark(errTemporary, err) }

// Mark returns an error with err's text that matches both err and cause.
func Mark(cause, err error) error { return &marked{cause, err} }

type marked struct{ cause, err error }

func (m *marked) Error() string   { return m.err.Error() }
func (m *marked) Unwrap() []error { return []error{m.err, m.cause} }

// A StatusError is an answer whose status is not the one that was needed.
type StatusError struct {
	Code       int
	Message    string        // the server's own explanation, or ""
	RetryAfter time.Duration // the wait that the server asks for, up to a minute
}

func (e *StatusError) Error() string {
	text := fmt.Sprintf("the server answered %d %s", e.Code, http.StatusText(e.Code))
	if e.Message != "" {
		text += fmt.Sprintf(" (%.300s)", e.Message)
	}
	return text
}

// Is matches the cause that the status stands for.
func (e *StatusError) Is(target error) bool {
	switch e.Code {
	case http.StatusNotFound, http.StatusGone:
		return target == ErrNotFound
	case http.StatusUnauthorized, http.StatusForbidden:
		return target == ErrRefused
	case http.StatusRequestTimeout, http.StatusTooManyRequests:
		return target == errTemporary
	}
	return e.Code >= http.StatusInternalServerError && target == errTemporary
}

// HasStatus reports whether err is an answer with that status.
func HasStatus(err error, code int) bool {
	status, ok := errors.AsType[*StatusError](err)
	return ok && status.Code == code
}

// connectionError classifies an error that came in place of an answer, or in the middle of one.
func connectionError(err error, now time.Time) error {
	if invalid, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return certificateError(invalid, now)
	}
	switch {
	case errors.Is(err, ErrAddress), errors.As(err, new(*fs.PathError)):
		// A refused redirect, or a local file that can't be uploaded, would fail again.
		return err
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return Temporary(Mark(io.ErrUnexpectedEOF, errors.New("the connection was cut")))
	}
	return Temporary(err)
}

func certificateError(invalid *tls.CertificateVerificationError, now time.Time) error {
	today := now.Format(time.DateOnly)
	for _, certificate := range invalid.UnverifiedCertificates {
		if now.Before(certificate.NotBefore) {
			return hint.Wrapf(ErrClock, "set this computer's clock, which says that today is %s", today)
		}
	}
	err := fmt.Errorf("%w (%w)", ErrCertificate, invalid.Err)
	if chain := invalid.UnverifiedCertificates; len(chain) > 0 && now.After(chain[0].NotAfter) {
		return hint.Wrapf(err, "if today is not %s, set this computer's clock, and otherwise tell the server's administrator", today)
	}
	return hint.Wrap(err, "check the address, and whether a proxy or an antivirus intercepts https")
}

// withNextStep adds the next step for err's cause, unless err has one.
func withNextStep(err error) error {
	switch {
	case err == nil || hint.Has(err):
		return err
	case IsTemporary(err) && errors.As(err, new(*StatusError)):
		return hint.Wrap(err, "try again later")
	case IsTemporary(err):
		return hint.Wrap(err, "check the connection, and try again later")
	case errors.Is(err, ErrNotFound):
		return hint.Wrap(err, "check the address")
	case errors.Is(err, ErrRefused):
		return hint.Wrap(err, "check that anyone may download the file without signing in")
	case errors.Is(err, ErrPage):
		return hint.Wrap(err, "open the address in a browser to see the page: if it is a sign-in or a check for robots, ask the server's administrator to let programs through")
	case errors.Is(err, ErrLFSPointer):
		return hint.Wrap(err, "remove the line for this kind of file from the repository's .gitattributes, and publish again")
	case errors.Is(err, ErrWrongFile):
		return hint.Wrap(err, "check the address, or upload the file again")
	}
	return err
}

// StatusError returns the error for an answer's status.
func (c *Client) StatusError(resp *http.Response) *StatusError {
	status := &StatusError{Code: resp.StatusCode}
	header := resp.Header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(header, 10, 64); err == nil {
		status.RetryAfter = time.Duration(min(seconds, uint64(maxRetryAfter.Seconds()))) * time.Second
	} else if at, err := http.ParseTime(header); err == nil {
		status.RetryAfter = min(at.Sub(c.options.Clock.Now()), maxRetryAfter)
	}
	return status
}
