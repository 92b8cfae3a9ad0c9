package installer

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/cause"
	"github.com/lifeplay-revival/reprise/internal/jsonfile"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/web"
)

// HostWait is how long a program should wait for [Installer.AskHosts] before it shows the cities that it has.
const HostWait = 2500 * time.Millisecond

// A hostedList is a list on the web: the one that a bundle's hosted.json names, or one that the player has named.
type hostedList struct {
	address string
	dirs    []string // the folders whose lists it replaces; none if the player named it
	bundle  string   // the SHA-256 of the list in dirs[0]
}

const liveCopyFormat = 2

// A liveCopy is the last good copy of a hostedList, as it is stored.
type liveCopy struct {
	Format  int       `json:"format"`
	Address string    `json:"address"`
	Time    time.Time `json:"time"`
	// Bundle is hostedList.bundle when the copy was made. It keeps an old copy from hiding a newer bundle.
	Bundle string `json:"bundle,omitempty"`
	// IsCatalog is true if List is the catalog.json that lies beside Address.
	IsCatalog bool   `json:"is_catalog,omitempty"`
	List      []byte `json:"index"`
	// Withdraw is what the repository's withdrawn.json names, if it has no catalog.
	Withdraw []string `json:"withdraw,omitempty"`
	// Files is only in format 1, which held the gallery's facts and the licence texts by their paths.
	Files map[string][]byte `json:"files,omitempty"`
}

func (c liveCopy) place() string {
	if c.IsCatalog {
		return resolve(c.Address, catalog.FileName)
	}
	return c.Address
}

func (c liveCopy) parse() (*catalog.Catalog, error) {
	parsed, err := catalog.Parse(c.List)
	if err == nil {
		parsed.Withdraw = append(parsed.Withdraw, c.Withdraw...)
	}
	return parsed, err
}

// A liveList is what is known of a hostedList. The Installer's mutex guards it.
type liveList struct {
	copy    liveCopy
	catalog *catalog.Catalog // of the copy; nil if there is none
	asked   bool
	failure error // of the last request
}

var errNoAnswerYet = errors.New("it has not answered in time")

// withdrawals returns what the copy withdraws, and the packs that failed their check after they were published.
func (l *liveList) withdrawals() []string {
	if l.catalog == nil {
		return nil
	}
	withdraw := slices.Clone(l.catalog.Withdraw)
	for _, e := range l.catalog.Entries {
		if e.Fault != "" {
			withdraw = append(withdraw, e.City+"@"+e.Version)
		}
	}
	return withdraw
}

func (l *liveList) warnings(copyIsUsed bool) []Warning {
	if l.failure == nil {
		return nil
	}
	shown := "the one that came with citymaps"
	if copyIsUsed {
		shown = "the list as it was on " + l.copy.Time.Local().Format("2 January 2006, 15:04")
	}
	text := fmt.Sprintf("The latest list of cities could not be read from %s, so you see %s. New cities may be missing.", web.Host(l.copy.Address), shown)
	return []Warning{{text, l.failure.Error()}}
}

// cachePath names a file of Saved/CityMaps/live after a key of any length.
func (in *Installer) cachePath(key string, digits int, ext string) string {
	return filepath.Join(in.SavedDir, "CityMaps", "live", safefile.HashBytes([]byte(key))[:digits]+ext)
}

func (in *Installer) copyPath(address string) string { return in.cachePath(address, 16, ".json") }

// cache stores a fetched file if it can. If Saved is read-only, the file is only fetched again.
func (in *Installer) cache(path string, data []byte) {
	if in.game.CheckPresent() == nil && os.MkdirAll(filepath.Dir(path), 0o777) == nil {
		_ = safefile.Write(path, data)
	}
}

func (in *Installer) storeCopy(c liveCopy) {
	if data, err := jsonfile.Encode(c); err == nil {
		in.cache(in.copyPath(c.Address), data)
	}
}

// liveList returns what is known of a hosted list, starting from its stored copy. The caller holds the mutex.
func (in *Installer) liveList(h hostedList) *liveList {
	if l := in.live[h.address]; l != nil {
		return l
	}
	l := &liveList{copy: liveCopy{Address: h.address}}
	in.live[h.address] = l
	stored, err := jsonfile.Read[liveCopy](in.copyPath(h.address), liveCopyFormat)
	if err != nil {
		stored, err = in.migrateCopy(h)
	}
	if err != nil || stored.Address != h.address {
		return l // a damaged copy counts as none
	}
	if c, err := stored.parse(); err == nil {
		l.copy, l.catalog = stored, c
	}
	return l
}

// migrateCopy converts a copy of format 1, which was named after its bundle too.
func (in *Installer) migrateCopy(h hostedList) (liveCopy, error) {
	c, err := jsonfile.Read[liveCopy](in.cachePath(h.address+h.bundle, 16, ".json"), 1)
	if err != nil {
		return c, err
	}
	for file, data := range c.Files {
		if !web.IsPage(nil, data) { // earlier releases kept whatever came with status 200
			in.cache(in.fetchedPath(h.address, file), data)
		}
	}
	c.Format, c.Bundle, c.Files = liveCopyFormat, h.bundle, nil
	in.storeCopy(c)
	return c, nil
}

