package pose

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/installer/internal/layout"
	"github.com/lifeplay-revival/reprise/internal/pack"
)

// A part is a piece of an install that one rename moves.
type part string

const (
	partMods    part = "mods"
	partModules part = "modules"
	partReceipt part = "receipt"
)

// Parts leave in this order and arrive in the reverse one. The engine loads a pack by its
// Mods folder, so wherever that folder is present, the rest of its pack is too.
var leavingOrder = []part{partMods, partModules, partReceipt}

// partOf returns the part that holds a path below LifePlay/, and the path within that part.
func partOf(path string) (part, string) {
	rest, inMods := strings.CutPrefix(path, pack.ModsDir(""))
	_, inside, _ := strings.Cut(strings.TrimPrefix(rest, pack.ModulesDir("")), "/")
	if inMods {
		return partMods, inside
	}
	return partModules, inside
}

// child finds a path in any case, as the game does, even on a file system that tells cases apart.
func child(dir string, names ...string) string {
	for _, name := range names {
		dir, _ = layout.Child(dir, name)
	}
	return dir
}

// parentOf returns the game's folder that holds that part of every pack.
func (g *Game) parentOf(p part) string {
	switch p {
	case partMods:
		return child(g.root, "Mods")
	case partModules:
		return child(g.root, "Content", "Modules")
	}
	return g.statePath("receipts")
}

// inGame returns where a part lies when it is installed.
func (g *Game) inGame(p part, id string) string {
	if p == partReceipt {
		id += ".json"
	}
	return child(g.parentOf(p), id)
}

// inFolder returns where a part lies in a folder of _pose or _ancien.
func inFolder(dir string, p part, id string) string {
	switch p {
	case partMods:
		return filepath.Join(dir, pack.ModsDir(id))
	case partModules:
		return filepath.Join(dir, pack.ModulesDir(id))
	}
	return filepath.Join(dir, "receipt.json")
}

// folders gives each part a folder. They are all the same one, unless links spread the game over several volumes.
type folders map[part]string

func (f folders) distinct() []string { return slices.Compact(slices.Sorted(maps.Values(f))) }

// A location says where the parts of one copy of a pack lie: in the game, in _pose or in _ancien.
type location struct {
	id    string
	parts map[part]string
}

func locate(id string, path func(part) string) location {
	l := location{id, map[part]string{}}
	for _, p := range leavingOrder {
		l.parts[p] = path(p)
	}
	return l
}

func (g *Game) locate(id string) location {
	return locate(id, func(p part) string { return g.inGame(p, id) })
}

func (f folders) locate(id string) location {
	return locate(id, func(p part) string { return inFolder(f[p], p, id) })
}

// file returns the file that a path below LifePlay/ names.
func (l location) file(path string) string {
	p, inside := partOf(path)
	if path == pack.PluginPath(l.id) {
		return child(l.parts[p], inside)
	}
	return filepath.Join(l.parts[p], inside)
}

func (l location) manifest() (pack.Manifest, error) { return pack.ReadManifestAt(l.id, l.file) }
