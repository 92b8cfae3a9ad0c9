package report

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/preview"
	"github.com/lifeplay-revival/reprise/internal/hint"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

const (
	picturesDir                 = "report-previews"
	pictureWidth, pictureHeight = 960, 720
)

var (
	sha256Hex   = regexp.MustCompile(`^[0-9a-f]{64}$`)
	pictureName = regexp.MustCompile(`^[0-9a-f]{24}-\d+\.png$`)
)

// A picture is a file in picturesDir, or why there is none.
type picture struct {
	name string
	err  error
}

func drawAll(ctx context.Context, dir string, cities []City, opts Options) ([]picture, error) {
	pictures := make([]picture, len(cities))
	var group errgroup.Group
	group.SetLimit(cmp.Or(opts.Jobs, runtime.GOMAXPROCS(0)))
	var mu sync.Mutex
	done := 0
	for i, city := range cities {
		group.Go(func() error {
			if ctx.Err() == nil && city.GeoJSON.Path != "" {
				pictures[i].name, pictures[i].err = draw(ctx, filepath.Join(dir, picturesDir), city.GeoJSON)
			}
			mu.Lock()
			defer mu.Unlock()
			if done++; opts.Progress != nil {
				opts.Progress(done, len(cities))
			}
			return ctx.Err()
		})
	}
	return pictures, group.Wait()
}

// draw returns the name of a GeoJSON's picture in dir, and makes it unless an earlier run did.
func draw(ctx context.Context, dir string, geoJSON File) (string, error) {
	if !sha256Hex.MatchString(geoJSON.SHA256) {
		return "", errors.New("the GeoJSON's hash is not recorded")
	}
	name := fmt.Sprintf("%.24s-%d.png", geoJSON.SHA256, preview.Edition)
	if safefile.Exists(filepath.Join(dir, name)) {
		return name, nil
	}
	png, err := preview.Draw(ctx, unchanged(ctx, geoJSON), preview.Options{Width: pictureWidth, Height: pictureHeight})
	if err == nil {
		err = os.MkdirAll(dir, 0o777)
	}
	if err == nil {
		err = safefile.Write(filepath.Join(dir, name), png)
	}
	if err != nil {
		return "", safefile.Explain(err)
	}
	return name, nil
}

// unchanged reads a file only if it still has its hash, under which its picture will be kept.
func unchanged(ctx context.Context, f File) preview.Source {
	checked := false
	return func(w io.Writer) error {
		if checked {
			return safefile.CopyFile(ctx, w, f.Path)
		}
		checked = true
		hash := sha256.New()
		err := safefile.CopyFile(ctx, io.MultiWriter(w, hash), f.Path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return hint.Wrap(fmt.Errorf("%s is missing", filepath.Base(f.Path)), "convert the city again")
		case err == nil && hex.EncodeToString(hash.Sum(nil)) != f.SHA256:
			return hint.Wrap(fmt.Errorf("%s has changed since it was converted", filepath.Base(f.Path)), "run reprise verify")
		}
		return err
	}
}

// prune removes the pictures of earlier reports. One that resists is only wasted space.
func prune(dir string, keep []picture) {
	entries, _ := os.ReadDir(filepath.Join(dir, picturesDir))
	for _, e := range entries {
		if pictureName.MatchString(e.Name()) && !slices.ContainsFunc(keep, func(p picture) bool { return p.name == e.Name() }) {
			_ = os.Remove(filepath.Join(dir, picturesDir, e.Name()))
		}
	}
}
