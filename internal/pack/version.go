package pack

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
)

var versionPattern = regexp.MustCompile(`^[0-9][0-9A-Za-z]*(\.[0-9][0-9A-Za-z]*)*$`)

// CheckVersion says why v is not a version, or returns nil.
func CheckVersion(v string) error {
	if len(v) > 64 || !versionPattern.MatchString(v) {
		return fmt.Errorf("%q is not a version such as 1.0.2 or 2026.10.2.2a", v)
	}
	return nil
}

// CompareVersions orders versions part by part, each by its number and then its letters. A missing part is 0.
func CompareVersions(a, b string) int {
	for a != "" || b != "" {
		var partA, partB string
		partA, a, _ = strings.Cut(a, ".")
		partB, b, _ = strings.Cut(b, ".")
		numberA, lettersA := splitPart(partA)
		numberB, lettersB := splitPart(partB)
		// The numbers are compared as text, so that none can overflow.
		if c := cmp.Or(cmp.Compare(len(numberA), len(numberB)), cmp.Compare(numberA, numberB), cmp.Compare(lettersA, lettersB)); c != 0 {
			return c
		}
	}
	return 0
}

func splitPart(part string) (number, letters string) {
	letters = strings.TrimLeft(part, "0123456789")
	return strings.TrimLeft(part[:len(part)-len(letters)], "0"), strings.ToLower(letters)
}
