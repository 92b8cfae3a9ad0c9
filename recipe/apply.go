package recipe

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/recipe/internal/edit"
	"github.com/lifeplay-revival/reprise/recipe/internal/mount"
	"github.com/lifeplay-revival/reprise/recipe/internal/schema"
)

// apply runs version, poser and remplacer on an opened pack, and goes on past a step that fails.
func (r *Recipe) apply(ctx context.Context, m *mount.Mount) []error {
	return r.problemsOfSteps(func(s schema.Step) error {
		if s.Name == schema.Version {
			return r.setVersion(ctx, m)
		}
		if s.Target == "" {
			return nil
		}
		name, err := m.Resolve(s.Target)
		switch {
		case err != nil:
			return err
		case s.Old != "":
			return editText(ctx, m, name, edit.Replace(s.Old, s.Lines))
		case s.Name == schema.Remplacer:
			return editText(ctx, m, name, edit.AddLines(s.Anchor, s.Lines))
		}
		r.pose(m, name, s)
		return nil
	})
}

// pose places a file. A pack holds one GeoJSON, so a new one takes the place of any other.
func (r *Recipe) pose(m *mount.Mount, name string, s schema.Step) {
	m.Put(name, r.content(s))
	posed := m.Find(name)
	if s.SHA256 != "" {
		r.compressed[s.SHA256] = cmp.Or(r.compressed[s.SHA256], new(mount.Cache))
		posed.Cache = r.compressed[s.SHA256]
	}
	if data := m.FindPart(pack.GeoJSONPart); slices.Contains(data, posed) {
		posed.Name = path.Dir(posed.Name) + "/" + path.Base(name) // The city's name may be spelt differently now.
		m.Remove(func(f *mount.Member) bool { return f != posed && slices.Contains(data, f) })
	}
}

// problemsOfSteps calls do for each step, and returns its errors, each with the name of its step.
func (r *Recipe) problemsOfSteps(do func(schema.Step) error) (problems []error) {
	for i, s := range r.stored.Steps {
		if err := do(s); err != nil {
			problems = append(problems, fmt.Errorf("%s%w", schema.Where(i, s), err))
		}
	}
	return problems
}

func (r *Recipe) setVersion(ctx context.Context, m *mount.Mount) error {
	if err := editText(ctx, m, m.Plugin(m.ID+".uplugin"), edit.PluginVersion(r.stored.Version)); err != nil {
		return err
	}
	mentions := edit.VersionMentions(r.Pack())
	for _, module := range m.FindPart(pack.ModulePart) {
		if err := editText(ctx, m, module.Name, mentions); err != nil {
			return err
		}
		if !r.stored.ChangesGame() {
			continue
		}
		if err := editText(ctx, m, module.Name, edit.GameVersion(r.stored.GameVersion)); err != nil {
			return err
		}
	}
	if m.Find(pack.Readme) == nil {
		return nil
	}
	return editText(ctx, m, pack.Readme, mentions)
}

// readText returns a member's text as editText would give it to a change.
func readText(ctx context.Context, m *mount.Mount, name string) (text string, err error) {
	err = editText(ctx, m, name, func(found string) (string, error) {
		text = found
		return found, nil
	})
	return text, err
}

func editText(ctx context.Context, m *mount.Mount, name string, change edit.Change) error {
	before, err := m.Text(ctx, name)
	if err != nil {
		return err
	}
	after, err := edit.Apply(before, change)
	if err != nil {
		return fmt.Errorf("%s: %w", path.Base(name), err)
	}
	if string(after) != string(before) {
		m.Put(name, mount.Bytes(after))
	}
	return nil
}

// content returns what a poser step places. A source is checked against its pin each time that it is read.
func (r *Recipe) content(s schema.Step) mount.Content {
	if s.Source == "" {
		return mount.Bytes([]byte(crlfText(s.Text)))
	}
	file := safefile.Resolve(r.dir(), s.Source)
	read := r.unwritten[file]
	if read == nil {
		read = func(ctx context.Context, w io.Writer) error {
			if !safefile.IsFile(file) {
				return hint.Wrap(fmt.Errorf("the source %s is missing", file), "convert the city again")
			}
			return safefile.CopyFile(ctx, w, file)
		}
	}
	return func(ctx context.Context, w io.Writer) error {
		digest := safefile.NewDigest()
		if err := read(ctx, io.MultiWriter(digest, w)); err != nil {
			return err
		}
		if sum := digest.Sum(); sum != s.SHA256 {
			return hint.Wrap(fmt.Errorf("%s has SHA-256 %s, not the %s that the recipe pins", file, sum, s.SHA256),
				"restore the file, or delete the recipe to have it built again")
		}
		return nil
	}
}

// crlfText returns text as whole lines that end in CRLF.
func crlfText(text string) string {
	text = edit.WithLineEnds(text, "\r\n")
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\r\n"
	}
	return text
}
