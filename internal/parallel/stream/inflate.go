package stream

import (
	"bufio"
	"io"
	"sync"

	"github.com/klauspost/compress/flate"
)

// An inflater is pooled, because making one takes longer than inflating a small file.
type inflater struct {
	io.ReadCloser
	input *bufio.Reader
}

var inflaters = sync.Pool{New: func() any {
	input := bufio.NewReaderSize(nil, 32<<10)
	return &inflater{flate.NewReader(input), input}
}}

// Inflate is a decompressor for the deflated members of a zip. Close its result only once, and don't read it afterwards.
func Inflate(r io.Reader) io.ReadCloser {
	f := inflaters.Get().(*inflater)
	f.input.Reset(r)
	_ = f.ReadCloser.(flate.Resetter).Reset(f.input, nil) // It never fails.
	return f
}

func (f *inflater) Close() error {
	inflaters.Put(f)
	return nil
}
