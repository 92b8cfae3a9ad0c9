package installer

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/installer/internal/layout"
	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/catalog/gallery"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// The errors of [Installer.CheckLists].
var (
	ErrNoIndex  = errors.New("the list of cities, " + catalog.IndexName + ", was not found")
	ErrBadIndex = errors.New("the list of cities can't be read")
)

// A list is a catalog.json or an LPCityMaps.json that was read.
type list struct {
	*catalog.Catalog
	place string // its path, or its address
	dir   string // the folder that has its Data folder; for a live list, that of its bundle, if any
	facts gallery.Gallery
}

// lists holds all that was read from the lists of cities at one time.
type lists struct {
	all      []*list // the most trusted first
	hosted   []hostedList
	warnings []Warning
	err      error // why there is no list
	entries
}

// LacksItsFiles reports whether no list is named and none lies beside the program.
// That is so when the program is started from inside its zip.
func (o Options) LacksItsFiles() bool {
	return o.Index == "" && o.ExtraIndex == "" && len(listsIn(layout.ProgramDir())) == 0
}

// CheckLists says why there is no list of cities, or returns nil.
func (in *Installer) CheckLists() error { return in.view.Load().err }

// Lists returns the paths and addresses of the lists of cities that were read, the most trusted first.
func (in *Installer) Lists() []string {
	places := []string{}
	for _, l := range in.view.Load().all {
		places = append(places, l.place)
	}
	return places
}

func isURL(place string) bool { return strings.Contains(place, "://") }

// namedList returns the path or the address that the player has given for a list, or "".
func (in *Installer) namedList() string { return cmp.Or(in.opts.Index, in.opts.ExtraIndex) }

// defaultFolders returns where lists are looked for. What players are given comes first,
// because the game's own list is as old as its build.
func (in *Installer) defaultFolders() []string {
	if in.opts.Index != "" {
		return nil
	}
	return slices.Compact([]string{
		layout.ProgramDir(), filepath.Dir(in.GameDir), in.GameDir,
		filepath.Join(in.GameDir, "Content", "Data"), filepath.Join(in.GameDir, "Config"),
	})
}

// findLists returns the lists on the disk, and an error if the player has named one that isn't there.
func (in *Installer) findLists() (paths []string, err error) {
	switch named := in.namedList(); {
	case named == "" || isURL(named): // An address is fetched by Open.
	case layout.IsDir(named):
		paths = listsIn(named)
		if len(paths) == 0 {
			err = fmt.Errorf("%w in %s", ErrNoIndex, named)
		}
	case safefile.Exists(named):
		paths = []string{named}
	default:
		err = fmt.Errorf("%w: there is no file %s", ErrNoIndex, named)
	}
	for _, dir := range in.defaultFolders() {
		for _, path := range listsIn(dir) {
			if !slices.ContainsFunc(paths, func(other string) bool { return layout.IsSame(other, path) }) {
				paths = append(paths, path)
			}
		}
	}
	for i, path := range paths {
		if absolute, err := filepath.Abs(path); err == nil {
			paths[i] = absolute
		}
	}
	return paths, err
}

// listsIn returns the lists in dir. It returns both kinds, because a player may put a newer LPCityMaps.json beside an older catalog.
func listsIn(dir string) (paths []string) {
	for _, name := range []string{catalog.FileName, catalog.IndexName} {
		if path, found := layout.Child(dir, name); found {
			paths = append(paths, path)
		}
	}
	return paths
}

// currentLists reads the lists again if their files have changed. The caller holds the mutex.
func (in *Installer) currentLists() *lists {
	paths, notFound := in.findLists()
	hash, previous := hashLists(paths), in.view.Load()
	if hash == in.listsHash {
		return previous.lists
	}
	in.listsHash = hash
	next := in.readLists(paths, notFound)
	if next.err != nil && previous != nil && previous.err == nil {
		kept := *previous.lists
		kept.warnings = []Warning{{"The list of cities can no longer be read, so it is shown as it was.", next.err.Error()}}
		return &kept
	}
	return next
}

// hashLists hashes the files' contents, since unzipping may give a newer file the same size and time.
func hashLists(paths []string) string {
	digest := safefile.NewDigest()
	for _, path := range paths {
		dir := filepath.Dir(path)
		for _, file := range []string{path, filepath.Join(dir, catalog.HostedName), filepath.Join(dir, gallery.FactsFile)} {
			data, _ := safefile.ReadSmall(file, catalog.MaxSize) // reading the lists reports any error
			fmt.Fprintf(digest, "%s %d %s", file, len(data), data)
		}
	}
	return digest.Sum()
}

