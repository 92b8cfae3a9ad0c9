package recipe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/recipe/internal/mount"
)

// joinProblems returns one error that lists the recipe's problems, or nil if there are none.
func (r *Recipe) joinProblems(problems []error) error {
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

// preferZipDamage returns the damage in m's zip in place of err, if it has any. Its members are copied
// without being inflated, so their damage shows up later, as some other failure.
func preferZipDamage(ctx context.Context, m *mount.Mount, err error, next string) error {
	if damage := m.Verify(ctx); damage != nil {
		return cmp.Or(ctx.Err(), hint.Wrap(fmt.Errorf("%s: %w", m.Path, damage), next))
	}
	return err
}

// explainFault names the base as the cause of unusable cooked files that were copied from it.
func (r *run) explainFault(err error) error {
	fault, isFault := errors.AsType[*pack.Fault](err)
	if !isFault {
		return err
	}
	cause, _ := hint.Split(fault.Err)
	switch {
	case fault.Kind != pack.BadCookedFiles && fault.Kind != pack.OtherUnreal:
		return hint.Wrap(fmt.Errorf("the new pack fails its check: %s", cause), "correct "+r.path+", or delete it and run produce")
	case r.needsEngine():
		return hint.Wrap(fmt.Errorf("the engine's output can't be used: %s", cause), CookAgain(r.City()))
	}
	return hint.Wrap(fmt.Errorf("the cooked files of %s can't be used: %s", r.base, cause), "get a sound copy of it, or "+CookAgain(r.City()))
}

// CookAgain is the next step for cooked files that the game can't use.
func CookAgain(city string) string {
	if strings.ContainsAny(city, " '&()") {
		city = `"` + city + `"`
	}
	return "cook the city again with reprise produce --only " + city + " --recook"
}
