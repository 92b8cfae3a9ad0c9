package recipe

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/recipe/internal/schema"
)

// engineFolder, beside the recipe, holds the engine's logs and checkpoints. A checkpoint is
// the whole pack after a step: a zip, under a name that no search for cities or packs picks up.
const (
	engineFolder  = "engine"
	checkpointExt = ".checkpoint"
	// Output that didn't pass is no checkpoint. It is kept in case the recipe's controls were what was wrong.
	rejectedExt = ".rejected"
)

// EngineOutputs returns the paths of what the engine has left for the recipe's city. Without them it runs again.
func (r *Recipe) EngineOutputs() (paths []string) {
	dir := filepath.Join(r.dir(), engineFolder)
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		if ext := filepath.Ext(e.Name()); ext == checkpointExt || ext == rejectedExt {
			paths = append(paths, filepath.Join(dir, e.Name()))
		}
	}
	return paths
}

// cookInputs is the hash of what the engine works on. Dates and wording are no part of it.
func (r *Recipe) cookInputs() string {
	monter, _ := r.stored.Step(schema.Monter)
	return safefile.HashBytes(fmt.Appendf(nil, "%q %q", r.stored.EngineSteps(), []string{r.stored.Source.SHA256, monter.SHA256, r.Pack().String()}))
}

// describeEngine hashes the engine's command, in which a file counts by its content and not by its path.
func (p *Packer) describeEngine(ctx context.Context, r *Recipe) (cookRecord, error) {
	program, err := exec.LookPath(p.engine.Program)
	if err != nil {
		return cookRecord{}, err
	}
	c := cookRecord{Inputs: r.cookInputs(), Files: map[string]string{}}
	words := append([]string{program}, p.engine.Args...)
	for i, word := range words {
		file := word
		if _, value, ok := strings.Cut(word, "="); ok && !safefile.IsFile(word) {
			file = value
		}
		if !safefile.IsFile(file) {
			continue
		}
		sum, err := p.hash.of(ctx, file)
		if err != nil {
			return cookRecord{}, safefile.ExplainRead(err)
		}
		words[i], c.Files[safefile.Relative(r.dir(), file)] = strings.TrimSuffix(word, file)+sum, sum
	}
	c.Engine = safefile.HashBytes(fmt.Appendf(nil, "%q", words))
	return c, nil
}

func (r *Recipe) enginePath(name string) string {
	return filepath.Join(r.dir(), engineFolder, filepath.Base(name))
}

func (r *Recipe) checkpointPath(step, key string) string {
	return r.enginePath(step + "-" + safefile.HashBytes([]byte(key))[:16] + checkpointExt)
}

// checkpoint names the result of steps after all that goes into them.
func (c cooking) checkpoint(steps []string) string {
	return c.r.checkpointPath(steps[len(steps)-1], c.key.Inputs+c.key.Engine)
}

// unrecordedCheckpoints returns the names that the first release gave the result of steps.
func (c cooking) unrecordedCheckpoints(steps []string) (paths []string) {
	f := c.r.stored
	monter, _ := f.Step(schema.Monter)
	for _, source := range []string{f.Source.String(), c.r.record.UnrecordedSource} {
		for _, words := range spellings(append([]string{c.engine.Program}, c.engine.Args...)) {
			if strings.HasSuffix(source, f.Source.SHA256) {
				key := fmt.Sprintf("%q %q %q", steps, words[1:], []string{words[0], f.City, f.Name().String(), source, monter.SHA256})
				paths = append(paths, c.r.checkpointPath(steps[len(steps)-1], key))
			}
		}
	}
	return paths
}

// spellings returns a command as it is, and with its absolute paths as they would be typed in
// the current folder: a file of settings makes them absolute.
func spellings(command []string) [][]string {
	all := [][]string{command}
	for _, prefix := range []string{"", "./", `.\`} {
		typed := slices.Clone(command)
		for i, word := range typed {
			if filepath.IsAbs(word) {
				typed[i] = prefix + filepath.FromSlash(safefile.Relative(".", word))
			}
		}
		all = append(all, typed)
	}
	return all
}

// restore reports whether steps have a checkpoint, and makes one of any earlier output that passes today.
func (c cooking) restore(ctx context.Context, steps []string) bool {
	path := c.checkpoint(steps)
	if safefile.Exists(path) {
		return true
	}
	for _, earlier := range append(c.unrecordedCheckpoints(steps), path+rejectedExt) {
		if safefile.Exists(earlier) && c.checkOutput(ctx, steps, earlier, nil) == nil {
			return safefile.Place(earlier, path) == nil
		}
	}
	return false
}

// stepsLeft returns how many engine steps packing r would run, given the hash of its pack in Dir.
func (p *Packer) stepsLeft(ctx context.Context, r *Recipe, packHash string) int {
	steps := r.stored.EngineSteps()
	if _, _, kept := p.keptCook(r, packHash); kept || len(steps) == 0 {
		return 0
	}
	key, err := p.describeEngine(ctx, r)
	c := cooking{Packer: p, r: r, key: key}
	for done := len(steps); done > 0 && err == nil; done-- {
		if slices.ContainsFunc(append(c.unrecordedCheckpoints(steps[:done]), c.checkpoint(steps[:done])), safefile.IsFile) {
			return len(steps) - done
		}
	}
	return len(steps)
}
