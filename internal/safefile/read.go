package safefile

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
)

// Open is os.OpenFile that waits while Windows refuses, as it does during a scan or a replacement.
func Open(path string, flag int) (f *os.File, err error) {
	err = WhileBusy(time.Sleep, func() error {
		f, err = os.OpenFile(path, flag, 0o666)
		return err
	})
	return f, err
}

// ReadSmall reads a whole file, and refuses one of more than limit bytes.
func ReadSmall(path string, limit int64) ([]byte, error) {
	f, err := Open(path, os.O_RDONLY)
	if err != nil {
		return nil, ExplainRead(err)
	}
	defer f.Close()
	data, err := ReadAtMost(f, path, limit)
	return data, ExplainRead(err)
}

// ReadAtMost reads all of r, which errors call name, and refuses more than limit bytes.
func ReadAtMost(r io.Reader, name string, limit int64) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, limit+1))
	if err == nil && int64(len(data)) > limit {
		return nil, hint.Wrap(fmt.Errorf("%s is over the limit of %s", name, humanize.IBytes(uint64(limit))),
			"check that it is the right file")
	}
	return data, err
}
