package recipe

import (
	"bytes"
	"context"
	"slices"

	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/pack/mount"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/recipe/internal/schema"
)

// An editedFile is a member that poser or remplacer changed. With those undone, a finished pack is its
// own checkpoint: the step version needs no undoing, since it gives the same again.
type editedFile struct {
	Name string `json:"name"`
	// Cooked is what the engine had left there, unless that is what monter gave.
	Cooked []byte `json:"cooked,omitempty"`
}

const maxCookedTextBytes = 64 << 10

// keptCook returns a recorded cook of r's inputs that is still at hand, whatever has become of the
// script: in the pack that lies in Dir with that hash, if inPack, and else in its checkpoint.
func (p *Packer) keptCook(r *Recipe, packHash string) (kept cookRecord, inPack, ok bool) {
	relative, inputs, engine := safefile.Relative(r.dir(), p.pathOf(r)), r.cookInputs(), p.engineVersion(r)
	fits := func(e packRecord) bool {
		return e.Cook.Inputs == inputs && (e.EngineVersion == "" || sameEngine(e.EngineVersion, engine))
	}
	if e, ok := r.record.lastPack(func(e packRecord) bool { return fits(e) && e.SHA256 == packHash && e.Cook.Edited != nil }); ok {
		return e.Cook, true, true
	}
	e, ok := r.record.lastPack(func(e packRecord) bool { return fits(e) && e.Path == relative })
	return e.Cook, false, ok && safefile.IsFile(r.enginePath(e.Cook.Checkpoint))
}

// openFinished returns the pack in Dir as the engine had left it.
func (c cooking) openFinished(ctx context.Context) (*mount.Mount, error) {
	start, err := c.open(ctx, nil)
	if err != nil {
		return nil, err
	}
	m, err := mount.Open(c.pathOf(c.r), pack.Name{ID: c.r.stored.Pack}, mount.AnyEngine)
	if err != nil {
		start.Close()
		return nil, err
	}
	var untouched []string
	for _, f := range c.key.Edited {
		if f.Cooked == nil {
			untouched = append(untouched, f.Name)
		} else {
			m.Put(f.Name, mount.Bytes(f.Cooked))
		}
	}
	m.Revert(start, untouched)
	return c.citeSource(ctx, m)
}

// editedFiles lists what the recipe's steps will change in the engine's output, or nil if that is too much to record.
func (c cooking) editedFiles(ctx context.Context, cooked *mount.Mount) (files []editedFile) {
	start, err := c.open(ctx, nil)
	if err != nil {
		return nil
	}
	defer start.Close()
	for _, s := range c.r.stored.Steps {
		name, err := cooked.Resolve(s.Target)
		if err != nil || slices.ContainsFunc(files, func(f editedFile) bool { return f.Name == name }) {
			continue
		}
		f := editedFile{Name: name}
		if member := cooked.Find(name); member != nil && !member.Same(start.Find(name)) {
			before, _ := start.Text(ctx, name) // the engine may have added it
			f.Cooked, err = cooked.Text(ctx, name)
			if err != nil || len(f.Cooked) > maxCookedTextBytes {
				return nil
			}
			if bytes.Equal(f.Cooked, before) {
				f.Cooked = nil
			}
		}
		files = append(files, f)
	}
	return files
}

// inferEditedFiles is editedFiles for a finished pack whose cook nobody recorded. What an edited text
// has around the recipe's own result is the engine's; with any other difference it returns nil.
func (p *Packer) inferEditedFiles(ctx context.Context, r *Recipe) []editedFile {
	want, base := p.replay(ctx, r)
	if want == nil {
		return nil
	}
	defer want.Close()
	c := cooking{Packer: p, r: r, base: base}
	cooked, err := c.open(ctx, nil)
	if err != nil {
		return nil
	}
	defer cooked.Close()
	made, err := mount.Open(p.pathOf(r), pack.Name{}, mount.AnyEngine)
	if err != nil {
		return nil
	}
	defer made.Close()
	files := c.editedFiles(ctx, cooked)
	for i, f := range files {
		if r.poses(made, f.Name) {
			continue
		}
		before, _ := cooked.Text(ctx, f.Name)
		after, _ := want.Text(ctx, f.Name)
		have, err := made.Text(ctx, f.Name)
		switch {
		case err != nil || !bytes.Contains(have, after) || len(have) > maxCookedTextBytes:
			return nil
		case len(have) > len(after):
			files[i].Cooked = bytes.Replace(have, after, before, 1)
		}
	}
	return files
}

func (r *Recipe) poses(m *mount.Mount, name string) bool {
	return slices.ContainsFunc(r.stored.Steps, func(s schema.Step) bool {
		target, _ := m.Resolve(s.Target)
		return s.Name == schema.Poser && target == name
	})
}