// LiveHosts returns the hosts that [Installer.AskHosts] asks.
func (in *Installer) LiveHosts() []string {
	var hosts []string
	for _, h := range in.view.Load().hosted {
		hosts = append(hosts, web.Host(h.address))
	}
	slices.Sort(hosts)
	return slices.Compact(hosts)
}

// AskHosts fetches the live lists that the bundles' hosted.json name, and keeps a copy of each.
// It reports whether all of them came. [Installer.Warnings] tells of those that didn't.
func (in *Installer) AskHosts(ctx context.Context) bool {
	var group errgroup.Group
	for _, h := range in.view.Load().hosted {
		group.Go(func() error { return in.fetchLive(ctx, h) })
	}
	return group.Wait() == nil
}

// trustedFor is how long a live list counts as current.
const trustedFor = 5 * time.Second

// askHostsAgain brings up to date the live lists that came at the last request. It leaves alone
// a host that is down, so that no install waits for one, and a host that the player has turned off.
func (in *Installer) askHostsAgain(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, 4*HostWait)
	defer cancel()
	for _, h := range in.view.Load().hosted {
		in.mu.Lock()
		l := in.liveList(h)
		isDue := l.asked && l.failure == nil && time.Since(l.copy.Time) > trustedFor
		in.mu.Unlock()
		if isDue {
			_ = in.fetchLive(ctx, h) // Warnings tells of a failure, and the last copy still counts.
		}
	}
}

// fetchLive puts the list in use as soon as it has come, and then fetches its gallery, which may be slow.
func (in *Installer) fetchLive(ctx context.Context, h hostedList) error {
	var hadCatalog bool
	in.changeLive(h, func(l *liveList) {
		hadCatalog = l.copy.IsCatalog
		if !l.asked {
			l.asked, l.failure = true, errNoAnswerYet
		}
	})
	var c *catalog.Catalog
	fetched, err := in.fetchList(ctx, h, hadCatalog)
	if err == nil {
		c, err = fetched.parse()
	}
	if err != nil {
		if ctx.Err() != nil {
			err = errNoAnswerYet
		}
		in.changeLive(h, func(l *liveList) { l.failure = err })
		return err
	}
	in.storeCopy(fetched)
	use := func(l *liveList) { l.copy, l.catalog, l.failure = fetched, c, nil }
	in.changeLive(h, use)
	if in.fetchFacts(ctx, &list{Catalog: c, place: fetched.place()}) {
		in.changeLive(h, use) // This reads the new gallery.
	}
	return nil
}

// changeLive changes what is known of a live list, and reads the lists again.
func (in *Installer) changeLive(h hostedList, change func(*liveList)) {
	in.mu.Lock()
	change(in.liveList(h))
	in.listsHash = ""
	in.mu.Unlock()
	in.Refresh()
}

// fetchList fetches the catalog.json of a bundle's repository. If an earlier release published there, it has none,
// and LPCityMaps.json and withdrawn.json are fetched instead. A repository that has once had a catalog
// is never read that way, because the catalog's withdrawals would be lost.
func (in *Installer) fetchList(ctx context.Context, h hostedList, hadCatalog bool) (c liveCopy, err error) {
	c = liveCopy{Format: liveCopyFormat, Address: h.address, Time: time.Now().UTC(), Bundle: h.bundle, IsCatalog: len(h.dirs) > 0}
	c.List, err = in.store.ReadFresh(ctx, c.place(), catalog.MaxSize)
	if !c.IsCatalog || hadCatalog || cause.Of(err) != cause.NotOnHost {
		return c, err
	}
	c.IsCatalog = false
	c.List, err = in.store.ReadFresh(ctx, c.Address, catalog.MaxSize)
	if err != nil {
		return c, err
	}
	c.Withdraw, err = in.fetchWithdrawn(ctx, c.Address)
	return c, err
}

// fetchWithdrawn returns the cities in the withdrawn.json beside an LPCityMaps.json, if there is such a file.
func (in *Installer) fetchWithdrawn(ctx context.Context, listAddress string) ([]string, error) {
	const name = "withdrawn.json"
	data, err := in.store.ReadFresh(ctx, resolve(listAddress, name), catalog.MaxSize)
	if cause.Of(err) == cause.NotOnHost {
		return nil, nil
	}
	var withdrawn struct{ Cities []string }
	if err == nil {
		withdrawn, err = jsonfile.Decode[struct{ Cities []string }](data, 1)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return withdrawn.Cities, nil
}

// resolve returns the address of a file that lies beside a list.
func resolve(list, file string) string {
	base, err := url.Parse(list)
	if err != nil {
		return list
	}
	return base.ResolveReference(&url.URL{Path: file}).String()
}
