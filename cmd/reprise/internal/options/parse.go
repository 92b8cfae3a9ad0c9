package options

import (
	"errors"
	"strconv"
	"strings"
	"time"
)

func splitNames(text string) (names []string) {
	for name := range strings.SplitSeq(text, ",") {
		if name = strings.TrimSpace(name); name != "" {
			names = append(names, name)
		}
	}
	return names
}

func checkNames(text string) error {
	if splitNames(text) == nil {
		return errors.New("name at least one city")
	}
	return nil
}

func checkCount(text string) error {
	if n, err := strconv.Atoi(text); err != nil || n < 1 {
		return errors.New("give a whole number, 1 or more")
	}
	return nil
}

func checkDuration(text string) error {
	if d, err := time.ParseDuration(text); err != nil || d <= 0 {
		return errors.New("give a time such as 90m or 3h")
	}
	return nil
}

func checkTime(text string) error {
	_, err := nextTime(text, time.Now())
	return err
}

// nextTime returns the first moment from now at which the clock shows a time, or that of a time with its date.
func nextTime(text string, now time.Time) (time.Time, error) {
	text = strings.ToUpper(strings.TrimSpace(text))
	for _, layout := range []string{"15:04", "15:04:05", "15H04", "15H", "3:04PM", "3:04 PM", "3PM"} {
		if t, err := time.Parse(layout, text); err == nil {
			next := time.Date(now.Year(), now.Month(), now.Day(), t.Hour(), t.Minute(), t.Second(), 0, now.Location())
			if !next.After(now) {
				next = next.AddDate(0, 0, 1)
			}
			return next, nil
		}
	}
	t, err := time.ParseInLocation("2006-01-02 15:04", text, now.Location())
	if err != nil {
		return t, errors.New(`give a time of day such as 07:00, or "2027-01-04 07:00"`)
	}
	return t, nil
}

func checkRange(text string) error {
	_, err := parseRange(text)
	return err
}

func parseRange(text string) ([2]int64, error) {
	lowText, highText, _ := strings.Cut(text, ":")
	low, lowErr := strconv.ParseInt(lowText, 10, 48)
	high, highErr := strconv.ParseInt(highText, 10, 48)
	if lowErr != nil || highErr != nil || low < 0 || high < max(low, 1) {
		return [2]int64{}, errors.New("give two sizes in bytes, the smaller first, such as 120000000:140000000")
	}
	return [2]int64{low, high}, nil
}
