package recipe

import (
	"context"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/recipe/internal/engine"
)

// An Engine is the maintainers' program for the steps that need Unreal.
type Engine struct {
	Program string
	Args    []string
	Timeout time.Duration // for one step; by default two hours
}

// Check says why the engine can't be started, or returns nil.
func (e Engine) Check() error { return engine.Command(e).Check() }

// Digest returns a hash of the engine's command, in which a file counts by its content and not by its path.
func (e Engine) Digest(ctx context.Context, hash func(ctx context.Context, path string) (string, error)) (string, error) {
	program, err := exec.LookPath(e.Program)
	if err != nil {
		return "", err
	}
	words := append([]string{program}, e.Args...)
	for i, word := range words {
		file := word
		// An argument may name its file after an equals sign, as in -Script=cook.ps1.
		if _, value, ok := strings.Cut(word, "="); ok && !safefile.IsFile(word) {
			file = value
		}
		if !safefile.IsFile(file) {
			continue
		}
		sum, err := hash(ctx, file)
		if err != nil {
			return "", safefile.ExplainRead(err)
		}
		words[i] = strings.TrimSuffix(word, file) + sum
	}
	return safefile.HashBytes(fmt.Appendf(nil, "%q", words)), nil
}

// An EngineError is the failure of an engine step, or of its output.
type EngineError struct {
	Step string
	Err  error
}

func (e *EngineError) Error() string { return e.Step + ": " + e.Err.Error() }

func (e *EngineError) Unwrap() error { return e.Err }
