// Package testengine stands in for Unreal in tests: a test binary that is run as the
// engine of a pack calls Main, and writes a well-formed container, or the fault that the test asks for.
package testengine

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// The files that the engine shares with a test, in the city's work folder.
const (
	CallsFile = "engine-calls.txt" // a line for each step that it began
	FaultFile = "engine-fault.txt" // how cuire goes wrong: see cook
	PulseFile = "engine-pulse.txt" // grows while the child of a hanging engine lives
)

// An argument with ScriptExt names a script, whose text may be a fault. The .pak then holds that text,
// ScriptEnd and the SHA-256 of the source, so that a test can tell what a pack was cooked from.
const (
	ScriptExt = ".script"
	ScriptEnd = " cooked from "
)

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

func step(name, work string) error {
	if name == "pulse" {
		return pulse(filepath.Join(work, PulseFile))
	}
	if _, err := os.Stat(os.Getenv("REPRISE_SOURCE")); err != nil {
		return err
	}
	call := strings.Join(append([]string{name, os.Getenv("REPRISE_CITY"), os.Getenv("REPRISE_VERSION")}, os.Args[1:]...), "|")
	if err := appendTo(filepath.Join(work, CallsFile), call+"\n"); err != nil {
		return err
	}
	// Two engines at once would find each other's folder.
	editor := filepath.Join(filepath.Dir(work), fmt.Sprint("editor-of-", os.Getppid()))
	if err := os.Mkdir(editor, 0o777); err != nil {
		return err
	}
	time.Sleep(20 * time.Millisecond)
	if err := os.Remove(editor); err != nil || name != "cuire" {
		return err
	}
	fault, _ := os.ReadFile(filepath.Join(work, FaultFile))
	return cook(strings.TrimSpace(string(fault)))
}

func cook(fault string) error {
	pack := os.Getenv("REPRISE_PACK")
	var stamp string
	// Given a script, the output follows it and the source, as a real cook's does.
	if len(os.Args) > 1 && filepath.Ext(os.Args[1]) == ScriptExt {
		script, scriptErr := os.ReadFile(os.Args[1])
		source, sourceErr := os.ReadFile(os.Getenv("REPRISE_SOURCE"))
		if err := errors.Join(scriptErr, sourceErr); err != nil {
			return err
		}
		fault = cmp.Or(fault, string(script))
		stamp = fmt.Sprintf("%s%s%x", script, ScriptEnd, sha256.Sum256(source))
	}
	mount := os.Getenv("REPRISE_MOUNT")
	switch fault {
	case "no lpmod":
		if err := os.Remove(filepath.Join(mount, "Module", pack+".lpmod")); err != nil {
			return err
		}
	case "no module":
		if err := os.RemoveAll(filepath.Join(mount, "Module")); err != nil {
			return err
		}
	case "thumbs":
		if err := os.WriteFile(filepath.Join(mount, "Thumbs.db"), nil, 0o666); err != nil {
			return err
		}
	case "credits":
		if err := appendTo(filepath.Join(mount, "Module", "CREDITS.txt"), "Trees by the engine.\r\n"); err != nil {
			return err
		}
	case "fail in mount":
		return errors.New("can't write " + mount)
	case "touch template":
		if err := appendTo("notice.tmpl", "."); err != nil {
			return err
		}
	case "touch source":
		if err := appendTo(os.Getenv("REPRISE_SOURCE"), " "); err != nil {
			return err
		}
	case "unreal 5.9":
		if err := replaceIn(filepath.Join(mount, pack+".uplugin"), `"5.8.0"`, `"5.9.0"`); err != nil {
			return err
		}
	case "wait":
		if err := waitUntilGone(filepath.Join(os.Getenv("REPRISE_WORK"), FaultFile)); err != nil {
			return err
		}
	case "fail":
		return errors.New("out of shaders")
	case "idle":
		return nil
	case "hang":
		child := exec.Command(os.Args[0])
		child.Env = append(os.Environ(), "REPRISE_STEP=pulse")
		return child.Run()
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

func pulse(path string) error {
	for range 3000 {
		if err := appendTo(path, "."); err != nil {
			return err
		}
		time.Sleep(10 * time.Millisecond)
	}
	return nil
}

func waitUntilGone(path string) error {
	for range 6000 {
		if _, err := os.Stat(path); errors.Is(err, os.ErrNotExist) {
			return nil
		}
		time.Sleep(10 * time.Millisecond)
	}
	return fmt.Errorf("%s is still there", path)
}

func replaceIn(path, old, replacement string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return os.WriteFile(path, []byte(strings.ReplaceAll(string(data), old, replacement)), 0o666)
}

func appendTo(path, text string) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	_, err = f.WriteString(text)
	return errors.Join(err, f.Close())
}
