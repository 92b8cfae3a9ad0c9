package uasset

import "fmt"

// A version is the pair of numbers that decides a package's layout. ue5 is 0 in UE4.
type version struct{ ue4, ue5 int32 }

// The versions at which the parts that we read changed.
const (
	ue4Oldest          = 498
	ue4InnerArrayTag   = 500
	ue4PropertyGUID    = 503
	ue4NameHashes      = 504
	ue4Dependencies    = 507
	ue4ExportTemplate  = 508
	ue4SetAndMapTags   = 509
	ue4SearchableNames = 510
	ue4WideExports     = 511
	ue4LocalizationID  = 516
	ue4ImportPackage   = 520
	ue4Last            = 522

	ue5OptionalImports = 1003
	ue5NoExportGUID    = 1005
	ue5InheritedExport = 1006
	ue5SoftObjectPaths = 1008
	ue5ScriptOffsets   = 1010
	ue5TagExtensions   = 1011
	ue5TypeTrees       = 1012
	ue5MetadataOffset  = 1014
	ue5Cells           = 1015
	ue5SavedHash       = 1016
	ue5Last            = 1018
)

// A release names the engine releases that write a version.
type release struct {
	version
	name string
}

var releases = []release{
	{version{498, 0}, "4.11"}, {version{504, 0}, "4.12"}, {version{505, 0}, "4.13"}, {version{508, 0}, "4.14"},
	{version{510, 0}, "4.15"}, {version{513, 0}, "4.16 or 4.17"}, {version{514, 0}, "4.18"},
	{version{516, 0}, "4.19 or 4.20"}, {version{517, 0}, "4.21 to 4.23"}, {version{518, 0}, "4.24 or 4.25"},
	{version{519, 0}, "4.26 or 4.27"}, {version{0, 1000}, "5.0"}, {version{0, 1005}, "5.1"},
	{version{0, 1009}, "5.2 or 5.3"}, {version{0, 1010}, "5.4"}, {version{0, 1013}, "5.5"},
	{version{0, 1014}, "5.6"}, {version{0, 1018}, "5.7 or later"},
}

// layouts are what an unversioned file may be, by its legacy number: one version for each
// layout that differs in what we read. The one whose tables fit is taken.
var layouts = map[int32][]release{
	-7: {{version{ue4Last, 0}, "4.16 to 4.27"}, {version{508, 0}, "4.14"}, {version{510, 0}, "4.15"}},
	-8: {{version{ue4Last, 1013}, "5.4 or 5.5"}, {version{ue4Last, 1009}, "5.1 to 5.5"}, {version{ue4Last, 1004}, "5.0"}},
	-9: {{version{ue4Last, ue5Last}, "5.6 or later"}},
}

func (v version) release() release {
	name := fmt.Sprintf("file version %d", v.ue4)
	for _, r := range releases {
		if v.ue4 >= r.ue4 && v.ue5 >= r.ue5 {
			name = r.name
		}
	}
	return release{v, name}
}

func when(present bool, size int64) int64 {
	if present {
		return size
	}
	return 0
}

func (v version) importBytes(cooked bool) int64 {
	return 28 + when(!cooked && v.ue4 >= ue4ImportPackage, 8) + when(v.ue5 >= ue5OptionalImports, 4)
}

func (v version) exportBytes(untagged bool) int64 {
	return 56 + when(v.ue4 >= ue4ExportTemplate, 4) + when(v.ue4 >= ue4WideExports, 8) +
		when(v.ue4 >= ue4Dependencies, 20) + when(v.ue5 < ue5NoExportGUID, 16) +
		when(v.ue5 >= ue5InheritedExport, 4) + when(v.ue5 >= ue5OptionalImports, 4) +
		when(v.ue5 >= ue5ScriptOffsets && !untagged, 16)
}
