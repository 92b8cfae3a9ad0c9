package recipe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/pack/cooked"
	"github.com/lifeplay-revival/reprise/internal/pack/mount"
)

var (
	// ErrExists is the error for a recipe or a pack that is there already.
	ErrExists = errors.New("exists, and is left as it is")
	// ErrNotPacked is the error of [Packer.Compare] for a recipe whose pack is not there.
	ErrNotPacked = errors.New("the pack is not made")
)

// An OutOfDateError tells that a recipe or a pack is not what its inputs give now.
type OutOfDateError struct {
	Path    string
	Reasons []string // each thing that changed
	// BaseChanged tells that one of them is the base, so that the pack should be no base in its turn.
	BaseChanged bool
}

func (e *OutOfDateError) Error() string {
	return e.Path + " is out of date: " + strings.Join(e.Reasons, ", and ")
}

// outOfDate returns nil if there is no reason.
func outOfDate(path string, reasons ...string) error {
	if len(reasons) == 0 {
		return nil
	}
	return &OutOfDateError{Path: path, Reasons: reasons}
}

// A problemList is all that is wrong with one recipe.
type problemList struct {
	path     string
	problems []error
}

func (l *problemList) Error() string {
	const shown = 50
	var list strings.Builder
	for _, problem := range l.problems[:min(len(l.problems), shown)] {
		fmt.Fprintf(&list, "\n- %v", problem)
	}
	return fmt.Sprintf("%s has %d problems:%s", l.path, len(l.problems), &list)
}

// Is finds ErrExists among the problems. There is no Unwrap, since no one next step stands for them all.
func (l *problemList) Is(target error) bool { return errors.Is(errors.Join(l.problems...), target) }

const getBaseAgain = "get a sound copy of this base, and build the recipe again"

// repairAdvice is the next step for a damaged zip, which is the base or else holds the engine's output.
func repairAdvice(m *mount.Mount, base string) string {
	if m.Path == base {
		return getBaseAgain
	}
	return "delete this file, and run again"
}

// A damageError names a zip that can't be read, which is then the only problem worth telling.
type damageError struct{ error }

func (e damageError) Unwrap() error { return e.error }

// blameZip returns the damage of m's zip in place of err, if it has any. Its members are
// copied without inflating, so they are only checked once something has failed.
func blameZip(ctx context.Context, m *mount.Mount, err error, next string) error {
	if errors.As(err, new(*cooked.Error)) {
		return err // the files that it tells of were read whole
	}
	if damage := m.Verify(ctx); damage != nil {
		return cmp.Or(ctx.Err(), error(damageError{hint.Wrap(fmt.Errorf("%s: %w", m.Path, damage), next)}))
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

// withoutDrafts takes out of err the names of unfinished files, which are gone by the time that it is read.
func withoutDrafts(err error) error {
	if err == nil || !draftName.MatchString(err.Error()) {
		return err
	}
	return &rewordedError{draftName.ReplaceAllString(err.Error(), "(temporary)"), err}
}
