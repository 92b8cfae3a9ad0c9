package campaign

import (
	"bytes"
	"os"
	"path/filepath"

	"github.com/lifeplay-revival/reprise/internal/jsonfile"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

const (
	lastRunName   = "last-run.json"
	lastRunFormat = 1
)

// LastRun is what the last commands left for the morning. No plan depends on it.
type LastRun struct {
	Format int `json:"format"`
	// Settings is the path of the settings from the folder, for a command that is given only the folder.
	Settings string `json:"settings,omitempty"`
	// Unfinished is set while a night runs, and stays set if the night is stopped.
	Unfinished bool `json:"unfinished,omitempty"`
	// Problems are the last night's failures that are no city's, and PublishProblems those of the last publish.
	Problems        []Problem `json:"problems,omitempty"`
	PublishProblems []Problem `json:"publish_problems,omitempty"`
}

func readLastRun(dir string) LastRun {
	run, _ := jsonfile.Read[LastRun](filepath.Join(dir, lastRunName), lastRunFormat)
	return run
}

func (f *Folder) saveLastRun() error {
	if !f.writes {
		return nil
	}
	f.LastRun.Format, f.LastRun.Settings = lastRunFormat, safefile.Relative(f.Dir, f.file.Path)
	data, err := jsonfile.Encode(f.LastRun)
	if err != nil {
		return err
	}
	return writeChanged(filepath.Join(f.Dir, lastRunName), data)
}

// writeChanged writes a file unless it has that content already, so that an idle night leaves the disk alone.
func writeChanged(path string, data []byte) error {
	if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, data) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return safefile.Explain(err)
	}
	return safefile.Explain(safefile.Write(path, data))
}
