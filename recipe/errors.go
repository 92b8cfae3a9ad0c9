package recipe

import (
	"errors"
	"fmt"
	"strings"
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
