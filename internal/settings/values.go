package settings

import (
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/lifeplay-revival/reprise/internal/pack"
)

type setter = func(s *Settings, value string) error

func text(field func(*Settings) *string, check func(string) error) setter {
	return parsed(field, func(value string) (string, error) {
		if check == nil {
			return value, nil
		}
		return value, check(value)
	})
}

func toggle(field func(*Settings) *bool) setter {
	return parsed(field, func(value string) (bool, error) {
		on, err := strconv.ParseBool(value)
		if err != nil {
			return false, errors.New("give true or false")
		}
		return on, nil
	})
}

func parsed[T string | bool | int | time.Time | time.Duration | [2]int64](field func(*Settings) *T, parse func(string) (T, error)) setter {
	return func(s *Settings, value string) (err error) {
		var typed T
		if strings.TrimSpace(value) != "" {
			typed, err = parse(value)
		}
		*field(s) = typed
		return err
	}
}

func appendTo(field func(*Settings) *[]string) setter {
	return func(s *Settings, value string) error {
		*field(s) = append(*field(s), value)
		return nil
	}
}

func addWithdrawal(s *Settings, item string) error {
	s.Withdraw = append(s.Withdraw, item)
	city, version, hasVersion := strings.Cut(item, "@")
	if strings.TrimSpace(city) == "" || hasVersion && pack.CheckVersion(strings.TrimSpace(version)) != nil {
		return errors.New("give a city, or a city and a version as in Lyon@1.0.3")
	}
	return nil
}

// split returns the items of one value. Only cities come several to a value.
func (k *Key) split(value string) []string {
	switch {
	case k == EngineArg:
		// The engine may want an empty argument.
		return []string{value}
	case k.kind != cityNames && strings.TrimSpace(value) == "":
		return nil
	case k.kind != cityNames:
		return []string{value}
	}
	var cities []string
	for city := range strings.SplitSeq(value, ",") {
		if strings.TrimSpace(city) != "" {
			cities = append(cities, strings.TrimSpace(city))
		}
	}
	return cities
}

func checkVersion(version string) error { return pack.CheckVersion(version) }

func checkPackVersion(version string) error {
	if err := pack.CheckVersion(version); err != nil {
		return err
	}
	if pack.CompareVersions(version, pack.DataVersion) < 0 {
		return fmt.Errorf("reprise makes packs of version %s or later", pack.DataVersion)
	}
	return nil
}

func checkDate(date string) error {
	if _, err := time.Parse(time.DateOnly, date); err != nil {
		return errors.New("give a date such as 2018-08-31")
	}
	return nil
}

func checkAddress(address string) error {
	u, err := url.Parse(address)
	switch {
	case err != nil || u.Scheme != "https" || u.Hostname() == "" || strings.Contains(address, " "):
		return errors.New("give an https:// address")
	case u.User != nil:
		return errors.New("give the address without a user name or a password")
	}
	return nil
}

func parseCount(value string) (int, error) {
	n, err := strconv.Atoi(value)
	if err != nil || n < 1 {
		return 0, errors.New("give a whole number, 1 or more")
	}
	return n, nil
}

func parseDuration(value string) (time.Duration, error) {
	d, err := time.ParseDuration(value)
	if err != nil || d <= 0 {
		return 0, errors.New("give a time such as 90m or 3h")
	}
	return d, nil
}

func parseUntil(value string) (time.Time, error) { return nextTime(value, time.Now()) }

// nextTime returns the first moment after now at which the clock shows a time. A time with a date is taken as it is.
func nextTime(value string, now time.Time) (time.Time, error) {
	value = strings.ToUpper(strings.TrimSpace(value))
	for _, layout := range []string{"15:04", "15:04:05", "15H04", "15H", "3:04PM", "3:04 PM", "3PM"} {
		t, err := time.Parse(layout, value)
		if err != nil {
			continue
		}
		next := time.Date(now.Year(), now.Month(), now.Day(), t.Hour(), t.Minute(), t.Second(), 0, now.Location())
		if !next.After(now) {
			next = next.AddDate(0, 0, 1)
		}
		return next, nil
	}
	t, err := time.ParseInLocation("2006-01-02 15:04", value, now.Location())
	if err != nil {
		return t, errors.New(`give a time of day such as 07:00, or "2027-01-04 07:00"`)
	}
	return t, nil
}

func parseRange(value string) ([2]int64, error) {
	lowText, highText, _ := strings.Cut(value, ":")
	low, lowErr := strconv.ParseInt(lowText, 10, 48)
	high, highErr := strconv.ParseInt(highText, 10, 48)
	if lowErr != nil || highErr != nil || low < 0 || high < max(low, 1) {
		return [2]int64{}, errors.New("give two sizes in bytes, the smaller first, such as 120000000:140000000")
	}
	return [2]int64{low, high}, nil
}
