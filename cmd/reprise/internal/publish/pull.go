package publish

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/index"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/linkrecord"
	installer "github.com/lifeplay-revival/reprise/cmd/reprise/internal/oldindex"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/internal/catalog/gallery"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

const (
	maxFileBytes    = 16 << 20
	withdrawnFormat = 1
)

// withdrawnFile lies beside the hosted index, so that a folder that still has a city's pack doesn't bring it back.
type withdrawnFile struct {
	Format int      `json:"format"`
	Cities []string `json:"cities"`
}

// pull brings the repository's latest commit into the folder: its index, its withdrawals and its licence texts.
func (r *run) pull(ctx context.Context) (err error) {
	r.tree, err = r.repo.Head(ctx)
	if err != nil {
		return fmt.Errorf("%s: %w", r.repo, err)
	}
	hosted, err := readHosted(ctx, r, installer.IndexName, installer.ParseIndex)
	if err != nil {
		return err
	}
	withdrawn, err := readHosted(ctx, r, index.HostedWithdrawnName, parseWithdrawn)
	if err != nil {
		return err
	}
	address := r.repo.FileURL(installer.IndexName)
	r.record.SetWithdraw(r.opts.Given().IfGiven(options.Withdraw))
	r.record.Change(func(c *linkrecord.Content) {
		if c.Hosted.Address != address || hosted == nil {
			c.Hosted = linkrecord.Hosted{Address: address}
		}
		c.Hosted.Withdrawn = withdrawn
	})
	r.local, err = r.updateIndex(ctx, r.opts, cmp.Or(hosted, &installer.Index{}))
	if err != nil {
		return err
	}
	return r.pullTexts(ctx)
}

// readHosted parses a file of the last commit seen. It returns the zero T if there is none.
func readHosted[T any](ctx context.Context, r *run, name string, parse func([]byte) (T, error)) (parsed T, err error) {
	if r.tree.Blobs[name] == "" {
		return parsed, nil
	}
	data, err := r.repo.ReadFile(ctx, r.tree, name, maxFileBytes)
	if err != nil {
		return parsed, fmt.Errorf("%s: %w", r.repo, err)
	}
	if parsed, err = parse(data); err != nil {
		cause, _ := hint.Split(err)
		return parsed, hint.Wrap(fmt.Errorf("%s is left as it is, since it can't be read: %s", r.repo.FileURL(name), cause),
			"correct it or undo its last change in the repository, or use a newer reprise")
	}
	return parsed, nil
}

func parseWithdrawn(data []byte) ([]string, error) {
	var file withdrawnFile
	err := json.Unmarshal(data, &file)
	if err == nil && file.Format != withdrawnFormat {
		err = fmt.Errorf("it has format %d, not %d", file.Format, withdrawnFormat)
	}
	return file.Cities, err
}

// textsOf returns the paths of the licence texts that an index names, from its folder.
func textsOf(x *installer.Index) (paths []string, err error) {
	for _, key := range slices.Sorted(maps.Keys(x.Licences)) {
		if x.Licences[key].File == "" {
			continue
		}
		name := path.Clean(strings.ReplaceAll(x.Licences[key].File, `\`, "/"))
		// A colleague's index chooses this path, which is written to.
		isPlain := !slices.ContainsFunc(strings.Split(name, "/"), func(element string) bool { return names.CheckFile(element) != nil })
		if !isPlain || !strings.HasPrefix(strings.ToLower(name), "data/") {
			return nil, hint.Wrap(fmt.Errorf("the index's licence %q names the text %q, which is outside Data", key, name), "give it a path such as Data/Licenses/Text.txt")
		}
		paths = append(paths, name)
	}
	slices.Sort(paths)
	return slices.Compact(paths), nil
}

// pullTexts fetches each licence text that the folder lacks, or that only the repository has changed.
func (r *run) pullTexts(ctx context.Context) error {
	texts, err := textsOf(r.local.Index)
	if err != nil {
		return err
	}
	seen := map[string]string{}
	for _, name := range texts {
		local, blob := filepath.Join(r.dir, name), r.tree.Blobs[name]
		data, readErr := safefile.ReadSmall(local, maxFileBytes)
		missing := errors.Is(readErr, os.ErrNotExist)
		if missing && blob == "" && !slices.Contains(r.local.Texts, name) {
			return hint.Wrap(fmt.Errorf("%s is missing, and the index names it as a licence text", local), "give --licences the game's Content/Data/Licenses")
		}
		seen[name] = blob
		was := r.record.Hosted.Texts[name]
		if r.dryRun || blob == "" || !missing && (was == blob || was != r.tree.BlobOf(data)) {
			continue
		}
		if data, err = r.repo.ReadFile(ctx, r.tree, name, maxFileBytes); err != nil {
			return err
		}
		if err := cmp.Or(os.MkdirAll(filepath.Dir(local), 0o777), safefile.Write(local, data)); err != nil {
			return safefile.Explain(err)
		}
	}
	r.record.Change(func(c *linkrecord.Content) { c.Hosted.Texts = seen })
	return nil
}

// pullGallery fetches the facts and the pictures of the cities that others have published, or that the folder has lost.
func (r *run) pullGallery(ctx context.Context) (err error) {
	hosted, err := readHosted(ctx, r, gallery.FactsFile, gallery.Parse)
	if err != nil || len(hosted) == 0 {
		return err
	}
	w, err := gallery.NewWriter(r.dir)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, w.Close()) }()
	for _, e := range r.local.Index.Entries {
		theirs, mine := hosted[e.Pack], w.City(e.Pack)
		isOwn := mine.PackSHA256 == e.SHA256 && w.HasPicture(e.Pack, mine.Picture.From) && !slices.Contains(r.record.Hosted.FromOthers, e.SHA256)
		if theirs.PackSHA256 != e.SHA256 || isOwn {
			continue
		}
		if err := w.Put(e.Pack, theirs); err != nil {
			return err
		}
		name := gallery.Folder + "/" + theirs.Picture.File
		if r.tree.Blobs[name] == "" || mine.Picture == theirs.Picture && w.HasPicture(e.Pack, theirs.Picture.From) {
			continue
		}
		picture, err := r.repo.ReadFile(ctx, r.tree, name, gallery.MaxPictureSize)
		if err != nil {
			return err
		}
		if err := w.PutPicture(e.Pack, theirs.Picture.From, picture); err != nil {
			r.result.Notes = append(r.result.Notes, fmt.Sprintf("the repository's %s is left out: %v", name, err))
		}
	}
	return nil
}
