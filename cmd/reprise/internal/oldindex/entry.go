package oldindex

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/jsonfile/loosejson"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/pack"
)

// An Entry is a city's pack in the index. The comments give the index's keys.
type Entry struct {
	City     string   // ville
	Pack     string   // pack: the pack's id
	Version  string   // version
	GameMin  string   // jeu_min, inclusive
	GameMax  string   // jeu_max, inclusive
	Zip      string   // zip: the file's name
	Size     int64    // octets
	SHA256   string   // sha256, read into lower case
	URLs     []string // urls, or an older entry's lien: mirrors, in order
	Page     string   // page, or an older entry's Mega lien: for the browser
	Licences []string // licences: keys of Index.Licences
	Source   string   // source: provenance

	link    string           // an older entry's lien
	unknown loosejson.Object // also the known keys whose values are unreadable
}

var sha256Hex = regexp.MustCompile(`^[0-9A-Fa-f]{64}$`)

// IsPageOnly reports whether link may only be opened in a browser. That is so for Mega,
// whose terms forbid clients that it has not approved.
func IsPageOnly(link string) bool {
	if !strings.Contains(link, "://") {
		link = "https://" + link
	}
	link, _, _ = strings.Cut(strings.TrimSpace(link), "%")
	return catalog.IsMega(link)
}

func readEntry(o loosejson.Object) Entry {
	var e Entry
	_ = e.take(o) // what is unreadable stays in o, where Check finds it
	e.unknown = o
	e.SHA256 = strings.ToLower(e.SHA256)
	// Past its default depth, ConvertTo-Json joins a list with spaces.
	if len(e.URLs) == 1 && strings.Count(e.URLs[0], "://") == len(strings.Fields(e.URLs[0])) {
		e.URLs = strings.Fields(e.URLs[0])
	}
	if e.link != "" && len(e.URLs) == 0 && e.Page == "" {
		e.URLs, e.Page = splitLink(e.link)
	}
	return e
}

func (e *Entry) take(o loosejson.Object) error {
	return cmp.Or(
		o.Take("ville", loosejson.Text(&e.City)),
		o.Take("pack", loosejson.Text(&e.Pack)),
		o.Take("version", loosejson.Text(&e.Version)),
		o.Take("jeu_min", loosejson.Text(&e.GameMin)),
		o.Take("jeu_max", loosejson.Text(&e.GameMax)),
		o.Take("zip", loosejson.Text(&e.Zip)),
		o.Take("octets", loosejson.Integer(&e.Size)),
		o.Take("sha256", loosejson.Text(&e.SHA256)),
		o.Take("lien", loosejson.Text(&e.link)),
		o.Take("urls", loosejson.Texts(&e.URLs)),
		o.Take("page", loosejson.Text(&e.Page)),
		o.Take("licences", loosejson.Texts(&e.Licences)),
		o.Take("source", loosejson.Text(&e.Source)))
}

func splitLink(link string) (urls []string, page string) {
	if IsPageOnly(link) {
		return nil, link
	}
	return []string{link}, ""
}

func (e Entry) encode() json.RawMessage {
	// An older entry keeps its lien for as long as that is one of its links.
	if urls, page := splitLink(e.link); slices.Equal(urls, e.URLs) && page == e.Page {
		e.URLs, e.Page = nil, ""
	} else if e.link != e.Page && !slices.Contains(e.URLs, e.link) {
		e.link = ""
	}
	return e.unknown.Encode([]loosejson.Member{
		{Key: "ville", Value: loosejson.String(e.City)},
		{Key: "pack", Value: loosejson.String(e.Pack)},
		{Key: "version", Value: loosejson.String(e.Version)},
		{Key: "jeu_min", Value: loosejson.String(e.GameMin)},
		{Key: "jeu_max", Value: loosejson.String(e.GameMax)},
		{Key: "zip", Value: loosejson.String(e.Zip)},
		{Key: "octets", Value: loosejson.Number(e.Size)},
		{Key: "sha256", Value: loosejson.String(e.SHA256)},
		{Key: "lien", Value: loosejson.String(e.link)},
		{Key: "urls", Value: loosejson.Strings(e.URLs)},
		{Key: "page", Value: loosejson.String(e.Page)},
		{Key: "licences", Value: loosejson.Strings(e.Licences)},
		{Key: "source", Value: loosejson.String(e.Source)},
	}...)
}

// Check says why no game could get this entry's pack, or returns nil.
func (e Entry) Check() error {
	if err := new(Entry).take(maps.Clone(e.unknown)); err != nil {
		return err
	}
	if err := e.checkLimits(); err != nil {
		return err
	}
	if e.City == "" {
		return errors.New(`"ville" is missing`)
	}
	if err := pack.CheckID(e.Pack); err != nil {
		return err
	}
	if err := names.CheckFile(e.Zip); err != nil {
		return fmt.Errorf("the zip name %q is unsafe: it %w", e.Zip, err)
	}
	switch {
	case !strings.HasSuffix(strings.ToLower(e.Zip), ".zip") || len(e.Zip) > 200:
		return fmt.Errorf("the zip name %q is unsafe: it must end in .zip and have at most 200 characters", e.Zip)
	case !sha256Hex.MatchString(e.SHA256):
		return errors.New(`"sha256" is not a SHA-256 of 64 hexadecimal digits`)
	case e.Size <= 0 || e.Size > pack.MaxSize:
		return fmt.Errorf(`"octets" is not a size between 1 byte and %d GiB`, pack.MaxSize>>30)
	case len(e.addresses()) == 0 && e.browserLink() == "":
		return errors.New("it has neither an https URL nor a page")
	}
	if err := pack.CheckVersion(e.Version); err != nil {
		return fmt.Errorf(`"version": %w`, err)
	}
	if err := cmp.Or(pack.CheckVersion(cmp.Or(e.GameMin, "0")), pack.CheckVersion(cmp.Or(e.GameMax, "0"))); err != nil {
		return fmt.Errorf(`"jeu_min" or "jeu_max": %w`, err)
	}
	return nil
}

// addresses returns the URLs that the program itself may fetch.
func (e Entry) addresses() []string {
	return slices.DeleteFunc(slices.Clone(e.URLs), func(link string) bool {
		u, err := url.Parse(link)
		return err != nil || u.Scheme != "https" || u.Hostname() == "" || IsPageOnly(link)
	})
}

// browserLink returns the page, else the first URL. It is a web address, since the system would run anything else.
func (e Entry) browserLink() string {
	if u, err := url.Parse(e.Page); err == nil && u.Hostname() != "" && (u.Scheme == "https" || u.Scheme == "http") {
		return e.Page
	}
	for _, link := range e.URLs {
		if u, err := url.Parse(link); err == nil && u.Hostname() != "" && u.Scheme == "https" {
			return link
		}
	}
	return ""
}
