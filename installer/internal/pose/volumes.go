package pose

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/lifeplay-revival/reprise/installer/internal/layout"
	"github.com/lifeplay-revival/reprise/internal/cause"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// workFolder stands in for Saved/Downloads on a volume that has none.
const workFolder = "_CityMaps"

// workDirs returns the folders that may hold _pose and _ancien, best first. None lies where the game looks for packs.
func (g *Game) workDirs() []string {
	if g.scratch {
		return []string{g.downloads}
	}
	candidates := []string{g.downloads, ownDownloads(g.root), filepath.Join(g.root, workFolder)}
	var scanned, seen, dirs []string
	for _, tree := range []string{g.parentOf(partMods), g.parentOf(partModules), child(g.root, "Content")} {
		tree = followLinks(tree)
		scanned = append(scanned, tree)
		candidates = append(candidates, filepath.Join(filepath.Dir(tree), workFolder))
	}
	for _, dir := range candidates {
		target := followLinks(dir)
		if !slices.Contains(seen, target) && !slices.ContainsFunc(scanned, func(tree string) bool { return layout.IsInside(target, tree) }) {
			seen = append(seen, target)
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// chooseWorkDirs gives each part the first work folder that a rename reaches from its place in the game.
func (g *Game) chooseWorkDirs() (folders, error) {
	chosen, dirs := folders{}, g.workDirs()
	for _, p := range leavingOrder {
		for _, dir := range dirs {
			if reached, err := g.reaches(p, dir); err != nil {
				return nil, err
			} else if reached {
				chosen[p] = dir
				break
			}
		}
		if chosen[p] == "" {
			return nil, g.noWorkDir(p)
		}
	}
	return chosen, nil
}

// reaches reports whether a rename can take a part from the game to dir. It tries one, because
// junctions and mount points hide where a volume ends. An error means that the game's own folder can't be changed.
func (g *Game) reaches(p part, dir string) (bool, error) {
	if g.scratch {
		return true, nil
	}
	from, to := safefile.NearestExisting(g.parentOf(p)), safefile.NearestExisting(dir)
	safefile.Sweep(from)
	here, there := safefile.DraftName(from), safefile.DraftName(to)
	if err := os.Mkdir(here, 0o777); err != nil {
		return false, err
	}
	defer os.Remove(here)
	defer os.Remove(there)
	return safefile.Rename(here, there) == nil, nil
}

func (g *Game) noWorkDir(p part) error {
	where := g.parentOf(p) + " is on a drive of its own"
	if link, target := g.linkAbove(g.parentOf(p)); link != "" {
		where = link + " is a link to " + target
	}
	return hint.Wrap(fmt.Errorf("%s, and no folder can be made beside it on that drive to unzip into, so nothing was changed", where),
		"link it to a folder inside one that you may write to, not to the top of a drive")
}

// linkAbove returns the innermost link on the way from the game's folder to dir, if there is one.
func (g *Game) linkAbove(dir string) (link, target string) {
	for ; len(dir) > len(g.root); dir = filepath.Dir(dir) {
		if target, err := os.Readlink(dir); err == nil {
			return dir, target
		}
	}
	return "", ""
}

// CheckLinks fails if a folder of the game is a link to an unplugged drive, whose files would seem to have been moved.
// It also calls CheckPresent.
func (g *Game) CheckLinks() error {
	if g.scratch {
		return nil
	}
	for _, p := range leavingOrder {
		if link, target := g.linkAbove(g.parentOf(p)); link != "" && !layout.IsDir(link) {
			err := hint.Wrap(errors.New(link+" is a link to "+target+", which can't be reached"), "connect that drive, or remove the link")
			return cause.Tag(cause.Unplugged, err)
		}
	}
	return g.CheckPresent()
}

// followLinks is filepath.EvalSymlinks, but follows Windows' junctions too, and takes a path that doesn't exist.
func followLinks(path string) string {
	hops := 0
	var follow func(string) string
	follow = func(path string) string {
		if filepath.Dir(path) == path {
			return path
		}
		dir := follow(filepath.Dir(path))
		path = filepath.Join(dir, filepath.Base(path))
		target, err := os.Readlink(path)
		if err != nil || hops == 64 {
			return path
		}
		hops++
		if !filepath.IsAbs(target) {
			target = filepath.Join(dir, target)
		}
		return follow(filepath.Clean(target))
	}
	return follow(path)
}
