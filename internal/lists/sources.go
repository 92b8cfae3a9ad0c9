package lists

import (
	"path"
	"slices"
	"strings"
	"time"

	"github.com/lifeplay-revival/reprise/internal/winname"
)

var sourceShape = pairShape{
	name: "zip", value: "date",
	nameWords:  []string{"zip", "zips", "archive", "fichier", "file", "filename", "source", "nom", "name", "ville", "city"},
	valueWords: []string{"date", "dates", "jour", "day", "added", "ajout", "ajouté"},
	isValue:    looksLikeDate,
	isData:     func(cells []string) bool { return len(cells) > 1 && slices.ContainsFunc(cells, isSourceFile) },
}

// Sources reads a "zip;date" list. It returns days such as "2018-08-31", keyed by
// winname.Fold of the zip's file name. A zip without a date is left out.
func Sources(path string) (map[string]string, error) {
	l, err := open(path, func(cell string) bool { return looksLikeDate(cell) || isSourceFile(cell) })
	if err != nil {
		return nil, err
	}
	pairs, err := l.pairs(sourceShape)
	if err != nil {
		return nil, err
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
	if err := l.err(); err != nil {
		return nil, err
	}
	return days, nil
}

func isSourceFile(cell string) bool {
	return slices.Contains([]string{".zip", ".uasset", ".uexp"}, strings.ToLower(path.Ext(cell)))
}

// sourceKey drops a folder, and restores the extension that Explorer hides.
func sourceKey(name string) string {
	name = name[strings.LastIndexAny(name, `/\`)+1:]
	if !isSourceFile(name) {
		name += ".zip"
	}
	return winname.Fold(name)
}
