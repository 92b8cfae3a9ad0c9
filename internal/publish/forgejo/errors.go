package forgejo

import (
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/web"
)

// The causes of a failure, for [errors.Is], beside those of package web. Errors carry their next step.
var (
	ErrNoRepository  = errors.New("there is no such repository, or it is private")
	ErrNotForgejo    = errors.New("the server doesn't answer as Forgejo does")
	ErrPrivate       = errors.New("the repository is private, so players can't download from it")
	ErrReadOnly      = errors.New("the repository is archived or a mirror, so it can't be changed")
	ErrNoReleases    = errors.New("the repository has its releases turned off")
	ErrEmpty         = errors.New("the repository has no commit, so it can't have a release")
	ErrNoBranch      = errors.New("the repository has no such branch")
	ErrNoToken       = errors.New("there is no token")
	ErrBadToken      = errors.New("the token is refused")
	ErrNoPush        = errors.New("the token's owner may not write to the repository")
	ErrProtected     = errors.New("the branch is protected")
	ErrSignedCommits = errors.New("the branch requires signed commits, or protects these files")
	ErrQuota         = errors.New("the account's storage quota is used up")
	ErrTooLarge      = errors.New("the upload is larger than the server accepts")
	ErrConflict      = errors.New("someone else has changed the same files in the repository")
)

const tokenAdvice = "make one with the permission to write to repositories, under Settings > Applications, and put it in " + TokenVariable

var advice = map[error]string{
	ErrNoRepository:  "check the address, or create it there as a public repository",
	ErrNotForgejo:    "give the address of the repository's front page",
	ErrPrivate:       "make the repository and its owner public, in their settings",
	ErrReadOnly:      "change that in its settings, or give another repository",
	ErrNoReleases:    "turn them on, in its settings",
	ErrEmpty:         "add any file to it",
	ErrNoBranch:      "restore the branch in the repository",
	ErrNoToken:       tokenAdvice,
	ErrBadToken:      tokenAdvice,
	ErrNoPush:        "ask for write access to it",
	ErrProtected:     "let the token's owner push to it, under Settings > Branches in the repository",
	ErrSignedCommits: "turn off \"Require signed commits\" and the protected file patterns, under Settings > Branches in the repository",
	ErrQuota:         "ask the forge's administrator for a larger quota, and run the same command again",
	ErrTooLarge:      "ask the forge's administrator to raise the limit on uploads, which is often the reverse proxy's (client_max_body_size in nginx)",
	ErrConflict:      "run the same command again",
}

// failure returns one of the causes above with its next step, and with detail unless that is nil.
func failure(cause, detail error) error {
	if detail == nil {
		return hint.Wrap(cause, advice[cause])
	}
	return hint.Wrap(fmt.Errorf("%w: %w", cause, detail), advice[cause])
}

// StopsUploads reports whether err would also fail the upload of any other pack, so that the caller should stop.
func StopsUploads(err error) bool {
	for _, cause := range []error{ErrQuota, ErrNoToken, ErrBadToken, ErrNoPush, ErrReadOnly, ErrEmpty, web.ErrClock, web.ErrCertificate} {
		if errors.Is(err, cause) {
			return true
		}
	}
	return false
}

// refusal gives its cause to an error status of the API. Forgejo has no codes for its errors, so
// its message is all that tells a quota from a limit on size, or a token's scope from its owner's rights.
func refusal(status *web.StatusError, isPage bool) error {
	message := strings.ToLower(status.Message)
	switch {
	case web.IsTemporary(status):
		return status
	case status.Code == http.StatusRequestEntityTooLarge && strings.Contains(message, "quota"):
		return failure(ErrQuota, status)
	case status.Code == http.StatusRequestEntityTooLarge:
		return failure(ErrTooLarge, status)
	case isPage && status.Code == http.StatusNotFound:
		return failure(ErrNotForgejo, errors.New(status.Error()))
	case isPage:
		// The status is that of a proxy or a bot wall, so it must not be read as the forge's.
		return fmt.Errorf("%w, with status %d", errPage, status.Code)
	case status.Code == http.StatusUnauthorized, status.Code == http.StatusForbidden && strings.Contains(message, "scope"):
		return failure(ErrBadToken, status)
	case status.Code == http.StatusLocked:
		return failure(ErrReadOnly, status)
	}
	return status
}

var errPage = web.Mark(web.ErrPage, errors.New("a web page answered instead of the forge"))
