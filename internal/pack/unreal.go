package pack

import (
	"errors"
	"fmt"
	"os"
	"regexp"

	"github.com/lifeplay-revival/reprise/internal/iostore"
)

// A ContainerFormat holds the version numbers of a container's files. A number is 0 where it is unknown.
// No cooked file names its Unreal, so these numbers are all that tells which one wrote it.
type ContainerFormat struct {
	TOC    int
	Header int // of the container header, inside the .ucas
	Pak    int
}

// unreals is oldest first. A new Unreal needs a row here, and iostore must be able to read its files.
var unreals = []struct {
	version string
	writes  ContainerFormat
}{
	{"4.27", ContainerFormat{3, 0, 11}},
	{"5.0", ContainerFormat{5, 1, 11}},
	{"5.1", ContainerFormat{5, 2, 11}},
	{"5.2", ContainerFormat{5, 2, 11}},
	{"5.3", ContainerFormat{5, 3, 11}},
	{"5.4", ContainerFormat{6, 3, 11}},
	{"5.5", ContainerFormat{8, 4, 11}},
	{"5.6", ContainerFormat{8, 5, 11}},
	{"5.7", ContainerFormat{8, 5, 12}},
	{"5.8", ContainerFormat{8, 5, 12}},
	{"6.0", ContainerFormat{10, 0, 15}}, // seen in a development build; iostore doesn't read it
}

// formatOfUnreal returns what a version of Unreal such as 5.8 or 5.8.1 writes, if that is known.
func formatOfUnreal(version string) (format ContainerFormat, known bool) {
	for _, unreal := range unreals {
		if sameUnreal(unreal.version, version) {
			return unreal.writes, true
		}
	}
	return ContainerFormat{}, false
}

var majorAndMinor = regexp.MustCompile(`^\d+(\.\d+)?`)

func sameUnreal(a, b string) bool {
	return CompareVersions(majorAndMinor.FindString(a), majorAndMinor.FindString(b)) == 0
}

// ReadContainerFormat reads the version of a .utoc, such as a game's Content/Paks/global.utoc.
// It reads only the first bytes, so it also works for an encrypted file or an unknown version.
func ReadContainerFormat(tocPath string) (ContainerFormat, error) {
	f, err := os.Open(tocPath)
	if err != nil {
		return ContainerFormat{}, err
	}
	defer f.Close()
	version, err := iostore.ReadTOCVersion(f)
	if errors.As(err, new(iostore.DamageError)) {
		err = fmt.Errorf("%s: %w", tocPath, err)
	}
	return ContainerFormat{TOC: version}, err
}

// fits reports whether one Unreal may have written both formats: no number that both know differs.
func (f ContainerFormat) fits(other ContainerFormat) bool {
	agree := func(a, b int) bool { return a == 0 || b == 0 || a == b }
	return agree(f.TOC, other.TOC) && agree(f.Header, other.Header) && agree(f.Pak, other.Pak)
}

// Unreals returns the known versions of Unreal that write this format, oldest first.
func (f ContainerFormat) Unreals() []string {
	var versions []string
	for _, unreal := range unreals {
		if f.TOC != 0 && f.fits(unreal.writes) {
			versions = append(versions, unreal.version)
		}
	}
	return versions
}

// Unreal spells Unreals as "5.5" or "5.7 to 5.8". It is empty if there is none.
func (f ContainerFormat) Unreal() string {
	versions := f.Unreals()
	switch len(versions) {
	case 0:
		return ""
	case 1:
		return versions[0]
	}
	return versions[0] + " to " + versions[len(versions)-1]
}

// writer names the Unreal that writes this format, for a message.
func (f ContainerFormat) writer() string {
	if name := f.Unreal(); name != "" {
		return "Unreal " + name
	}
	numbers := fmt.Sprintf(".utoc version %d", f.TOC)
	if f.Header != 0 {
		numbers += fmt.Sprintf(", header version %d", f.Header)
	}
	if f.Pak != 0 {
		numbers += fmt.Sprintf(", .pak version %d", f.Pak)
	}
	return "an unknown Unreal (" + numbers + ")"
}
