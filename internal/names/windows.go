package names

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

const maxLength = 255

var device = regexp.MustCompile(`(?i)^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)`)

// CheckFile says why name can't be one element of a path on Windows, or returns nil.
// The error reads as the rest of a sentence that starts with the name.
func CheckFile(name string) error {
	switch {
	case name == "":
		return errors.New("is empty")
	case !utf8.ValidString(name):
		return errors.New("is not valid UTF-8")
	case len(utf16.Encode([]rune(name))) > maxLength:
		return fmt.Errorf("is longer than %d characters", maxLength)
	case strings.HasSuffix(name, ".") || strings.HasSuffix(name, " "):
		return errors.New("ends with a dot or a space, which Windows trims")
	case device.MatchString(name):
		return errors.New("is a name that Windows reserves for a device")
	}
	for _, r := range name {
		if unicode.IsControl(r) || strings.ContainsRune(`<>:"/\|?*`, r) {
			return fmt.Errorf("holds %q, which Windows forbids in a name", r)
		}
	}
	return nil
}

// Fold returns a key that is equal for names that differ only by case, or by how accents are composed.
func Fold(name string) string {
	return strings.ToLower(strings.ToUpper(norm.NFC.String(name)))
}

// Compare orders names with case ignored.
func Compare(a, b string) int { return strings.Compare(Fold(a), Fold(b)) }

// IsSystemFile reports whether name is a file that Explorer or Finder leaves in a folder:
// desktop.ini, Thumbs.db or .DS_Store, in any case. Of a path, only the last element counts.
func IsSystemFile(name string) bool {
	switch strings.ToLower(name[strings.LastIndexAny(name, `/\`)+1:]) {
	case "desktop.ini", "thumbs.db", ".ds_store":
		return true
	}
	return false
}
