package engine

import (
	"bytes"
	"fmt"
	"os"
	"unicode/utf8"
)

// keptBytes is how much of a step's output its log keeps from the start, and again from the end.
const keptBytes = 4 << 20

// A cappedLog writes the start of the output as it comes, and the end when it is closed.
// A write that fails doesn't fail the step, whose result may have taken hours.
type cappedLog struct {
	file    *os.File
	written int
	tail    []byte
	skipped int
}

func openLog(path, heading string) (*cappedLog, error) {
	// Retries append, so the file would grow each night.
	if info, err := os.Stat(path); err == nil && info.Size() > keptBytes {
		_ = os.Rename(path, path+".old")
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return nil, err
	}
	if _, err := file.WriteString(heading); err != nil {
		_ = file.Close()
		return nil, err
	}
	return &cappedLog{file: file}, nil
}

func (l *cappedLog) add(line []byte) {
	if l.written < keptBytes {
		l.written += len(line)
		_, _ = l.file.Write(line)
		return
	}
	l.tail = append(l.tail, line...)
	if len(l.tail) > 2*keptBytes {
		l.trimTail()
	}
}

// trimTail keeps the last keptBytes, from the start of a line if one is near, else of a character.
func (l *cappedLog) trimTail() {
	cut := len(l.tail) - keptBytes
	if cut <= 0 {
		return
	}
	cut += bytes.IndexByte(l.tail[cut:cut+maxLineBytes], '\n') + 1
	for limit := cut + utf8.UTFMax; cut < limit && !utf8.RuneStart(l.tail[cut]); {
		cut++
	}
	l.skipped += cut
	l.tail = append(l.tail[:0], l.tail[cut:]...)
}

func (l *cappedLog) close() {
	l.trimTail()
	if l.skipped > 0 {
		_, _ = fmt.Fprintf(l.file, "\n==== reprise: %d bytes of output are left out here\n", l.skipped)
	}
	_, _ = l.file.Write(l.tail)
	_ = l.file.Close()
}
