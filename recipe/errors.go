package recipe

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/pack/mount"
)

// refuse returns one error that lists the recipe's problems, or nil if there are none.
func (r *Recipe) refuse(problems []error) error {
	const shown = 50
	switch len(problems) {
	case 0:
		return nil
	case 1:
		return fmt.Errorf("%s: %w", r.path, problems[0])
	}
	var list strings.Builder
	for _, problem := range problems[:min(len(problems), shown)] {
		fmt.Fprintf(&list, "\n- %v", problem)
	}
	return fmt.Errorf("%s has %d problems:%s", r.path, len(problems), &list)
}

const getBaseAgain = "get a sound copy of this pack"

// repairAdvice is the next step for a damaged zip, which is either the base or a checkpoint.
func repairAdvice(m *mount.Mount, base string) string {
	if m.Path == base {
		return getBaseAgain
	}
	return "delete this file, and run again"
}

// blameZip returns the damage in m's zip in place of err, if it has any. Its members are copied
// without being inflated, so their damage shows up later, as some other failure.
func blameZip(ctx context.Context, m *mount.Mount, err error, next string) error {
	if damage := m.Verify(ctx); damage != nil {
		return cmp.Or(ctx.Err(), hint.Wrap(fmt.Errorf("%s: %w", m.Path, damage), next))
	}
	return err
}

// A rewordedError is an error under another text.
type rewordedError struct {
	text string
	err  error
}

func (e *rewordedError) Error() string { return e.text }
func (e *rewordedError) Unwrap() error { return e.err }

var draftName = regexp.MustCompile(`\.reprise-draft-\w+`)

// withoutDraftNames takes the names of unfinished files out of err, since they are gone by the time that it is read.
func withoutDraftNames(err error) error {
	if err == nil || !draftName.MatchString(err.Error()) {
		return err
	}
	return &rewordedError{draftName.ReplaceAllString(err.Error(), "(temporary)"), err}
}
