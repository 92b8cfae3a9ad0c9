// Package index brings LPCityMaps.json up to date with folders of packs and a list of
// links, and never publishes a download that it knows to be dead.
package index

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/hashcache"
	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/hint"
	"github.com/lifeplay-revival/reprise/internal/lists"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/pack/catalog"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/odbl"
)

// DefaultGameMax is the jeu_max of an entry unless told.
const DefaultGameMax = "2026.12.99"

// Options say what goes into the index.
type Options struct {
	Index       string // the file to write, or to rewrite
	Packs       []string
	LinksFile   string // read before LinksFiles
	LinksFiles  []string
	BaseURL     string // of a host that keeps the packs' file names
	SameLinks   bool   // a changed pack was uploaded in place of the old one
	GameMax     string
	LicencesDir string // holds the licence texts to copy beside the index
	DryRun      bool

	EngineVersion string // of Unreal, which a pack must fit to get a new entry; by default pack.EngineVersion
	InheritedText string // the wording itself, not its file: the licence title of the packs whose credits carry it
	Hashes        *hashcache.Cache
	// Withhold, if set, says why a city's newest pack must get no new entry. The caller reports that error.
	Withhold func(packPath string) error
}

// A State is what became of a city's pack.
type State string

// The states of a pack.
const (
	Published State = "published"
	ToUpload  State = "to upload"
	Kept      State = "old entry kept"
	Withheld  State = "withheld" // by Options.Withhold
	Failed    State = "failed"
)

// An Outcome is that of a city's newest pack.
type Outcome struct {
	City, Zip string
	State     State
	Err       error // if Failed
}

// A Result tells what the index now holds.
type Result struct {
	Packs   []Outcome
	Notes   []string
	Entries int
	// ToUploadFile is the path of the list of packs that lack a link, or "" if none does.
	ToUploadFile string
}

type update struct {
	Options
	index  *installer.Index
	links  map[string]lists.CityLinks // by pack.CityKey
	texts  map[string][]byte          // licence texts, by their path from the index
	result Result
}

// Check reads all that Update needs but the packs, so that a night finds a typo at its start.
func Check(opts Options) error {
	_, err := prepare(opts)
	return err
}

// Read returns the index at path. A missing one is empty.
func Read(path string) (*installer.Index, error) {
	const maxIndexBytes = 16 << 20
	index := &installer.Index{}
	data, err := safefile.ReadSmall(path, maxIndexBytes)
	if err == nil {
		index, err = installer.ParseIndex(data)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s is left as it is, since rewriting it would lose its cities: %w", path, err)
	}
	return index, nil
}

func prepare(opts Options) (*update, error) {
	index, err := Read(opts.Index)
	if err != nil {
		return nil, err
	}
	u := &update{Options: opts, index: index, links: map[string]lists.CityLinks{}}
	for _, file := range append([]string{opts.LinksFile}, opts.LinksFiles...) {
		if file == "" {
			continue
		}
		cities, err := lists.Links(file)
		if err != nil {
			return nil, err
		}
		for _, c := range cities {
			same := u.links[pack.CityKey(c.City)]
			u.links[pack.CityKey(c.City)] = lists.CityLinks{City: cmp.Or(same.City, c.City), URLs: append(same.URLs, c.URLs...)}
		}
	}
	return u, u.readLicenceTexts()
}

// CheckBaseURL says why the packs can't be served from below address, or returns nil.
func CheckBaseURL(address string) error {
	u, err := url.Parse(address)
	switch {
	case err != nil || u.Scheme != "https" || u.Hostname() == "" || strings.ContainsAny(address, "?# "):
		return errors.New("give an https:// address, without a space, ? or #")
	case installer.IsPageOnly(address):
		return hint.New("a Mega link doesn't keep file names", "put it in the list of links")
	}
	return nil
}

// Update writes the index. A pack that can't be published stays out, and stops no other.
func Update(ctx context.Context, opts Options) (Result, error) {
	u, err := prepare(opts)
	if err != nil {
		return Result{}, err
	}
	packs, err := catalog.Scan(opts.Packs)
	if err != nil {
		return Result{}, err
	}
	if len(packs.Newest()) == 0 {
		return Result{}, hint.Wrap(fmt.Errorf("found no pack for the index in %s", strings.Join(opts.Packs, ", ")),
			"give the folder that holds the lpm_city_….zip files")
	}
	u.result.Notes = append(u.result.Notes, packs.Notes...)
	for _, found := range packs.Newest() {
		outcome := u.add(ctx, found)
		if ctx.Err() != nil {
			return Result{}, ctx.Err()
		}
		u.result.Packs = append(u.result.Packs, outcome)
	}
	for _, key := range slices.Sorted(maps.Keys(u.links)) {
		u.note(u.links[key].City, "it has a link but no pack; check its spelling, or add its folder with --packs")
	}
	for _, city := range pack.BaseCities {
		if !slices.Contains(u.index.Base, city) {
			u.index.Base = append(u.index.Base, city)
		}
	}
	u.defineLicences(odbl.IndexLicences(false))
	u.noteGameMax()
	u.result.Entries = len(u.index.Entries)
	return u.result, safefile.Explain(u.write())
}

func (u *update) note(city, text string) { u.result.Notes = append(u.result.Notes, city+": "+text) }

func (u *update) noteGameMax() {
	limit := cmp.Or(u.GameMax, DefaultGameMax)
	u.result.Notes = append(u.result.Notes,
		fmt.Sprintf("jeu_max is %s: later builds of the game will see these packs as unavailable (--game-max sets it)", limit))
}

func (u *update) write() error {
	data, err := u.index.Encode()
	if err != nil || u.DryRun {
		return err
	}
	dir := filepath.Dir(u.Index)
	files := map[string][]byte{}
	for name, text := range u.texts {
		files[filepath.Join(dir, name)] = text
	}
	// The index goes last, so that it never names a text that isn't there.
	order := append(slices.Sorted(maps.Keys(files)), u.Index)
	files[u.Index] = data
	for _, path := range order {
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := safefile.Write(path, files[path]); err != nil {
			return err
		}
	}
	return nil
}
