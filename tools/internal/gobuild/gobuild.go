// Package gobuild builds the programs from the source tree, for the commands that
// release, measure and photograph them.
package gobuild

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"
)

// Module is the path of this module.
const Module = "github.com/lifeplay-revival/reprise"

// A Tree is the root folder of a checkout.
type Tree string

// Find returns the checkout that holds the working folder.
func Find(ctx context.Context) (Tree, error) {
	dir, err := Tree("").Run(ctx, nil, "go", "list", "-m", "-f", "{{.Dir}}", Module)
	if err != nil {
		return "", errors.Join(errors.New("run this from a clone of reprise"), err)
	}
	return Tree(dir), nil
}

// Path returns the path of a file in the tree, given with slashes.
func (t Tree) Path(name string) string { return filepath.Join(string(t), filepath.FromSlash(name)) }

// Run runs a program at the root, with more environment, and returns its output less the space around it.
func (t Tree) Run(ctx context.Context, env []string, program string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, program, args...)
	var messages bytes.Buffer
	cmd.Dir, cmd.Env, cmd.Stderr = string(t), append(os.Environ(), env...), &messages
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w\n%s", program, strings.Join(args, " "), err, bytes.TrimSpace(messages.Bytes()))
	}
	return string(bytes.TrimSpace(out)), nil
}

// Commit returns the hash of HEAD, with "-dirty" if files differ from it, and its time.
func (t Tree) Commit(ctx context.Context) (hash string, at time.Time, err error) {
	head, err := t.Run(ctx, nil, "git", "log", "-1", "--no-show-signature", "--format=%H %ct")
	if err != nil {
		return "", at, err
	}
	changes, err := t.Run(ctx, nil, "git", "status", "--porcelain")
	if err != nil {
		return "", at, err
	}
	hash, stamp, _ := strings.Cut(head, " ")
	if changes != "" {
		hash += "-dirty"
	}
	seconds, err := strconv.ParseInt(stamp, 10, 64)
	return hash, time.Unix(seconds, 0).UTC(), err
}

// BuildOptions say what a program is built for. The zero value is this machine.
type BuildOptions struct {
	OS, Arch string
	// Commit is what the program's --version tells.
	Commit string
}

// Env is the environment of such a build.
func (o BuildOptions) Env() []string {
	return []string{"CGO_ENABLED=0", "GOOS=" + cmp.Or(o.OS, runtime.GOOS), "GOARCH=" + cmp.Or(o.Arch, runtime.GOARCH)}
}

// Build builds cmd/<program> into dir as a release has it, and returns its path.
func (t Tree) Build(ctx context.Context, program, dir string, o BuildOptions) (string, error) {
	path, err := filepath.Abs(filepath.Join(dir, program))
	if err != nil {
		return "", err
	}
	if cmp.Or(o.OS, runtime.GOOS) == "windows" {
		path += ".exe"
	}
	_, err = t.Run(ctx, o.Env(), "go", "build", "-trimpath", "-buildvcs=false",
		"-ldflags=-s -w -X "+Module+"/internal/cli.commit="+o.Commit, "-o", path, "./cmd/"+program)
	return path, err
}
