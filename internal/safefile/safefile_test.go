package safefile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestRenameNeverReplaces(t *testing.T) {
	makers := map[string]func(string) error{
		"file":   func(p string) error { return os.WriteFile(p, nil, 0o666) },
		"folder": func(p string) error { return os.Mkdir(p, 0o777) },
	}
	for source, makeSource := range makers {
		for target, makeTarget := range makers {
			dir := t.TempDir()
			from, to := filepath.Join(dir, "from"), filepath.Join(dir, "to")
			if err := errors.Join(makeSource(from), makeTarget(to)); err != nil {
				t.Fatal(err)
			}
			if err := Rename(from, to); !errors.Is(err, fs.ErrExist) || !Exists(from) {
				t.Errorf("%s onto %s: %v", source, target, err)
			}
		}
	}
}

func TestWriteNewKeepsAndWriteReplaces(t *testing.T) {
	dir := filepath.Join(t.TempDir(), strings.Repeat("é ", 60)+"a", strings.Repeat("b", 150))
	path := filepath.Join(dir, "f")
	if err := errors.Join(os.MkdirAll(dir, 0o777), WriteNew(path, []byte("first"))); err != nil {
		t.Fatal(err)
	}
	err := WriteNew(path, []byte("second"))
	if got, _ := os.ReadFile(path); !errors.Is(err, fs.ErrExist) || string(got) != "first" {
		t.Errorf("WriteNew: %v, content %q", err, got)
	}
	err = Write(path, []byte("third"))
	if got, _ := os.ReadFile(path); err != nil || string(got) != "third" {
		t.Errorf("Write: %v, content %q", err, got)
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 1 {
		t.Errorf("drafts left behind: %v", entries)
	}
}

func TestSweepRemovesOnlyDrafts(t *testing.T) {
	dir := t.TempDir()
	draft, notes := DraftName(dir), filepath.Join(dir, "notes.tmp")
	if err := errors.Join(os.Mkdir(draft, 0o777), os.WriteFile(notes, nil, 0o666)); err != nil {
		t.Fatal(err)
	}
	Sweep(dir)
	if Exists(draft) || !Exists(notes) {
		t.Errorf("draft kept: %v, notes kept: %v", Exists(draft), Exists(notes))
	}
}

func TestWhileBusy(t *testing.T) {
	var slept time.Duration
	sleep := func(d time.Duration) { slept += d }
	if err := WhileBusy(sleep, func() error { return fs.ErrNotExist }); !errors.Is(err, fs.ErrNotExist) || slept != 0 {
		t.Errorf("another error: %v after %v", err, slept)
	}
	if err := WhileBusy(sleep, func() error { return ErrBusy }); !errors.Is(err, ErrBusy) || slept != 20*time.Second {
		t.Errorf("held for good: %v after %v", err, slept)
	}
}

func TestReadAtMost(t *testing.T) {
	if data, err := ReadAtMost(strings.NewReader("1234"), "f", 4); err != nil || len(data) != 4 {
		t.Errorf("at the limit: %q, %v", data, err)
	}
	if _, err := ReadAtMost(strings.NewReader("12345"), "f", 4); err == nil {
		t.Error("past the limit: no error")
	}
}
