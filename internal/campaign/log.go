package campaign

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/lifeplay-revival/reprise/internal/safefile"
)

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
