package pack

import (
	"errors"
	"fmt"
	"slices"

	"github.com/lifeplay-revival/reprise/internal/iostore"
)

// findings are what is wrong with cooked files. Each is a sentence that names its file.
type findings struct{ otherUnreal, damage, warnings []string }

func (f *findings) add(other findings) {
	f.otherUnreal = append(f.otherUnreal, other.otherUnreal...)
	f.damage = append(f.damage, other.damage...)
	f.warnings = append(f.warnings, other.warnings...)
}

func (f findings) failures() []string { return slices.Concat(f.otherUnreal, f.damage) }

func (f findings) err() error {
	if len(f.failures()) == 0 {
		return nil
	}
	kind := BadCookedFiles
	if len(f.otherUnreal) > 0 {
		kind = OtherUnreal
	}
	return newFault(kind, errors.New(firstFew(f.failures())))
}

func (f *findings) damagef(format string, args ...any) {
	f.damage = append(f.damage, fmt.Sprintf(format, args...))
}

func (f *findings) warnf(format string, args ...any) {
	f.warnings = append(f.warnings, fmt.Sprintf(format, args...))
}

// addUnreadable notes why iostore refused a file. Any other error is the reader's, and is returned.
func (f *findings) addUnreadable(file File, err error) error {
	switch {
	case err == nil:
	case file.Size == 0:
		f.damagef("%s is empty", file.name())
	case errors.As(err, new(iostore.DamageError)):
		f.damagef("%s is damaged: %v", file.name(), err)
	case errors.As(err, new(iostore.UnsupportedError)):
		f.damagef("%s can't be checked: %v", file.name(), err)
	default:
		return err
	}
	return nil
}
