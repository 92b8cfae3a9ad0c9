package recipe

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/hint"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/pack/mount"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/textfile"
	"github.com/lifeplay-revival/reprise/odbl"
	"github.com/lifeplay-revival/reprise/recipe/internal/edit"
	"github.com/lifeplay-revival/reprise/recipe/internal/schema"
)

// CheckOptions configure Check.
type CheckOptions struct {
	Scratch string // where the scratch game goes; by default the system's temporary folder
}

// Checked is a pack that passed Check.
type Checked struct {
	Pack
	// Totals are the features of its GeoJSON; nil for a pack that need not ship one.
	Totals *odbl.Counts
}

// Check has the installer verify any pack and pose it into a scratch game. For one made from
// a legacy map, from 1.0.2, it also reads the GeoJSON back against the TOTAUX of ODbL.txt.
func Check(ctx context.Context, zipPath string, opts CheckOptions) (Checked, error) {
	if !safefile.IsFile(zipPath) {
		return Checked{}, hint.Wrap(fmt.Errorf("%s is no file", zipPath), "give the path of a pack's zip")
	}
	// A renamed download is checked by its content alone.
	name, _ := pack.ParseName(filepath.Base(zipPath))
	made, m, err := tryAndOpen(ctx, zipPath, name, opts.Scratch)
	if err != nil {
		return Checked{}, err
	}
	defer m.Close()
	provenance, err := shippedData(ctx, m, m.Version, false)
	if err != nil {
		return Checked{}, fmt.Errorf("%s: %w", zipPath, err)
	}
	if provenance == nil {
		return Checked{Pack: made}, nil
	}
	data, err := provenance.GeoJSON.Open()
	if err != nil {
		return Checked{}, fmt.Errorf("%s: %w", zipPath, err)
	}
	defer data.Close()
	totals, err := convert.CheckData(ctx, data, provenance.Notice)
	if err != nil {
		return Checked{}, hint.Wrap(fmt.Errorf("%s: %s.geojson: %w", zipPath, provenance.City(), err), "make the pack again")
	}
	return Checked{made, &totals}, nil
}

// tryAndHash has the installer pose a zip into a scratch game, and hashes it meanwhile.
func tryAndHash(ctx context.Context, zipPath string, name pack.Name, scratch string) (info *installer.PackInfo, sum string, err error) {
	both, ctx := errgroup.WithContext(ctx)
	both.Go(func() (err error) {
		info, err = installer.TryPack(ctx, zipPath, cmp.Or(scratch, os.TempDir()), installer.CheckOptions{Name: installer.PackName(name)})
		return err
	})
	both.Go(func() (err error) {
		sum, _, err = safefile.Hash(ctx, zipPath)
		return err
	})
	err = both.Wait()
	return info, sum, err
}

// tryAndOpen tries a pack that exists, and opens it.
func tryAndOpen(ctx context.Context, zipPath string, name pack.Name, scratch string) (Pack, *mount.Mount, error) {
	info, sum, err := tryAndHash(ctx, zipPath, name, scratch)
	if err != nil {
		return Pack{}, nil, err
	}
	m, err := mount.Open(zipPath, name, "")
	if err != nil {
		return Pack{}, nil, err
	}
	return Pack{Path: zipPath, Bytes: m.ZipBytes, SHA256: sum, Files: len(info.Files)}, m, nil
}

// shippedData returns the provenance of a pack that must ship its data, once it has them all,
// and nil for any other pack.
func shippedData(ctx context.Context, m *mount.Mount, version string, knownLegacy bool) (*mount.Provenance, error) {
	provenance, err := m.Provenance(ctx, version)
	if err != nil || !provenance.Legacy && !knownLegacy || pack.CompareVersions(version, pack.DataVersion) < 0 {
		return nil, err
	}
	var missing []string
	for _, part := range pack.Parts(version) {
		if part.InModule && part.Ext != ".lpmod" && len(m.FindPart(part)) == 0 {
			missing = append(missing, part.Label)
		}
	}
	if len(missing) > 0 {
		return nil, hint.Wrap(fmt.Errorf("from %s, the pack of a legacy map must ship %s", pack.DataVersion, strings.Join(missing, " and ")),
			"give its recipe a poser step for each")
	}
	return &provenance, nil
}

// takeExisting accepts a pack of an earlier run if it installs, and holds what its recipe puts in it.
func (p *Packer) takeExisting(ctx context.Context, r *Recipe, zipPath string) (Pack, error) {
	scratch := p.opts.Dir
	if p.opts.DryRun {
		scratch = ""
	}
	const next = "move it away to make it again"
	made, m, err := tryAndOpen(ctx, zipPath, r.stored.Name(), scratch)
	if err != nil {
		return Pack{}, hint.Wrap(err, next)
	}
	defer m.Close()
	problems := r.eachStep(func(s schema.Step) error {
		if s.Target == "" || r.isDone(ctx, m, s) {
			return nil
		}
		return fmt.Errorf("%s differs", s.Target)
	})
	if len(problems) > 0 {
		return Pack{}, hint.Wrap(fmt.Errorf("%s exists, and is not what its recipe makes: %w", zipPath, problems[0]), next)
	}
	made.Posed, made.Existed = r.posedSize(m), true
	return made, nil
}

func (r *Recipe) isDone(ctx context.Context, m *mount.Mount, s schema.Step) bool {
	name, err := m.Resolve(s.Target)
	if err != nil || m.Find(name) == nil {
		return false
	}
	if s.Source != "" {
		sum, err := hashWhile(ctx, m.Find(name).Content, io.Discard)
		return err == nil && sum == s.SHA256
	}
	wanted := s.Lines
	if s.Name == schema.Poser {
		wanted = strings.Split(s.Text, "\n")
	}
	text, err := m.Text(ctx, name)
	return err == nil && len(edit.Missing(textfile.Decode(text), wanted)) == 0
}
