package lists

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/lifeplay-revival/reprise/internal/names"
)

// "ajout" and "modifi" are also what remains of "ajouté" and "modifié" in a list that isn't UTF-8.
var sourceLayout = layout{
	name: "zip", value: "date",
	nameWords:  []string{"zip", "zips", "archive", "fichier", "file", "filename", "source", "nom", "name", "ville", "city"},
	valueWords: []string{"date", "dates", "jour", "day", "added", "ajout", "ajouté", "modified", "modifi", "modifié", "uploaded"},
	isValue:    looksLikeDate,
	isName:     isSourceFile,
	isData:     func(cells []string) bool { return len(cells) > 1 && slices.ContainsFunc(cells, isSourceFile) },
}

// Sources is a "zip;date" list.
type Sources struct {
	path  string
	pairs []pair
	days  map[string]string // by sourceKey
}

// ParseSources reads the content of a "zip;date" list. Its errors name the list by path.
func ParseSources(path string, data []byte) (Sources, error) {
	l, err := parse(path, data, func(cell string) bool { return looksLikeDate(cell) || isSourceFile(cell) })
	if err != nil {
		return Sources{}, err
	}
	pairs, err := l.pairs(sourceLayout)
	if err != nil {
		return Sources{}, err
	}
	order := dateOrderOf(pairs)
	days := map[string]string{}
	for _, p := range pairs {
		key := sourceKey(p.name)
		for _, cell := range p.values {
			date, err := parseDate(cell, order)
			day := date.Format(time.DateOnly)
			switch {
			case err != nil:
				l.problem(p.line, "%s %v", quote(cell), err)
			case days[key] != "" && days[key] != day:
				l.problem(p.line, "%s has two dates, %s and %s; keep one", quote(p.name), days[key], day)
			default:
				days[key] = day
			}
		}
	}
	return Sources{path, pairs, days}, l.err()
}

// Date returns the day that the list gives for a file, such as "2018-08-31", or "".
func (s Sources) Date(file string) string { return s.days[sourceKey(file)] }

// Files returns the file names that the list has a row for, with a date or without.
func (s Sources) Files() (files []string) {
	for _, p := range s.pairs {
		// A bare name without a date may be the title of a section.
		if name := baseName(p.name); isSourceFile(name) {
			files = append(files, name)
		} else if len(p.values) > 0 {
			files = append(files, name+".zip")
		}
	}
	return files
}

// Warnings compares the list with the source files that were found, of which some are chosen.
// It warns of dated rows that match no file, and of chosen files that have no row. A row whose
// date is empty says that it is not known, and gets no warning. Files may be given as paths.
func (s Sources) Warnings(found, chosen []string) []string {
	warnings := s.unmatchedRows(found)
	if undated := s.withoutRow(chosen); len(undated) > 0 {
		warnings = append(warnings, fmt.Sprintf("%s has no row, and so no date, for %s", s.path, firstOf(undated)))
	}
	return warnings
}

// withoutRow returns the names of the files that the list doesn't mention.
func (s Sources) withoutRow(files []string) (missing []string) {
	hasRow := map[string]bool{}
	for _, p := range s.pairs {
		hasRow[sourceKey(p.name)] = true
	}
	for _, file := range files {
		if !hasRow[sourceKey(file)] {
			missing = append(missing, baseName(file))
		}
	}
	return missing
}

// unmatchedRows returns the warnings on dated rows that name none of the files.
func (s Sources) unmatchedRows(files []string) []string {
	exists := map[string]bool{}
	for _, file := range files {
		exists[sourceKey(file)] = true
	}
	// A mistyped name leaves its file without a row, so only such files are suggested.
	fileOf := map[string]string{}
	for _, file := range s.withoutRow(files) {
		fileOf[withoutZip(file)] = file
	}
	candidates := slices.Sorted(maps.Keys(fileOf))

	var warnings, unmatched []string
	for _, p := range s.pairs {
		if len(p.values) == 0 || exists[sourceKey(p.name)] {
			continue
		}
		near := ""
		if len(warnings)+len(unmatched) < maxSuggestions {
			near = names.Nearest(withoutZip(baseName(p.name)), candidates)
		}
		if near == "" {
			unmatched = append(unmatched, fmt.Sprintf("%s (line %d)", quote(p.name), p.line))
		} else {
			warnings = append(warnings, fmt.Sprintf("%s, line %d: %s matches no zip; did you mean %s?", s.path, p.line, quote(p.name), fileOf[near]))
		}
	}
	// The list may cover the whole collection while only a lot is downloaded, so these share a line.
	if len(unmatched) > 0 {
		warnings = append(warnings, fmt.Sprintf("%s: no zip matches %s", s.path, firstOf(unmatched)))
	}
	return warnings
}

// Suggestions are limited because each one is compared with every file.
const maxSuggestions = 300

func firstOf(items []string) string {
	if more := len(items) - maxProblems; more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:maxProblems], ", "), more)
	}
	return strings.Join(items, ", ")
}

func baseName(name string) string { return name[strings.LastIndexAny(name, `/\`)+1:] }

func isSourceFile(cell string) bool {
	return slices.Contains([]string{".zip", ".uasset", ".uexp"}, strings.ToLower(path.Ext(cell)))
}

// sourceKey drops a folder, and restores the extension that Explorer hides.
func sourceKey(name string) string {
	name = baseName(name)
	if !isSourceFile(name) {
		name += ".zip"
	}
	return names.Fold(name)
}
