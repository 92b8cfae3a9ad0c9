// Package index brings LPCityMaps.json up to date with folders of packs and a list of
// links, and never publishes a download that it knows to be dead.
package index

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/hashcache"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/hosted"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/linkrecord"
	installer "github.com/lifeplay-revival/reprise/cmd/reprise/internal/oldindex"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/packfacts"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/lists"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/pack/catalog"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/odbl"
)

// Options say what goes into the index.
type Options struct {
	Index       string // the file to write, or to rewrite
	Packs       []string
	LinksFiles  []string
	BaseURL     string // of a host that keeps the packs' file names
	SameLinks   bool   // a changed pack was uploaded in place of the old one
	GameMax     string
	LicencesDir string // holds the licence texts to copy beside the index
	DryRun      bool

	EngineVersion  string   // of Unreal, which a pack must fit to get a new entry; by default pack.EngineVersion
	InheritedTexts []string // wordings, each the licence title of the packs whose credits carry it
	// Served holds the hash of the pack that a link was last published for, where that is known.
	Served map[string]string
	// UploadsFrom, if set, is the one folder whose packs are listed to upload.
	UploadsFrom string
	Hashes      *hashcache.Cache
	Facts       *packfacts.Cache
	// Verdicts, if set, gives what a folder of produce knows of a city's newest pack.
	Verdicts func(packPath string) Verdict

	// Withdraw, unless it is nil, replaces the cities that are kept out of the index. Cities are the other names that it may have.
	Withdraw, Cities []string
	// Hosted, if set, is the hosted index, whose changes are taken in first.
	Hosted *installer.Index
	// Record, if set, is the index's, already open.
	Record *linkrecord.Record
	// Steps, if set, hears how many Mega links are proved, as each pass over a pack starts.
	Steps func(label string, done, total int)
}

// A Verdict is what is known of a pack before it is read.
type Verdict struct {
	Withheld      error  // why it must get no new entry
	Sound         bool   // its packer has held it to the Unreal that it is for
	EngineVersion string // the Unreal that its city was given, if any
}

// A State is what became of a city's pack.
type State string

// The states of a pack.
const (
	Published State = "published"
	ToUpload  State = "to upload"
	Kept      State = "old entry kept"
	Withheld  State = "withheld" // by its Verdict
	Withdrawn State = "withdrawn"
	DeadLink  State = "dead link"
	ToPublish State = "to publish" // it has its entry, which the hosted index lacks
	Failed    State = "failed"
)

// An Outcome is that of a city's newest pack.
type Outcome struct {
	City, Zip string
	State     State
	Err       error // if Failed or Withheld
}

// A Pack is a sound pack's file, and the entry that it has or would have.
type Pack struct {
	installer.Entry
	Path string
}

// A Result tells what the index now holds.
type Result struct {
	Index    *installer.Index
	Texts    []string // the paths of the licence texts that are copied beside it
	Packs    []Outcome
	Notes    []string
	Doubts   []string // of links; a Standing tells them too
	Unlinked []Pack   // of any folder
	Entries  int
	// Unread are the cities whose pack has passed, although its cooked files were not read.
	Unread []string
	// Changed is false if the index was left as it was. In a dry run it tells what would happen.
	Changed bool
	// ToUpload are the packs that lack a link, and ToUploadFile the list that has a row for each, if there are any.
	ToUpload     []lists.Upload
	ToUploadFile string
}

// ErrNoPack is the error of an Update whose folders hold no pack.
var ErrNoPack = errors.New("found no pack for the index")

type update struct {
	Options
	index     *installer.Index
	stored    []byte         // the index's file, as it was read
	places    map[string]int // of the entries, by pack.IDKey
	links     []lists.CityLinks
	texts     map[string][]byte // licence texts, by their path from the index
	wordings  []wording
	gameMaxes []string // of the packs
	result    Result

	record       *linkrecord.Record
	hostedByPack map[string]installer.Entry // nil unless the folder has a live index
	owners       map[string]string          // see findOwners
	present      map[string]string          // the pack.IDKey of each entry and each pack, by hash
	withdrawn    []string
	aside        *installer.Index // their entries
	fromOthers   []string         // the hashes of the packs that other folders have published
}

// Check reads all that Update needs but the packs, so that a night finds a typo at its start.
func Check(opts Options) error {
	_, err := prepare(opts)
	return err
}

const maxIndexBytes = 16 << 20

// Read returns the index at path. A missing one is empty.
func Read(path string) (*installer.Index, error) {
	index, _, err := read(path)
	return index, err
}

// read also returns the file's bytes, which are nil if it is missing.
func read(path string) (index *installer.Index, data []byte, err error) {
	index = &installer.Index{Licences: map[string]installer.Licence{}}
	if data, err = safefile.ReadSmall(path, maxIndexBytes); err == nil {
		index, err = installer.ParseIndex(data)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, fmt.Errorf("%s is left as it is, since rewriting it would lose its cities: %w", path, err)
	}
	return index, data, nil
}

func prepare(opts Options) (*update, error) {
	index, stored, err := read(opts.Index)
	if err != nil {
		return nil, err
	}
	u := &update{Options: opts, index: index, stored: stored}
	return u, cmp.Or(u.readLinks(), u.readLicenceTexts())
}

