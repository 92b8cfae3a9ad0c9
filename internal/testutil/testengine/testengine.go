// Package testengine stands in for Unreal in tests. A test binary that is started as the engine
// calls Main, which writes well-formed cooked files, or goes wrong as the test has asked.
package testengine

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// The files that the engine shares with a test, in the city's work folder.
const (
	callsFile = "engine-calls.txt" // a line for each step that it began
	FaultFile = "engine-fault.txt" // one of the faults below
)

// The ways in which cuire can go wrong.
const (
	Fail        = "fail"
	Hang        = "hang"
	Idle        = "idle" // it ends well, and cooks nothing
	NoLpmod     = "no lpmod"
	TouchSource = "touch source"
	Thumbs      = "thumbs"     // it leaves a Thumbs.db, which is harmless
	Extra       = "extra"      // it leaves a fourth file beside the cooked ones
	Empty       = "empty"      // its .utoc is empty
	OtherCity   = "other city" // Tokyo's map, as a stale staging folder would give
	CutUcas     = "cut ucas"
	OtherUnreal = "other unreal" // the files of Unreal 5.5
)

// Under the race detector, each process that a test starts would otherwise wait a second before it exits.
func init() { _ = os.Setenv("GORACE", "atexit_sleep_ms=0 "+os.Getenv("GORACE")) }

// Called reports whether this process was started as an engine.
func Called() bool { return os.Getenv("REPRISE_STEP") != "" }

// Main does one engine step, and exits.
func Main() {
	if err := step(os.Getenv("REPRISE_STEP"), os.Getenv("REPRISE_WORK")); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(3)
	}
	os.Exit(0)
}

// TakeCalls returns the steps that the engine has begun in a city's folder, and forgets them.
func TakeCalls(cityDir string) (steps []string) {
	path := filepath.Join(cityDir, callsFile)
	calls, _ := os.ReadFile(path)
	_ = os.Remove(path)
	for line := range strings.Lines(string(calls)) {
		name, _, _ := strings.Cut(line, "|")
		steps = append(steps, name)
	}
	return steps
}

func step(name, work string) error {
	source, err := os.ReadFile(os.Getenv("REPRISE_SOURCE"))
	if err != nil {
		return err
	}
	call := strings.Join(append([]string{name, os.Getenv("REPRISE_CITY"), os.Getenv("REPRISE_VERSION")}, os.Args[1:]...), "|")
	if err := appendTo(filepath.Join(work, callsFile), call+"\n"); err != nil || name != "cuire" {
		return err
	}
	fault, _ := os.ReadFile(filepath.Join(work, FaultFile))
	// The output follows the source and the game, as a real cook's does.
	return cook(strings.TrimSpace(string(fault)), fmt.Sprintf("cooked from %x for %s", sha256.Sum256(source), os.Getenv("REPRISE_GAME_VERSION")))
}

func cook(fault, stamp string) error {
	pack, mount := os.Getenv("REPRISE_PACK"), os.Getenv("REPRISE_MOUNT")
	var err error
	switch fault {
	case Fail:
		return errors.New("out of shaders")
	case Idle:
		return nil
	case Hang:
		time.Sleep(time.Minute)
	case NoLpmod:
		err = os.Remove(filepath.Join(mount, "Module", pack+".lpmod"))
	case Thumbs:
		err = os.WriteFile(filepath.Join(mount, "Thumbs.db"), nil, 0o666)
	case TouchSource:
		err = appendTo(os.Getenv("REPRISE_SOURCE"), " ")
	}
	if err != nil {
		return err
	}
	files, err := container(pack, os.Getenv("REPRISE_CITY"), fault, stamp)
	if err != nil {
		return err
	}
	dir := filepath.Join(mount, "Content", "Paks", "Windows")
	err = os.MkdirAll(dir, 0o777)
	for ext, content := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, pack+"-Windows"+ext), content, 0o666))
	}
	return err
}

func appendTo(path, text string) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	_, err = f.WriteString(text)
	return errors.Join(err, f.Close())
}
