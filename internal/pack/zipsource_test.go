package pack

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

type countingReaderAt struct {
	io.ReaderAt
	bytes int
}

func (r *countingReaderAt) ReadAt(p []byte, offset int64) (int, error) {
	n, err := r.ReaderAt.ReadAt(p, offset)
	r.bytes += n
	return n, err
}

func TestCheckReadsTheZipOnce(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lyon.zip")
	testkit.OK(t, fixtures.WritePack(path, fixtures.PackOptions{City: "Lyon", Data: true, PayloadSize: 2 << 20}))
	data, err := os.ReadFile(path)
	testkit.OK(t, err)
	file := &countingReaderAt{ReaderAt: bytes.NewReader(data)}
	p, err := readArchive(file, int64(len(data)), "")
	testkit.OK(t, err)
	_, err = p.Check(t.Context(), CheckOptions{})
	testkit.OK(t, err)
	const directoryAndSmallFiles = 16 << 10
	if file.bytes < len(data) || file.bytes > len(data)+directoryAndSmallFiles {
		t.Errorf("read %d bytes of a zip of %d", file.bytes, len(data))
	}
}