// readRecord completes the index with the entries that were withdrawn, and with those of the hosted one.
func (u *update) readRecord() (err error) {
	u.record = u.Record
	if u.record == nil {
		u.record, err = linkrecord.Open(u.Index, u.DryRun)
		if err != nil {
			return err
		}
	}
	if u.record.Damage != "" {
		u.result.Notes = append(u.result.Notes, u.record.Damage)
	}
	u.record.SetWithdraw(u.Withdraw)
	u.withdrawn, u.fromOthers = u.record.WithdrawnCities(), slices.Clone(u.record.Hosted.FromOthers)
	addWithdrawn(u.index, u.record)
	u.mergeHosted()
	if safefile.Exists(filepath.Join(filepath.Dir(u.Index), hosted.Name)) {
		u.hostedByPack = byPack(u.record.Hosted.Index.All())
	}
	u.places = map[string]int{}
	for i, e := range slices.Backward(u.index.Entries) {
		u.places[pack.IDKey(e.Pack)] = i
	}
	return nil
}

// Update writes the index, and the list of packs to upload. A pack that can't be published stays
// out, and stops no other. Given neither links nor a base URL, it starts no index.
func Update(ctx context.Context, opts Options) (Result, error) {
	u, err := prepare(opts)
	if err != nil {
		return Result{}, err
	}
	found, err := catalog.Scan(opts.Packs)
	if err != nil {
		return Result{}, err
	}
	packs, err := inspectAll(ctx, found.Newest(), opts)
	if err != nil {
		return Result{}, err
	}
	// A folder of produce whose packs are all deleted still has an index to keep.
	if len(packs) == 0 && (opts.UploadsFrom == "" || u.stored == nil && opts.Hosted == nil) {
		return Result{}, hint.Wrap(fmt.Errorf("%w in %s", ErrNoPack, strings.Join(opts.Packs, ", ")),
			"give the folder that holds the lpm_city_….zip files")
	}
	if !opts.DryRun {
		unlock, err := safefile.LockFile(ctx, opts.Index)
		if err != nil {
			return Result{}, err
		}
		defer unlock()
	}
	// Another run may have changed the index while the packs were read.
	if !holds(u.Index, u.stored) {
		if u, err = prepare(opts); err != nil {
			return Result{}, err
		}
	}
	u.result.Notes = append(u.result.Notes, found.Notes...)
	if err := u.readRecord(); err != nil {
		return Result{}, err
	}
	if err := u.addAll(ctx, packs); err != nil {
		return Result{}, err
	}
	if len(u.LinksFiles) > 0 || u.BaseURL != "" || u.stored != nil || u.Hosted != nil {
		if err := u.write(ctx, packs); err != nil {
			return Result{}, safefile.Explain(err)
		}
	}
	err = u.writeUploads()
	return u.result, safefile.Explain(err)
}

func (u *update) addAll(ctx context.Context, packs []*candidate) error {
	u.findWordings(packs)
	rows, claims, withoutPack := u.matchLinks(packs)
	if err := u.prove(ctx, packs, claims); err != nil {
		return err
	}
	u.findOwners(packs, claims, rows)
	for _, c := range packs {
		u.result.Packs = append(u.result.Packs, u.add(c, rows[c]))
	}
	u.result.Notes = append(u.result.Notes, withoutPack...)
	u.correctEntries()
	u.takeOutWithdrawn(packs)
	u.dropUnusedWordings()
	for _, city := range pack.BaseCities {
		if !slices.Contains(u.index.Base, city) {
			u.index.Base = append(u.index.Base, city)
		}
	}
	for _, l := range odbl.IndexLicences(false) {
		u.define(l)
	}
	u.result.Index, u.result.Entries, u.result.Texts = u.index, len(u.index.Entries), slices.Sorted(maps.Keys(u.texts))
	return nil
}

func (u *update) note(city, text string) {
	// A link may be judged twice in a row: from the list, then from the entry.
	if line, notes := city+": "+text, u.result.Notes; len(notes) == 0 || notes[len(notes)-1] != line {
		u.result.Notes = append(u.result.Notes, line)
	}
}

// warn notes an error that fails no pack. It ignores nil.
func (u *update) warn(city string, err error) {
	if err != nil {
		u.note(city, err.Error())
	}
}

func (u *update) write(ctx context.Context, packs []*candidate) error {
	u.result.Notes = append(u.result.Notes, u.gameMaxNote())
	data, err := u.index.Encode()
	if err != nil {
		cause, _ := hint.Split(err)
		return hint.Wrap(fmt.Errorf("%s is left as it is, since citymaps couldn't read the new one: %s", u.Index, cause),
			"remove entries or keys from it, or start a second index")
	}
	u.result.Changed = !bytes.Equal(u.stored, data)
	// The index goes last, so that it never names a text that isn't there.
	for _, name := range u.result.Texts {
		if err := u.writeIfChanged(filepath.Join(filepath.Dir(u.Index), name), u.texts[name]); err != nil {
			return err
		}
	}
	// An entry that is withdrawn, or that comes back, is at all times in the record or in the index.
	both := withoutEntries(u.aside)
	both.Entries = slices.Clone(u.aside.Entries)
	addWithdrawn(both, u.record)
	if err := u.setAside(ctx, both); err != nil {
		return err
	}
	if err := u.writeIfChanged(u.Index, data); err != nil {
		return err
	}
	u.rememberHosted(packs)
	return u.setAside(ctx, u.aside)
}

func (u *update) writeIfChanged(path string, data []byte) error {
	if u.DryRun || holds(path, data) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return safefile.Write(path, data)
}

func holds(path string, data []byte) bool {
	old, err := safefile.ReadSmall(path, int64(len(data)))
	return err == nil && bytes.Equal(old, data)
}
