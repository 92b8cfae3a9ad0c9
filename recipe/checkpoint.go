package recipe

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// EngineFolder holds the engine's logs and checkpoints, in a city's folder. A checkpoint is the
// whole pack after an engine step. It is a zip, under a name that no search for cities or packs picks up.
const EngineFolder = "engine"

const (
	checkpointExt = ".checkpoint"
	// rejectedExt marks output that only the controls refused. It is kept in case the controls were wrong.
	rejectedExt = ".rejected"
)

// A Cook lists the inputs of a recipe's engine steps. Versions, dates and wording are no part of it.
type Cook struct {
	Steps        []string
	Source, Base string // their hashes; Base is empty for a pack that starts from nothing
	Game, Unreal string
}

// Cook returns what the recipe's engine steps work on, for that version of Unreal.
func (r *Recipe) Cook(unreal string) Cook {
	_, base := r.Base()
	return Cook{Steps: r.EngineSteps(), Source: r.Source().SHA256, Base: base, Game: r.stored.GameVersion, Unreal: unreal}
}

// ID is equal for two cooks that would give the same result.
func (c Cook) ID() string {
	return safefile.HashBytes(fmt.Appendf(nil, "%q %q", c.Steps, []string{c.Source, c.Base, c.Game, c.Unreal}))[:16]
}

// Checkpoint returns the file name of the finished cook. It doesn't depend on the engine's script, so a finished cook outlives a change to that.
func (c Cook) Checkpoint() string { return Cuire + "-" + c.ID() + checkpointExt }

// HalfCheckpoint returns the file name of the pack after classique. The name holds the [Engine.Digest],
// so that a city whose cook is unfinished starts again when the script is fixed.
func (c Cook) HalfCheckpoint(engineDigest string) string {
	return fmt.Sprintf("%s-%s-%.8s%s", Classique, c.ID(), engineDigest, checkpointExt)
}

// Checkpoints returns the paths of the checkpoints in a city's folder, the rejected ones included.
func Checkpoints(cityDir string) []string {
	var paths []string
	entries, _ := os.ReadDir(filepath.Join(cityDir, EngineFolder))
	for _, e := range entries {
		if ext := filepath.Ext(e.Name()); ext == checkpointExt || ext == rejectedExt {
			paths = append(paths, filepath.Join(cityDir, EngineFolder, e.Name()))
		}
	}
	return paths
}

func (r *run) enginePath(name string) string { return filepath.Join(r.dir(), EngineFolder, name) }

func (r *run) checkpoint() string { return r.enginePath(r.Cook(r.Unreal).Checkpoint()) }

func (r *run) hasCheckpoint() bool { return safefile.IsFile(r.checkpoint()) }

// removeHalfCheckpoints deletes what classique left for this cook, with any version of the engine's script.
func (r *run) removeHalfCheckpoints() {
	for _, path := range Checkpoints(r.dir()) {
		if strings.HasPrefix(filepath.Base(path), Classique+"-"+r.Cook(r.Unreal).ID()) {
			_ = os.Remove(path) // One that stays only takes space.
		}
	}
}
