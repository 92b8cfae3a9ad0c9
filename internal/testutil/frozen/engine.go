package frozen

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/lifeplay-revival/reprise/fixtures"
)

// Engine is the main function of the stand-in for Unreal that cooked the frozen packs. The frozen
// folders call it as "engine", so put it on the PATH:
//
//	func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"engine": frozen.Engine}) }
//
// Each step adds a line to calls.txt in the current folder, such as "classique Riga". The line of
// a step that finds the output of classique ends in ", after classique". A step fails if the
// variable FAIL holds its name and its city, as in "cuire Riga".
func Engine() {
	if err := engineStep(os.Getenv("REPRISE_STEP"), os.Getenv("REPRISE_CITY"), os.Getenv("REPRISE_PACK")); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// classicAsset is the asset that classique adds to the container, and that cuire keeps.
const classicAsset = "ClassicMap"

func engineStep(step, city, pack string) error {
	dir := filepath.Join(os.Getenv("REPRISE_MOUNT"), "Content", "Paks", "Windows")
	// The error is ignored: a new city has no container yet.
	contents, _ := os.ReadFile(filepath.Join(dir, pack+"-Windows.utoc"))
	afterClassique := bytes.Contains(contents, []byte(classicAsset))
	call := step + " " + city
	line := call
	if afterClassique {
		line += ", after classique"
	}
	if err := appendLine("calls.txt", line); err != nil {
		return err
	}
	if os.Getenv("FAIL") == call {
		return errors.New("out of shaders")
	}
	maps := "/" + pack + "/StreetMap/"
	// Each step has its own seed, so that it changes the files that it finds.
	opts := fixtures.ContainerOptions{Packages: []string{maps + city, maps + "Static/" + city}, Size: 512, Seed: uint64(len(step))}
	if afterClassique || step == "classique" {
		opts.Packages = append(opts.Packages, maps+classicAsset)
	}
	files, err := fixtures.Container(pack+"-Windows", opts)
	err = errors.Join(err, os.MkdirAll(dir, 0o777))
	for name, data := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), data, 0o666))
	}
	return err
}

func appendLine(path, line string) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(f, line)
	return errors.Join(err, f.Close())
}
