package installer

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/lifeplay-revival/reprise/installer/internal/fetch"
	"github.com/lifeplay-revival/reprise/internal/catalog/gallery"
	"github.com/lifeplay-revival/reprise/internal/jsonfile"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

const (
	liveCopyFormat   = 1
	parallelRequests = 4
)

// A liveCopy is the last good copy of a live index, as it is stored.
type liveCopy struct {
	Format  int               `json:"format"`
	Address string            `json:"address"`
	Time    time.Time         `json:"time"`
	Index   []byte            `json:"index"`
	Files   map[string][]byte `json:"files"` // the facts and the licence texts, by their paths from Address
}

// A liveIndex stands in for a bundle's index, once there is a good copy of it.
type liveIndex struct {
	bundle *source
	path   string // of the stored copy

	mu      sync.Mutex
	copy    liveCopy
	source  *source // of copy; nil if there is none
	asked   bool
	failure error // of the last request
}

var errNoAnswerYet = errors.New("it has not answered in time")

func (in *Installer) liveDir() string { return filepath.Join(in.SavedDir, "CityMaps", "live") }

// openLive reads the stored copy. Each bundle has its own, so that an old copy never hides a newer bundle.
func (in *Installer) openLive(bundle *source) *liveIndex {
	name := safefile.HashBytes([]byte(bundle.address + bundle.sha256))[:16] + ".json"
	l := &liveIndex{bundle: bundle, path: filepath.Join(in.liveDir(), name)}
	if stored, err := jsonfile.Read[liveCopy](l.path, liveCopyFormat); err == nil {
		_ = l.use(stored) // a damaged copy is as good as none
	}
	return l
}

// use makes c the copy that is read, if its index is one.
func (l *liveIndex) use(c liveCopy) error {
	s, err := newSource(l.bundle.address, c.Index)
	if err != nil {
		return err
	}
	s.bundle, s.files = l.bundle, c.Files
	l.mu.Lock()
	defer l.mu.Unlock()
	l.copy, l.source, l.failure = c, s, nil
	return nil
}

// current returns the index to read, and what the player should know of it.
func (l *liveIndex) current() (s *source, warning string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	s, instead := l.source, "its copy of "+l.copy.Time.Local().Format("2 January 2006, 15:04")
	if s == nil {
		s, instead = l.bundle, "the list that came with citymaps"
	}
	if l.failure != nil {
		warning = fmt.Sprintf("The list of cities could not be read from %s, so this is %s, and new cities may be missing (%v).",
			fetch.Host(l.bundle.address), instead, l.failure)
	}
	return s, warning
}

func (in private) AskHosts(ctx context.Context) bool {
	var group errgroup.Group
	for _, l := range in.sources.liveIndexes() {
		group.Go(func() error { return in.ask(ctx, l) })
	}
	return group.Wait() == nil
}

// ask uses the index as soon as it has come, since the files beside it may be slow.
func (in *Installer) ask(ctx context.Context, l *liveIndex) error {
	l.mu.Lock()
	next := liveCopy{Format: liveCopyFormat, Address: l.bundle.address, Time: time.Now().UTC(), Files: l.copy.Files}
	if !l.asked {
		l.asked, l.failure = true, errNoAnswerYet
	}
	l.mu.Unlock()
	var err error
	next.Index, err = in.store.ReadFresh(ctx, next.Address, maxIndexSize)
	if err == nil {
		err = l.use(next)
	}
	if err != nil {
		if ctx.Err() != nil {
			err = errNoAnswerYet
		}
		l.mu.Lock()
		defer l.mu.Unlock()
		l.failure = err
		return err
	}
	s, _ := l.current()
	next.Files = in.fetchFiles(ctx, s)
	if data, err := jsonfile.Encode(next); err == nil {
		in.keep(l.path, data)
	}
	return l.use(next)
}

// fetchFiles returns the facts and the licence texts of a live index. One that doesn't come stays as it was.
func (in *Installer) fetchFiles(ctx context.Context, s *source) map[string][]byte {
	limits := map[string]int64{gallery.FactsFile: gallery.MaxFactsSize}
	for _, l := range s.Licences {
		if file, err := cleanPath(l.File); err == nil {
			limits[file] = maxLicenceSize
		}
	}
	var (
		mu    sync.Mutex
		group errgroup.Group
		files = map[string][]byte{}
	)
	group.SetLimit(parallelRequests)
	for _, file := range slices.Sorted(maps.Keys(limits)) {
		group.Go(func() error {
			data, err := in.store.ReadFresh(ctx, resolve(s.path, file), limits[file])
			if err == nil && file == gallery.FactsFile {
				_, err = gallery.Parse(data)
			}
			if err != nil {
				data = s.files[file]
			}
			mu.Lock()
			defer mu.Unlock()
			if data != nil {
				files[file] = data
			}
			return nil
		})
	}
	_ = group.Wait()
	return files
}

// keep stores a file of a live index if it can: a Saved that is read-only only costs the copy.
func (in *Installer) keep(path string, data []byte) {
	if in.game.CheckPresent() == nil && os.MkdirAll(filepath.Dir(path), 0o777) == nil {
		_ = safefile.Write(path, data)
	}
}

func (in private) LiveHosts() []string {
	var hosts []string
	for _, s := range in.sources.found() {
		if s.address != "" {
			hosts = append(hosts, fetch.Host(s.address))
		}
	}
	slices.Sort(hosts)
	return slices.Compact(hosts)
}
