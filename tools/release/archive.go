package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/lifeplay-revival/reprise/internal/safefile"
)

type file struct {
	name       string
	data       []byte
	executable bool
}

func (f file) mode() fs.FileMode {
	if f.executable {
		return 0o755
	}
	return 0o644
}

// zipOf puts the files at the root, since Explorer makes a folder of a zip's name itself.
func zipOf(name string, files []file, at time.Time) (file, error) {
	var out bytes.Buffer
	z := zip.NewWriter(&out)
	for _, f := range files {
		header := &zip.FileHeader{Name: f.name, Method: zip.Deflate, Modified: at}
		header.SetMode(f.mode())
		w, err := z.CreateHeader(header)
		if err != nil {
			return file{}, err
		}
		if _, err := w.Write(f.data); err != nil {
			return file{}, err
		}
	}
	err := z.Close()
	return file{name: name + ".zip", data: out.Bytes()}, err
}

func tarOf(name string, files []file, at time.Time) (file, error) {
	var out bytes.Buffer
	compressor := gzip.NewWriter(&out)
	w := tar.NewWriter(compressor)
	for _, f := range files {
		header := &tar.Header{Name: name + "/" + f.name, Mode: int64(f.mode()), Size: int64(len(f.data)), ModTime: at}
		if err := w.WriteHeader(header); err != nil {
			return file{}, err
		}
		if _, err := w.Write(f.data); err != nil {
			return file{}, err
		}
	}
	err := errors.Join(w.Close(), compressor.Close())
	return file{name: name + ".tar.gz", data: out.Bytes()}, err
}

// checksums lists the files as sha256sum -c reads them.
func checksums(files []file) file {
	sums := file{name: "SHA256SUMS"}
	for _, f := range files {
		sums.data = fmt.Appendf(sums.data, "%s  %s\n", safefile.HashBytes(f.data), f.name)
	}
	return sums
}
