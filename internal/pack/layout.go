// Package pack knows what a city's pack is: its name, its files and its cooked map.
//
// [Check] gives the one verdict on a pack, for the maintainers' program and for the players' installer alike.
// [ReadTexts] and [Inspect] describe a pack without judging all of it.
package pack

import (
	"path"
	"strings"
)

// EngineVersion is the version of Unreal that the game runs on.
const EngineVersion = "5.8"

// A zip holds Readme at its root, and its two trees below GameFolder.
const (
	GameFolder = "LifePlay/"
	Readme     = "README.txt"
)

// ModsDir returns the pack's folder for the engine, below LifePlay/.
func ModsDir(id string) string { return "Mods/" + id }

// ModulesDir returns the pack's folder for the game's scripts, below LifePlay/.
func ModulesDir(id string) string { return "Content/Modules/" + id }

// PluginPath returns the path of the pack's .uplugin, below LifePlay/.
func PluginPath(id string) string { return ModsDir(id) + "/" + id + ".uplugin" }

// The files of ModulesDir that say where a pack's map comes from.
const (
	CreditsFile = "CREDITS.txt"
	LicenceFile = "LICENCE.txt"
	DataFolder  = "ODbL/"
	NoticeFile  = DataFolder + "ODbL.txt"
)

// The versions at which the pack of a legacy map gained something.
const (
	ClassicVersion = "1.0.1" // the classic 3D map, which only the engine can add
	DataVersion    = "1.0.2" // the ODbL data and the licence
)

// A Part is a file that the pack of a legacy map must have.
type Part struct {
	Label string // what messages call it

	tree func(id string) string // ModsDir or ModulesDir
	// name is its path in that tree. If ext is set, name is a folder instead, and any file below it with that extension counts.
	name, ext string
}

// The parts of a pack.
var (
	pluginPart  = Part{Label: "the .uplugin", tree: ModsDir, ext: ".uplugin"}
	ModulePart  = Part{Label: "the .lpmod", tree: ModulesDir, ext: ".lpmod"}
	creditsPart = Part{Label: CreditsFile, tree: ModulesDir, name: CreditsFile}
	GeoJSONPart = Part{Label: DataFolder + "<City>.geojson", tree: ModulesDir, name: DataFolder, ext: ".geojson"}
	noticePart  = Part{Label: NoticeFile, tree: ModulesDir, name: NoticeFile}
	licencePart = Part{Label: LicenceFile, tree: ModulesDir, name: LicenceFile}

	// TextParts are in every pack before it is cooked.
	TextParts = []Part{pluginPart, ModulePart, creditsPart}
	// CookedParts come from the engine.
	CookedParts = []Part{
		{Label: "the .pak", tree: ModsDir, ext: ".pak"},
		{Label: "the .utoc", tree: ModsDir, ext: ".utoc"},
		{Label: "the .ucas", tree: ModsDir, ext: ".ucas"},
	}
	// DataParts are in a pack from DataVersion on.
	DataParts = []Part{GeoJSONPart, noticePart, licencePart}
)

// Matches reports whether the file at a path below LifePlay/ is this part of the pack id. Like Windows, it ignores case.
func (p Part) Matches(id, file string) bool {
	name := p.tree(id) + "/" + p.name
	if p.ext == "" {
		return strings.EqualFold(file, name)
	}
	return hasPrefixFold(file, name) && strings.EqualFold(path.Ext(file), p.ext)
}
