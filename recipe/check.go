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
	"github.com/lifeplay-revival/reprise/internal/mount"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/textfile"
	"github.com/lifeplay-revival/reprise/odbl"
	"github.com/lifeplay-revival/reprise/recipe/internal/edit"
	"github.com/lifeplay-revival/reprise/recipe/internal/form"
)

// CheckOptions steer Check.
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
		return Checked{}, fmt.Errorf("%s is no file; give the path of a pack's zip", zipPath)
	}
	// A renamed download is checked by its content alone.
	name, _ := installer.ParsePackName(filepath.Base(zipPath))
	pack, m, err := tryAndOpen(ctx, zipPath, name, opts.Scratch)
	if err != nil {
		return Checked{}, err
	}
	defer m.Close()
	papers, err := dataPapers(ctx, m, m.Version, false)
	if err != nil {
		return Checked{}, fmt.Errorf("%s: %w", zipPath, err)
	}
	if papers == nil {
		return Checked{Pack: pack}, nil
	}
	data, err := papers.GeoJSON.Open()
	if err != nil {
		return Checked{}, fmt.Errorf("%s: %w", zipPath, err)
	}
	defer data.Close()
	totals, err := convert.CheckData(ctx, data, papers.Notice)
	if err != nil {
		return Checked{}, fmt.Errorf("%s: %s.geojson: %w; make the pack again", zipPath, papers.City(), err)
	}
	return Checked{pack, &totals}, nil
}

// tryAndHash has the installer pose a zip into a scratch game, and hashes it meanwhile.
func tryAndHash(ctx context.Context, zipPath string, name installer.PackName, scratch string) (info *installer.PackInfo, sum string, err error) {
	both, ctx := errgroup.WithContext(ctx)
	both.Go(func() (err error) {
		info, err = installer.TryPack(ctx, zipPath, cmp.Or(scratch, os.TempDir()), installer.CheckOptions{Name: name})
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
func tryAndOpen(ctx context.Context, zipPath string, name installer.PackName, scratch string) (Pack, *mount.Mount, error) {
	info, sum, err := tryAndHash(ctx, zipPath, name, scratch)
	if err != nil {
		return Pack{}, nil, err
	}
	m, err := mount.Open(ctx, zipPath, name)
	if err != nil {
		return Pack{}, nil, err
	}
	return Pack{Path: zipPath, Bytes: m.ZipBytes, SHA256: sum, Files: len(info.Files)}, m, nil
}

// dataPapers returns the papers of a pack that must ship its data, once it has them all,
// and nil for any other pack.
func dataPapers(ctx context.Context, m *mount.Mount, version string, knownLegacy bool) (*mount.Papers, error) {
	papers, err := m.Papers(ctx, version)
	if err != nil || !papers.Legacy && !knownLegacy || installer.CompareVersions(version, mount.DataVersion) < 0 {
		return nil, err
	}
	var missing []string
	if papers.GeoJSON == nil {
		missing = append(missing, mount.DataFolder+"<City>.geojson")
	}
	for _, name := range []string{mount.NoticeFile, mount.LicenceFile, mount.CreditsFile} {
		if m.Find(m.Module(name)) == nil {
			missing = append(missing, name)
		}
	}
	if len(missing) > 0 {
		return nil, fmt.Errorf("from %s, the pack of a legacy map must ship %s; give its recipe a poser step for each",
			mount.DataVersion, strings.Join(missing, " and "))
	}
	return &papers, nil
}

// takeExisting accepts a pack of an earlier run if it installs, and holds what its recipe puts in it.
func (p *Packer) takeExisting(ctx context.Context, r *Recipe, zipPath string) (Pack, error) {
	scratch := p.opts.Dir
	if p.opts.DryRun {
		scratch = ""
	}
	const next = "; move it away to make it again"
	pack, m, err := tryAndOpen(ctx, zipPath, r.Pack(), scratch)
	if err != nil {
		return Pack{}, fmt.Errorf("%w"+next, err)
	}
	defer m.Close()
	problems := r.eachStep(func(s form.Step) error {
		if s.Target == "" || r.isDone(ctx, m, s) {
			return nil
		}
		return fmt.Errorf("%s differs", s.Target)
	})
	if len(problems) > 0 {
		return Pack{}, fmt.Errorf("%s exists, and is not what its recipe makes: %w"+next, zipPath, problems[0])
	}
	pack.Posed, pack.Existed = r.posedSize(m), true
	return pack, nil
}

func (r *Recipe) isDone(ctx context.Context, m *mount.Mount, s form.Step) bool {
	name, err := m.Resolve(s.Target)
	if err != nil || m.Find(name) == nil {
		return false
	}
	if s.Source != "" {
		sum, err := hashWhile(ctx, m.Find(name).Content, io.Discard)
		return err == nil && sum == s.SHA256
	}
	wanted := s.Lines
	if s.Name == form.Poser {
		wanted = strings.Split(s.Text, "\n")
	}
	text, err := m.Text(ctx, name)
	return err == nil && len(edit.Missing(textfile.Decode(text), wanted)) == 0
}
