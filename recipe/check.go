package recipe

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/pack/cook"
	"github.com/lifeplay-revival/reprise/internal/pack/cooked"
	"github.com/lifeplay-revival/reprise/internal/pack/mount"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/odbl"
)

// CheckOptions configure Check.
type CheckOptions struct {
	Scratch       string // where the scratch game goes; by default the system's temporary folder
	EngineVersion string // the Unreal that the pack must be for; by default pack.EngineVersion
}

// Checked is a pack that passed Check.
type Checked struct {
	Pack
	// Totals are the features of its GeoJSON; nil for a pack that need not ship one, or that has no TOTAUX to hold them to.
	Totals *odbl.Counts
}

// Check has the installer verify any pack and pose it into a scratch game, and reads its cooked files.
// For one made from a legacy map, from 1.0.2, it also reads the GeoJSON back against the TOTAUX of ODbL.txt.
func Check(ctx context.Context, zipPath string, opts CheckOptions) (Checked, error) {
	if !safefile.IsFile(zipPath) {
		return Checked{}, hint.Wrap(fmt.Errorf("%s is no file", zipPath), "give the path of a pack's zip")
	}
	// A renamed download is checked by its content alone.
	name, _ := pack.ParseName(filepath.Base(zipPath))
	var facts cooked.Facts
	var reading errgroup.Group // while the trial waits for the disk
	reading.Go(func() (err error) {
		facts, err = cook.ReadFacts(ctx, zipPath)
		return err
	})
	made, m, err := tryAndOpen(ctx, zipPath, name, opts)
	readErr := reading.Wait()
	if err != nil {
		return Checked{}, err
	}
	defer m.Close()
	if readErr != nil {
		return Checked{}, readErr
	}
	verdict := facts.Judge(cooked.Want{Pack: m.ID, Engine: opts.EngineVersion})
	if err := verdict.Err(); err != nil {
		return Checked{}, hint.Wrap(fmt.Errorf("%s: %w", zipPath, err), cook.Again("CITY"))
	}
	provenance, err := shippedData(ctx, m, m.Version, false)
	if err != nil {
		return Checked{}, fmt.Errorf("%s: %w", zipPath, err)
	}
	made.warn(append(packWarnings(ctx, m, name), verdict.Warnings...)...)
	if provenance == nil || provenance.Uncounted {
		return Checked{Pack: made}, nil
	}
	totals, err := readData(ctx, provenance)
	if err != nil {
		return Checked{}, hint.Wrap(fmt.Errorf("%s: %w", zipPath, err), "make the pack again")
	}
	return Checked{made, &totals}, nil
}

// readData reads a pack's GeoJSON back against the TOTAUX of its ODbL.txt.
func readData(ctx context.Context, p *mount.Provenance) (odbl.Counts, error) {
	data, w := io.Pipe()
	var writer sync.WaitGroup
	writer.Go(func() { _ = w.CloseWithError(p.GeoJSON.Content(ctx, w)) })
	totals, err := convert.CheckData(ctx, data, p.Notice)
	_ = data.Close()
	writer.Wait()
	if err != nil {
		return totals, fmt.Errorf("%s: %w", path.Base(p.GeoJSON.Name), err)
	}
	return totals, nil
}

// packWarnings returns what is doubtful in a pack that installs, given the name of its zip.
func packWarnings(ctx context.Context, m *mount.Mount, name pack.Name) (warnings []string) {
	if w := m.Warning(); w != "" {
		warnings = append(warnings, w)
	}
	if name.GameVersion != "" && pack.CompareVersions(m.GameVersion, name.GameVersion) != 0 {
		warnings = append(warnings, fmt.Sprintf("its name says LifePlay %s, and its .lpmod has MODULE_GAME_VERSION %q", name.GameVersion, m.GameVersion))
	}
	provenance, err := m.Provenance(ctx, m.Version)
	if err != nil || m.Find(m.Module(pack.NoticeFile)) == nil {
		return warnings
	}
	for _, omitted := range odbl.Omissions(provenance.Notice) {
		warnings = append(warnings, "its ODbL.txt lacks "+omitted)
	}
	if provenance.Uncounted {
		warnings = append(warnings, mount.UncountedWarning)
	}
	return warnings
}

// tryAndOpen tries a pack that exists, and opens it.
func tryAndOpen(ctx context.Context, zipPath string, name pack.Name, opts CheckOptions) (Pack, *mount.Mount, error) {
	checked, err := installer.TryPack(ctx, zipPath, cmp.Or(opts.Scratch, os.TempDir()), pack.CheckOptions{Name: name, Unreal: opts.EngineVersion})
	if err != nil {
		return Pack{}, nil, err
	}
	m, err := mount.Open(zipPath, name, opts.EngineVersion)
	if err != nil {
		return Pack{}, nil, err
	}
	return Pack{Path: zipPath, Bytes: m.ZipBytes, SHA256: checked.SHA256, Files: checked.Files}, m, nil
}

// shippedData returns the provenance of a pack that must ship its data, once it has all its files,
// and nil for any other pack.
func shippedData(ctx context.Context, m *mount.Mount, version string, knownLegacy bool) (*mount.Provenance, error) {
	provenance, err := m.Provenance(ctx, version)
	if err != nil || !provenance.Legacy && !knownLegacy || pack.CompareVersions(version, pack.DataVersion) < 0 {
		return nil, err
	}
	var missing []string
	for _, part := range pack.Parts(version) {
		if part.InModule && len(m.FindPart(part)) == 0 {
			missing = append(missing, part.Label)
		}
	}
	if len(missing) > 0 {
		return nil, hint.Wrap(fmt.Errorf("from %s, the pack of a legacy map must ship %s", pack.DataVersion, strings.Join(missing, " and ")),
			"give its recipe a poser step for each")
	}
	if data := m.WithExt(m.Module(pack.DataFolder), ".geojson"); len(data) > 1 {
		return nil, hint.Wrap(fmt.Errorf("a pack holds one GeoJSON, and this one has %s and %s", path.Base(data[0].Name), path.Base(data[1].Name)),
			"make the pack again")
	}
	return &provenance, nil
}
