// Package cooked reads a pack's .utoc, .ucas and .pak, and says whether the game can use them.
//
// Reading and judging are apart. [Read] gives [Facts], which depend on the pack's bytes alone and
// can be stored as JSON under its hash. [Facts.Judge] reads nothing:
//
//	facts, err := cooked.Read(ctx, m.ID, cooked.InMount(m)) // or InArchive, InFolder, Beside
//	verdict := facts.Judge(cooked.Want{Pack: m.ID, City: "Lyon", Engine: "5.8"})
//	err = verdict.Err()
//
// A verdict fails only on what is certain, and warns of what is inferred or was not read.
// It can't see damage inside an Oodle block, nor tell Unreal 5.7 from 5.8.
package cooked

// Format numbers the meaning of Facts. Stored Facts of another Format must be read again.
const Format = 1

// Facts are what a pack's cooked files say, whatever they are wanted for.
type Facts struct {
	Format     int         `json:"format"`
	Containers []Container `json:"containers"`
}

// A Container is a .utoc with the .ucas and .pak of the same name, or a .pak that stands alone.
type Container struct {
	File string `json:"file"` // without its folder
	// A version is 0 if it was not read.
	TOCVersion    int `json:"toc_version,omitempty"`
	HeaderVersion int `json:"header_version,omitempty"`
	PakVersion    int `json:"pak_version,omitempty"`

	// Packages are the names that an id confirms, sorted. OtherFiles are the packages whose name is
	// none of those that their file suggests. Unlisted are the ids of those with no readable file name.
	Packages   []string `json:"packages,omitempty"`
	OtherFiles []string `json:"other_files,omitempty"`
	Unlisted   []uint64 `json:"unlisted,omitempty"`
	Encrypted  bool     `json:"encrypted,omitempty"`

	// CheckedShare is the part of the .ucas whose hash was checked, from 0 to 1.
	CheckedShare float64 `json:"checked_share"`

	// Each of these is a sentence that names its file.
	Damage []string `json:"damage,omitempty"`
	Doubts []string `json:"doubts,omitempty"`
	Unread []string `json:"unread,omitempty"`
}
