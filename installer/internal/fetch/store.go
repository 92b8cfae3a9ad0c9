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

// ErrMismatch marks a file that is not the one that was published.
var ErrMismatch = errors.New("SHA-256 mismatch")

// A Store is the folder Saved/Downloads.
type Store struct {
	dir    string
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
	return &Store{dir: dir, client: client, log: log, clock: clock}
}

// RejectDir returns the folder that keeps the files that failed their check.
func (s *Store) RejectDir() string { return filepath.Join(s.dir, "_rejet") }

// A Request names the zip to get. Its ID and Zip are safe as file names.
type Request struct {
	City, ID, Zip string
	Size          int64
	SHA256        string
	URLs          []string
	Progress      func(stage string, done int64)
	Note          func(text string) // is told of each failure after which the work goes on
}

// The stages that a Request's Progress is told.
const (
	Downloading = "Downloading"
	Checking    = "Checking"
	Copying     = "Copying"
)

// A transfer is one Request at work in a Store.
type transfer struct {
	*Store
	Request
}

func (t transfer) final() string   { return filepath.Join(t.dir, t.Zip) }
func (t transfer) packDir() string { return filepath.Join(t.dir, t.ID) }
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

// run does work under the pack's own lock, since other copies of the game share the
// folder, and returns the zip's path.
func (t transfer) run(work func() error) (string, error) {
	if err := os.MkdirAll(t.packDir(), 0o777); err != nil {
		return "", err
	}
	lock := flock.New(filepath.Join(t.packDir(), "lock"))
	defer lock.Close()
	if got, err := lock.TryLock(); err != nil {
		return "", err
	} else if !got {
		return "", cause.Tag(cause.Locked, hint.Wrap(fmt.Errorf("another citymaps is fetching %s", t.City), "try again when it has finished"))
	}
	safefile.Sweep(t.packDir())
	if err := work(); err != nil {
		return "", err
	}
	return t.final(), nil
}

// hasFinal reports whether the zip is there already. Another file of its name is set aside.
func (t transfer) hasFinal(ctx context.Context) (bool, error) {
	if !safefile.Exists(t.final()) {
		return false, nil
	}
	err := t.checkOrReject(ctx, t.final())
	if errors.Is(err, ErrMismatch) {
		return false, nil
	}
	return err == nil, err
}

func (t transfer) checkOrReject(ctx context.Context, path string) error {
	f, err := safefile.Open(path, os.O_RDONLY)
	if err != nil {
		return err
	}
	sum, _, err := t.copyAndHash(ctx, io.Discard, f, Checking)
	if err = errors.Join(err, f.Close()); err != nil {
		return err
	}
	if t.matches(sum) {
		return nil
	}
	kept, err := t.reject(path)
	if err != nil {
		return err
	}
	return fmt.Errorf("%w: the file is not the one that was published, and was moved to %s", ErrMismatch, kept)
}

func (t transfer) matches(sum string) bool {
	ok := strings.EqualFold(sum, t.SHA256)
	t.log.Hash(t.City, sum, ok)
	return ok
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

func (t transfer) commit(path string) error {
	if err := rename(path, t.final()); err != nil {
		return err
	}
	return safefile.SyncDir(t.dir)
}

func rename(from, to string) error {
	return safefile.WhileBusy(time.Sleep, func() error { return safefile.Rename(from, to) })
}
