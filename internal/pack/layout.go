// Package pack knows what a city's pack is: its name, its files and its cooked map.
//
// [Check] gives the one verdict on a pack, for the maintainers' program and for the players' installer alike.
// [ReadTexts] and [Inspect] describe a pack without judging all of it. Package mount edits one.
package pack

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
	FirstVersion   = "1.0.0"
	ClassicVersion = "1.0.1" // the classic 3D map, which only the engine can add
	DataVersion    = "1.0.2" // the ODbL data and the licence
)

// An Origin is what puts a file into a pack.
type Origin int

// The origins of a pack's files.
const (
	FromStart   Origin = iota // a base has it, and a new pack is given one
	FromEngine                // cuire
	FromData                  // poser, from the conversion's GeoJSON
	FromNotice                // poser, from the conversion's ODbL.txt
	FromLicence               // poser, from the licence's wording
)

// A Part is a file that the pack of a legacy map must have.
type Part struct {
	Since  string // the first version of a pack that has it
	Origin Origin
	// InModule is true for a file of ModulesDir, and false for one of ModsDir.
	InModule bool
	// Name is its path in that tree. If Ext is set it is a folder instead, below which any file with that extension counts.
	Name, Ext string
	Label     string // how messages call it
}

// parts is the one list of a pack's installed files, for building and for checking.
var parts = []Part{
	{Since: FirstVersion, Origin: FromStart, Ext: ".uplugin", Label: "the .uplugin"},
	{Since: FirstVersion, Origin: FromStart, InModule: true, Ext: ".lpmod", Label: "the .lpmod"},
	{Since: FirstVersion, Origin: FromEngine, Ext: ".pak", Label: "the .pak"},
	{Since: FirstVersion, Origin: FromEngine, Ext: ".utoc", Label: "the .utoc"},
	{Since: FirstVersion, Origin: FromEngine, Ext: ".ucas", Label: "the .ucas"},
	{Since: DataVersion, Origin: FromData, InModule: true, Name: DataFolder, Ext: ".geojson", Label: DataFolder + "<City>.geojson"},
	{Since: DataVersion, Origin: FromNotice, InModule: true, Name: NoticeFile, Label: NoticeFile},
	{Since: DataVersion, Origin: FromLicence, InModule: true, Name: LicenceFile, Label: LicenceFile},
	{Since: FirstVersion, Origin: FromStart, InModule: true, Name: CreditsFile, Label: CreditsFile},
}

// Parts returns the files that the pack of a legacy map has at a version.
func Parts(version string) []Part {
	var have []Part
	for _, p := range parts {
		if CompareVersions(version, p.Since) >= 0 {
			have = append(have, p)
		}
	}
	return have
}
