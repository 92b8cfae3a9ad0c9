package campaign

import (
	"cmp"
	"context"
	"sync"

	"github.com/lifeplay-revival/reprise/internal/publish"
	"github.com/lifeplay-revival/reprise/recipe"
)

func (f *Folder) readyPacks() (packs []publish.Pack) {
	for _, c := range f.Cities {
		if ready, ok := c.readyPack(); ok {
			packs = append(packs, ready)
		}
	}
	return packs
}

// readyPack returns the city's pack if it is sound and is the one that is wanted.
func (c *City) readyPack() (publish.Pack, bool) {
	m := c.Plan.Current
	if c.Plan.State != Packed && c.Plan.State != StatePublished {
		return publish.Pack{}, false
	}
	p := publish.Pack{City: c.Name, Name: m.Name, Paragraph: m.Paragraph, Inputs: m.Inputs}
	p.SHA256, p.Bytes = m.SHA256, m.Bytes
	if m.File != nil {
		p.Checked, p.Path = m.File.Checked, m.File.Path
	}
	if !m.IsLocal {
		p.Paragraph = cmp.Or(c.paragraphIn(p.Credits), p.Paragraph)
	}
	return p, true
}

// candidates returns the packs that a link may be for: each city's ready pack, and its newest earlier pack,
// which the maintainers may be hosting already.
func (f *Folder) candidates(ctx context.Context) []publish.Candidate {
	var all []publish.Candidate
	for _, c := range f.Cities {
		ready, isReady := c.readyPack()
		if isReady {
			all = append(all, publish.Candidate{City: c.Name, Name: ready.Name, Path: ready.Path, Newest: true, Check: func() (publish.Pack, error) { return ready, nil }})
		}
		earlier := f.inputs.earlier[c.key()]
		if len(earlier) == 0 || earlier[0].Path == ready.Path || comesWithTheGame(c.Name) {
			continue
		}
		file := earlier[0]
		hasOwn := isReady || len(c.Files.Own)+len(c.Record.Packs) > 0 || c.Plan.Current != nil
		candidate := f.candidateOf(ctx, c, file)
		candidate.Newest = !hasOwn
		all = append(all, candidate)
	}
	return all
}

// candidateOf returns a pack that reprise didn't make. It is read only when it is first checked.
func (f *Folder) candidateOf(ctx context.Context, c *City, file PackFile) publish.Candidate {
	return publish.Candidate{City: c.Name, Name: file.Name, Path: file.Path, Check: sync.OnceValues(func() (publish.Pack, error) {
		checked := f.checkPack(ctx, c, file)
		return publish.Pack{Checked: checked.Checked, City: c.Name, Path: file.Path, Name: file.Name, Paragraph: c.paragraphIn(checked.Credits)}, checked.Err
	})}
}

// paragraphIn returns the maintainers' paragraph on the inherited map if some credits have it, and otherwise "".
func (c *City) paragraphIn(credits string) string {
	if recipe.HasParagraph(credits, c.Wanted.InheritedText) {
		return c.Wanted.InheritedText
	}
	return ""
}
