package campaign

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"time"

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

// OpenLog opens produce.log to add a night to it. Each line gets the time. A dry run's log goes nowhere.
func (f *Folder) OpenLog() (io.WriteCloser, error) {
	if !f.writes {
		return &timedLog{}, nil
	}
	file, err := os.OpenFile(filepath.Join(f.Dir, "produce.log"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	return &timedLog{file}, safefile.Explain(err)
}

// A timedLog takes whole lines.
type timedLog struct{ file *os.File }

func (l *timedLog) Write(lines []byte) (int, error) {
	if l.file == nil {
		return len(lines), nil
	}
	var timed []byte
	now := time.Now().Format(time.DateTime) + " "
	for line := range bytes.Lines(lines) {
		timed = append(append(timed, now...), line...)
	}
	_, err := l.file.Write(timed)
	return len(lines), err
}

func (l *timedLog) Close() error {
	if l.file == nil {
		return nil
	}
	return l.file.Close()
}
