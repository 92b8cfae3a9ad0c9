package installer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/lifeplay-revival/reprise/installer/internal/pose"
	"github.com/lifeplay-revival/reprise/internal/cause"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/pack/cooked"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// DefaultEngineVersion is the version of Unreal that the game runs on.
const DefaultEngineVersion = pack.EngineVersion

// CheckOptions says what a pack is checked against.
type CheckOptions struct {
	// Name is what the pack must be: its id, its .uplugin's version, and the game that it must
	// fit. An empty field is not checked. The zip's own file name plays no part.
	Name PackName
	// EngineVersion is the game's, by default DefaultEngineVersion.
	EngineVersion string
}

// PackInfo describes a pack that passed its checks.
type PackInfo struct {
	ID          string
	Title       string   // the .uplugin's FriendlyName
	Version     string   // the .uplugin's VersionName
	GameVersion string   // the .lpmod's MODULE_GAME_VERSION
	Files       []string // the members that get installed, as the zip names them
	Size        int64    // of Files, unzipped
}

// CheckPack applies every check that comes before an install writes anything. It reads
// the zip's directory, .uplugin and .lpmod, and which Unreal cooked the pack.
func CheckPack(ctx context.Context, zipPath string, opts CheckOptions) (*PackInfo, error) {
	p, err := openForGame(ctx, zipPath, pack.Name(opts.Name), opts.EngineVersion)
	if err != nil {
		return nil, err
	}
	return describePack(p), cmp.Or(p.Close(), ctx.Err())
}

// openForGame opens a pack that passes the game's mod guard, by its manifest and by its cooked files.
func openForGame(ctx context.Context, zipPath string, want pack.Name, engine string) (*pack.Archive, error) {
	p, err := pack.OpenAs(zipPath, want, engine)
	if errors.As(err, new(*fs.PathError)) {
		return nil, err
	} else if err != nil {
		return nil, cause.Tag(cause.BadPack, err)
	}
	if err := checkEngine(ctx, cooked.InArchive(p), engine); err != nil {
		_ = p.Close()
		return nil, fmt.Errorf("%s: %w", zipPath, err)
	}
	return p, nil
}

func checkEngine(ctx context.Context, files []cooked.File, engine string) error {
	err := cooked.CheckEngine(ctx, files, engine)
	if errors.As(err, new(*cooked.Error)) {
		return cause.Tag(cause.OtherEngine, hint.Wrap(fmt.Errorf("%w, so it would crash the game", err), "get a pack made for this game"))
	}
	return err
}

// TryPack checks the pack's members and manifest, poses it into a scratch game that it makes in scratchDir,
// verifies the result, and removes that game. Only [CheckPack] looks inside the cooked files.
func TryPack(ctx context.Context, zipPath, scratchDir string, opts CheckOptions) (*PackInfo, error) {
	p, err := pack.OpenAs(zipPath, pack.Name(opts.Name), opts.EngineVersion)
	if err != nil {
		return nil, err
	}
	defer p.Close()
	dir, err := filepath.Abs(safefile.DraftName(scratchDir))
	if err != nil {
		return nil, err
	}
	defer func() { _ = safefile.RemoveAll(dir) }()
	game := pose.NewScratchGame(dir)
	if _, err := game.Install(ctx, p, pose.Label{Version: p.Version}, nil); err != nil {
		return nil, fmt.Errorf("%s: trial install: %w", zipPath, err)
	}
	report, err := game.Verify(ctx, p.ID)
	if err != nil {
		return nil, fmt.Errorf("%s: trial install: %w", zipPath, err)
	}
	if len(report.Faults) > 0 {
		return nil, fmt.Errorf("%s: after a trial install, %s", zipPath, strings.Join(report.Faults, ", "))
	}
	return describePack(p), nil
}

func describePack(p *pack.Archive) *PackInfo {
	info := &PackInfo{ID: p.ID, Title: p.Title, Version: p.Version, GameVersion: p.GameVersion, Size: p.Size}
	for _, f := range p.Files {
		info.Files = append(info.Files, pack.GameFolder+f.Path)
	}
	return info
}
