package catalog

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// spelledOut holds the game's names that no rule can turn into a title. Each has its title, and
// then the other names that players may type.
var spelledOut = map[string][]string{
	"00BathCC":          {"Bath City Centre"},
	"EsslingenamNeckar": {"Esslingen am Neckar"},
	"KitchenerWaterloo": {"Kitchener-Waterloo"},
	"LA":                {"Los Angeles"},
	"NYC":               {"New York City", "New York"},
	"RiodeJaneiro":      {"Rio de Janeiro"},
	"SaltLake":          {"Salt Lake City"},
	"StLouis":           {"St. Louis", "Saint Louis"},
}

var endsInState = regexp.MustCompile(`^(.*\p{Ll})(A[KLRZ]|C[AOT]|D[CE]|FL|GA|HI|I[ADLN]|K[SY]|LA|M[ADEINOST]|N[CDEHJMVY]|O[HKR]|PA|RI|S[CD]|T[NX]|UT|V[AT]|W[AIVY])$`)

// Title returns a city's name as players read it, from the game's own name alone:
// "Hong Kong" for HongKong, and "Allentown, PA" for AllentownPA.
func Title(city string) string {
	if spellings, ok := spelledOut[city]; ok {
		return spellings[0]
	}
	if m := endsInState.FindStringSubmatch(city); m != nil {
		return spaced(m[1]) + ", " + m[2]
	}
	return spaced(city)
}

// SearchNames returns the names that mean a city when a player types one whole, its title first.
func SearchNames(city string) []string {
	spellings := slices.Clone(spelledOut[city])
	if spellings == nil {
		spellings = []string{Title(city)}
	}
	return slices.Compact(append(spellings, city))
}

// spaced puts a space wherever a capital follows a small letter, except in a name such as McAllen.
func spaced(name string) string {
	var b strings.Builder
	previous := ' '
	for _, r := range strings.ReplaceAll(name, "_", " ") {
		if unicode.IsLower(previous) && unicode.IsUpper(r) && !strings.HasSuffix(b.String(), "Mc") {
			b.WriteByte(' ')
		}
		b.WriteRune(r)
		previous = r
	}
	return b.String()
}
