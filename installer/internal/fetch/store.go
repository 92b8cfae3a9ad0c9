package fetch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/lifeplay-revival/reprise/installer/internal/gamelog"
	"github.com/lifeplay-revival/reprise/internal/cause"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/web"
)

// errMismatch marks a file that is not the one that was published.
var errMismatch = errors.New("SHA-256 mismatch")

// A Store is the folder Saved/Downloads.
type Store struct {
	Dir    string
	client *web.Client
	log    gamelog.Log
	clock  web.Clock
}

// NewStore returns the store in dir. A nil transport uses the system's roots and proxy.
func NewStore(dir string, transport http.RoundTripper, log gamelog.Log) *Store {
	return newStore(dir, transport, log, web.SystemClock{})
}

func newStore(dir string, transport http.RoundTripper, log gamelog.Log, clock web.Clock) *Store {
	client := web.New(web.Options{UserAgent: "LifePlay-CityMaps/1.0", Transport: transport, Clock: clock})
	return &Store{Dir: dir, client: client, log: log, clock: clock}
}

// RejectDir returns the folder that keeps the files that failed their check.
func (s *Store) RejectDir() string { return filepath.Join(s.Dir, "_rejet") }

// A Request names the zip to get. Its ID and Zip are safe as file names.
type Request struct {
	City, ID, Zip string
	Size          int64
	SHA256        string
	URLs          []string
	Progress      func(stage string, done int64)
	Note          func(text string) // is told of each failure after which the work goes on
}

// The stages that a Request's Progress is told. Players see these words.
const (
	stageDownloading = "Downloading"
	stageChecking    = "Checking"
	stageCopying     = "Copying"
)

// A transfer is one Request at work in a Store.
type transfer struct {
	*Store
	Request
}

func (t transfer) final() string   { return filepath.Join(t.Dir, t.Zip) }
func (t transfer) packDir() string { return filepath.Join(t.Dir, t.ID) }
func (t transfer) part() string    { return filepath.Join(t.packDir(), t.Zip+".part") }

// Held returns how many bytes of the zip the store has, going by sizes alone.
func (s *Store) Held(r Request) int64 {
	t := transfer{s, r}
	if info, err := os.Stat(t.final()); err == nil && info.Size() == r.Size {
		return r.Size
	}
	if size := t.partSize(); size <= r.Size {
		return size
	}
	return 0
}

// withLock does work under the pack's own lock, because other copies of the game share the
// folder. It returns the zip's path.
func (t transfer) withLock(work func() error) (string, error) {
	if err := os.MkdirAll(t.packDir(), 0o777); err != nil {
		return "", err
	}
	lock := flock.New(filepath.Join(t.packDir(), "lock"))
	defer lock.Close()
	locked, err := lock.TryLock()
	if err != nil {
		return "", err
	}
	if !locked {
		return "", cause.Tag(cause.Locked, hint.Wrap(fmt.Errorf("another citymaps is fetching %s", t.City), "try again when it has finished"))
	}
	safefile.Sweep(t.packDir())
	if err := work(); err != nil {
		return "", err
	}
	return t.final(), nil
}

// hasZip reports whether the zip is there already. Another file of its name is set aside.
func (t transfer) hasZip(ctx context.Context) (bool, error) {
	if !safefile.Exists(t.final()) {
		return false, nil
	}
	err := t.checkOrReject(ctx, t.final())
	if errors.Is(err, errMismatch) {
		return false, nil
	}
	return err == nil, err
}

// checkOrReject moves the file to _rejet unless it is the zip.
func (t transfer) checkOrReject(ctx context.Context, path string) error {
	isZip, err := t.HasHash(ctx, t.Request, path)
	if isZip || err != nil {
		return err
	}
	kept, err := t.reject(path)
	if err != nil {
		return err
	}
	return fmt.Errorf("%w: the file is not the one that was published, and was moved to %s", errMismatch, kept)
}

// HasHash reports whether the file has r's SHA-256. The request needs no name or size.
func (s *Store) HasHash(ctx context.Context, r Request, path string) (bool, error) {
	f, err := safefile.Open(path, os.O_RDONLY)
	if err != nil {
		return false, err
	}
	defer f.Close()
	_, matches, err := transfer{s, r}.copyAndCompare(ctx, io.Discard, f, stageChecking)
	return matches, err
}

// copyAndCompare copies r to w, and reports whether the bytes have the zip's hash. It logs that verdict.
func (t transfer) copyAndCompare(ctx context.Context, w io.Writer, r io.Reader, stage string) (size int64, matches bool, err error) {
	digest := safefile.NewDigest()
	r = web.CountReads(r, func(done int64) { t.Progress(stage, done) })
	size, err = safefile.Copy(ctx, io.MultiWriter(w, digest), r)
	if err != nil {
		return size, false, err
	}
	matches = strings.EqualFold(digest.Sum(), t.SHA256)
	t.log.Hash(t.City, digest.Sum(), matches)
	return size, matches, nil
}

// reject moves a file to _rejet, under a name of its own.
func (t transfer) reject(path string) (string, error) {
	if err := os.MkdirAll(t.RejectDir(), 0o777); err != nil {
		return "", err
	}
	stamp := t.clock.Now().UTC().Format("20060102-150405")
	kept := filepath.Join(t.RejectDir(), stamp+"-"+filepath.Base(path))
	for n := 2; ; n++ {
		if err := rename(path, kept); !errors.Is(err, fs.ErrExist) {
			return kept, err
		}
		kept = filepath.Join(t.RejectDir(), fmt.Sprintf("%s-%d-%s", stamp, n, filepath.Base(path)))
	}
}

// commit gives a checked file the zip's name.
func (t transfer) commit(path string) error {
	if err := rename(path, t.final()); err != nil {
		return err
	}
	return safefile.SyncDir(t.Dir)
}

func rename(from, to string) error {
	return safefile.WhileBusy(time.Sleep, func() error { return safefile.Rename(from, to) })
}
