package engine

import (
	"bufio"
	"bytes"
	"os"
	"os/exec"
	"time"
	"unicode/utf8"
)

const (
	maxLineBytes = 32 << 10
	// drainTimeout limits the wait for a pipe that a process outside the step's tree still holds.
	drainTimeout = 2 * time.Second
)

// runReadingLines runs cmd, and gives each line of its stdout and stderr to read, with its line end.
func runReadingLines(cmd *exec.Cmd, read func(line []byte)) error {
	// With a pipe of its own, os/exec would wait for the program's children before runTree could end them.
	r, w, err := os.Pipe()
	if err != nil {
		return err
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		lines := bufio.NewScanner(r)
		lines.Split(splitLines)
		for lines.Scan() {
			read(lines.Bytes())
		}
	}()
	cmd.Stdout, cmd.Stderr = w, w
	err = runTree(cmd)
	_ = w.Close()
	select {
	case <-done:
	case <-time.After(drainTimeout):
	}
	_ = r.Close()
	<-done
	return err
}

// splitLines keeps every byte. A line that is too long comes in pieces of whole characters.
func splitLines(data []byte, atEOF bool) (int, []byte, error) {
	end := bytes.IndexAny(data, "\r\n") + 1
	switch {
	case end > 0:
	case len(data) > maxLineBytes:
		for end = maxLineBytes; end > maxLineBytes-utf8.UTFMax && !utf8.RuneStart(data[end]); {
			end--
		}
	case atEOF && len(data) > 0:
		end = len(data)
	default:
		return 0, nil, nil
	}
	return end, data[:end], nil
}