// readLists reads the lists at paths, and the live ones. An unreadable list is an error only if there is no other.
// notFound is the error of findLists.
func (in *Installer) readLists(paths []string, notFound error) *lists {
	ls := new(lists)
	local, failures := ls.readLocal(paths)
	if notFound != nil {
		failures = append(failures, notFound)
	}
	if err := in.addNamedAddress(ls); err != nil {
		failures = append(failures, err)
	}
	local, withdraw := in.addLiveLists(ls, local)
	ls.all = append(ls.all, local...)
	switch {
	case len(ls.all) > 0:
		for _, err := range failures {
			ls.warnings = append(ls.warnings, Warning{"One list of cities can't be read, so some cities may be missing.", err.Error()})
		}
	case notFound != nil:
		ls.err = notFound
	case len(failures) > 0:
		ls.err = fmt.Errorf("%w: %w", ErrBadIndex, errors.Join(failures...))
	default:
		ls.err = fmt.Errorf("%w in %s", ErrNoIndex, strings.Join(in.defaultFolders(), " or "))
	}
	for _, l := range ls.all {
		if err := in.readFacts(l); err != nil {
			ls.warnings = append(ls.warnings, Warning{"Pictures and countries can't be shown.", err.Error()})
		}
	}
	ls.warnings = slices.Compact(ls.warnings)
	ls.entries = gatherEntries(ls.all, withdraw)
	return ls
}

// addNamedAddress adds the list whose address the player has named, if they have named one.
func (in *Installer) addNamedAddress(ls *lists) error {
	address := in.namedList()
	if !isURL(address) {
		return nil
	}
	live := in.liveList(hostedList{address: address})
	if live.catalog == nil {
		return fmt.Errorf("%s: %w", address, live.failure)
	}
	ls.all = append(ls.all, &list{Catalog: live.catalog, place: address})
	ls.warnings = append(ls.warnings, live.warnings(true)...)
	return nil
}

// addLiveLists adds the bundles' live lists. It returns the local lists that none of them replaces,
// and the withdrawals that still hold from the lists that are not used.
func (in *Installer) addLiveLists(ls *lists, local []*list) (kept []*list, withdraw []string) {
	for _, h := range ls.hosted {
		live := in.liveList(h)
		isUsed := live.catalog != nil && live.copy.Bundle == h.bundle
		ls.warnings = append(ls.warnings, live.warnings(isUsed)...)
		if !isUsed {
			// The copy may be older than this bundle, so only its withdrawals count.
			withdraw = append(withdraw, live.withdrawals()...)
			continue
		}
		ls.all = append(ls.all, &list{Catalog: live.catalog, place: live.copy.place(), dir: h.dirs[0]})
		isReplaced := func(l *list) bool { return slices.Contains(h.dirs, l.dir) }
		for _, l := range local {
			// Only a catalog can lift the bundle's withdrawals.
			if isReplaced(l) && !live.copy.IsCatalog {
				withdraw = append(withdraw, l.Withdraw...)
			}
		}
		local = slices.DeleteFunc(local, isReplaced)
	}
	return local, withdraw
}

// readLocal reads the lists on the disk, and notes the live lists that their folders name.
func (ls *lists) readLocal(paths []string) (local []*list, failures []error) {
	for _, path := range paths {
		data, err := safefile.ReadSmall(path, catalog.MaxSize)
		if err != nil {
			failures = append(failures, err)
			continue
		}
		c, err := catalog.Parse(data)
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", path, err))
			continue
		}
		dir := filepath.Dir(path)
		local = append(local, &list{Catalog: c, place: path, dir: dir})
		address, err := catalog.ReadBundleAddress(dir)
		if err != nil {
			ls.warnings = append(ls.warnings, Warning{"New cities won't appear by themselves.", err.Error()})
		} else if address != "" {
			ls.addHosted(address, dir, safefile.HashBytes(data))
		}
	}
	return local, failures
}

// addHosted notes that the list in dir has a live list. The first folder to name an address is its bundle.
func (ls *lists) addHosted(address, dir, sha256 string) {
	i := slices.IndexFunc(ls.hosted, func(h hostedList) bool { return h.address == address })
	switch {
	case i < 0:
		ls.hosted = append(ls.hosted, hostedList{address: address, dirs: []string{dir}, bundle: sha256})
	case ls.hosted[i].dirs[0] == dir:
		// The folder has both kinds of list. The last, LPCityMaps.json, identifies the bundle.
		ls.hosted[i].bundle = sha256
	default:
		ls.hosted[i].dirs = append(ls.hosted[i].dirs, dir)
	}
}
