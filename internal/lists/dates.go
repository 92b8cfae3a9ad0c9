package lists

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/names"
)

const (
	timeOfDay = `(?:,?[ t]+\d\d?[:h]\d\d.*)?$`
	weekday   = `^(?:\pL+\.?,? )?`
)

var (
	yearFirstDate = regexp.MustCompile(`^(\d{4})[-/.](\d\d?)[-/.](\d\d?)` + timeOfDay)
	compactDate   = regexp.MustCompile(`^(20\d\d)(\d\d)(\d\d)$`)
	yearLastDate  = regexp.MustCompile(`^(\d\d?)([-/.])(\d\d?)[-/.](\d{4}|\d\d)` + timeOfDay)
	dayMonthDate  = regexp.MustCompile(weekday + `(\d\d?)(?:er|st|nd|rd|th)?[- ](\pL+)\.?,?[- ](\d{4}|\d\d)` + timeOfDay)
	monthDayDate  = regexp.MustCompile(weekday + `(\pL+)\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{4})` + timeOfDay)
	serialDate    = regexp.MustCompile(`^([45]\d{4})(?:[.,]\d+)?$`)

	dateForms = []*regexp.Regexp{yearFirstDate, compactDate, yearLastDate, dayMonthDate, monthDayDate, serialDate}

	monthNames = [12]string{
		"janvier january", "février fevrier february", "mars march", "avril april", "mai may", "juin june",
		"juillet july", "août aout august", "septembre september", "octobre october", "novembre november",
		"décembre decembre december",
	}

	errNotADate = hint.New("is not a date", "write it like 2018-08-31, or leave the cell empty")
)

// dateOrder is what a list's dates prove about the place of the day in one like 01/09/2018.
type dateOrder struct{ dayFirst, monthFirst bool }

func normalizeDate(cell string) string { return strings.Join(strings.Fields(names.Fold(cell)), " ") }

func looksLikeDate(cell string) bool {
	if !strings.ContainsAny(cell, "0123456789") {
		return false
	}
	text := normalizeDate(cell)
	return slices.ContainsFunc(dateForms, func(form *regexp.Regexp) bool { return form.MatchString(text) })
}

func dateOrderOf(pairs []pair) dateOrder {
	var order dateOrder
	for _, p := range pairs {
		for _, cell := range p.values {
			if m := yearLastDate.FindStringSubmatch(normalizeDate(cell)); m != nil {
				order.dayFirst = order.dayFirst || number(m[1]) > 12
				order.monthFirst = order.monthFirst || number(m[3]) > 12
			}
		}
	}
	return order
}

// parseDate returns the day that a cell names. Its error reads as the rest of a sentence that starts with the cell.
func parseDate(cell string, order dateOrder) (time.Time, error) {
	text := normalizeDate(cell)
	for _, form := range dateForms {
		m := form.FindStringSubmatch(text)
		switch {
		case m == nil:
		case form == yearFirstDate, form == compactDate:
			return calendarDay(number(m[1]), number(m[2]), number(m[3]))
		case form == yearLastDate:
			return yearLastDay(number(m[1]), number(m[3]), m[4], m[2], order)
		case form == dayMonthDate:
			return calendarDay(number(m[3]), monthNumber(m[2]), number(m[1]))
		case form == monthDayDate:
			return calendarDay(number(m[3]), monthNumber(m[1]), number(m[2]))
		case form == serialDate:
			// Excel's count of days, which shows when a cell loses its format.
			return time.Date(1899, time.December, 30+number(m[1]), 0, 0, 0, 0, time.UTC), nil
		}
	}
	return time.Time{}, errNotADate
}

// yearLastDay reads a date such as 01/09/2018. With dots, the day always comes first.
func yearLastDay(first, second int, year, separator string, order dateOrder) (time.Time, error) {
	if separator == "-" && len(year) == 2 {
		return time.Time{}, hint.New("may start or end with its year", "write the year in full")
	}
	dayFirst, errDayFirst := calendarDay(number(year), second, first)
	monthFirst, errMonthFirst := calendarDay(number(year), first, second)
	switch {
	case errMonthFirst != nil, first == second, separator == ".":
		return dayFirst, errDayFirst
	case errDayFirst != nil, order.monthFirst && !order.dayFirst:
		return monthFirst, errMonthFirst
	case order.dayFirst && !order.monthFirst:
		return dayFirst, errDayFirst
	}
	// The advice is a month's name, because Excel would turn 2018-09-01 back into the ambiguous form.
	const spelled = "2 Jan 2006"
	return time.Time{}, hint.Wrap(fmt.Errorf("may be %s or %s, and the list's other dates don't settle it", dayFirst.Format(spelled), monthFirst.Format(spelled)),
		"write the month in letters")
}

func calendarDay(year, month, day int) (time.Time, error) {
	if year < 100 {
		year += 2000
	}
	t := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	if year < 2000 || year > 2099 || int(t.Month()) != month || t.Day() != day {
		return time.Time{}, errNotADate
	}
	return t, nil
}

// monthNumber returns the one month whose French or English name starts with prefix, or 0.
func monthNumber(prefix string) int {
	found := 0
	for i, names := range monthNames {
		if strings.Contains(" "+names, " "+prefix) {
			if found != 0 {
				return 0
			}
			found = i + 1
		}
	}
	return found
}

// number converts digits that a pattern has matched.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}
