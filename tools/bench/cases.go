package main

// A benchCase times some work of ours beside a baseline.
type benchCase struct {
	name, work, baseline string
	inputs               []input
	pairs                int
	target               target
	// jobs returns the two sides. They write under dir, which starts empty.
	jobs func(b *bench, dir string) (ours, baseline job, err error)
}

// A target is the most that a case may take. A zero field sets no limit.
type target struct {
	ratio   float64 // of our time to the baseline's
	peakMiB float64
}

// lastRelease is the commit that the nights are compared with.
const lastRelease = "f627dde"

var cases = []benchCase{
	{"convert", "`convert` of Tokyo", "the floor", []input{tokyoInput}, 21, target{0.75, 32}, convertJobs},
	{"tenfold", "`convert` of ten times Tokyo", "Tokyo", []input{tokyoInput, tenfoldInput}, 5, target{11, 32}, tenfoldJobs},
	{"folder", "`convert` of 279 zips, 12 GB", "the floor", []input{folderInput}, 3, target{0.70, 48}, folderJobs},
	{"produce", "`produce` of Tokyo from nothing", "the floor", []input{tokyoInput, baseInput}, 11, target{3.5, 48}, produceJobs},
	{"night", "`produce` of 279 small cities from nothing", lastRelease, []input{campaignInput, packsInput}, 1, target{}, nightJobs},
	{"idle", "`produce` of them, with nothing to do", lastRelease, []input{campaignInput, packsInput}, 11, target{0.5, 48}, idleJobs},
	{"status", "`status` of them", lastRelease, []input{campaignInput, packsInput}, 11, target{0.5, 48}, statusJobs},
	{"mega", "`index` of Tokyo's pack, to match a Mega key", "`sha256sum` and `openssl enc`", []input{tokyoInput, baseInput}, 5, target{}, megaJobs},
	{"publish", "`publish` of Tokyo's pack, to a local Gitea", "`sha256sum`", []input{tokyoInput, baseInput}, 3, target{peakMiB: 48}, publishJobs},
	{"install", "`citymaps install` of 171 MiB", "`sha256sum` and `unzip`", []input{downloadInput}, 5, target{1, 64}, installJobs},
	{"locate", "`locate` of Tokyo", "the floor", []input{tokyoInput}, 5, target{1, 48}, locateJobs},
	{"osm", "`locate --osm` of it, in a `.pbf` of eight such towns", "`osmium fileinfo -e`", []input{tokyoInput, regionInput}, 5, target{ratio: 2}, osmJobs},
	{"export", "`export --format osm` of it, located exactly", "the floor", []input{tokyoInput, regionInput}, 5, target{3, 48}, exportJobs},
}
