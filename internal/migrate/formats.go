package migrate

import (
	"encoding/json"
	"time"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/odbl"
)

// These are the names of the records that earlier releases kept.
const (
	nightName = "night.json"            // in the output folder
	linksName = "LPCityMaps.links.json" // in the output folder

	stateName = "state.json" // in the work folder
	runName   = "run.json"   // in the work folder

	conversionName = "conversion.json" // in a city's folder
	locationName   = "location.json"   // in a city's folder
	madePattern    = "made-*.json"     // in a city's folder
)

// workRecords are all the old files of a work folder. The last two were caches, and are only set aside.
var workRecords = []string{stateName, runName, "hashes.json", "pack-facts.json"}

// oldState is state.json. 500aa05 had none.
type oldState struct {
	// Options holds the folder's options first, and then those that some city has. Format 1 has Settings instead.
	Options  []options               `json:"options"`
	Settings []format1Options        `json:"settings"`
	Cities   map[string]oldCityState `json:"cities"` // by names.Fold
	Tables   []string                `json:"table_sha256"`
}

type oldCityState struct {
	Name     string `json:"name"`
	Options  int    `json:"settings"`  // its place in oldState.Options, or -1
	FailedAt string `json:"failed_at"` // "convert", "pack" or "index"
	Failure  struct{ Cause, Next string }
	Recook   string // the version that a --recook has begun
	Finished time.Time
	Seconds  int
}

// format1Options are the options as 57407a9 stored them.
type format1Options struct {
	Inputs, Packs []string
	Provenance    struct {
		Collection, Sources string
		CollectionURL       string `json:"collection_url"`
		Template            string `json:"odbl_template"`
	}
	Recipe struct {
		Version          string
		New              bool
		Bytes            [2]int64
		GameVersion      string `json:"game_version"`
		ForGame          string `json:"for_game"`
		EngineVersion    string `json:"engine_version"`
		ClassicLine      string `json:"classic_line"`
		InheritedText    string `json:"inherited_text"`
		LicenceText      string `json:"licence_text"`
		AllowPlaceholder bool   `json:"allow_placeholder"`
	}
}

// oldNight is night.json of format 1.
type oldNight struct {
	Work   string
	Cities []struct {
		City, State, Status, Cause string
		Finished                   time.Time
		Seconds                    int
	}
	Tables []string  `json:"table_sha256"`
	State  *oldState // a copy of state.json
}

// oldRun is run.json.
type oldRun struct {
	Failures []struct{ City, Cause string }
}

// oldConversion is conversion.json.
type oldConversion struct {
	City    string
	Source  struct{ File, Path, SHA256 string }
	Options struct {
		Collection, Date string
		CollectionURL    string `json:"collection_url"`
		Template         string `json:"odbl_template_sha256"` // of its decoded text
	}
	Totals      odbl.Counts `json:"totaux"`
	Written     odbl.Counts `json:"geojson"`
	Extent      [4]float64
	Placeholder string
	Files       [2]convert.Output // the GeoJSON, then ODbL.txt
	Warnings    struct {
		Count int
		First []string
	}
}

// oldMade is made-<version>.json. Its newest entries come last. 500aa05 had no such file.
type oldMade struct {
	Builds []oldBuild `json:"recipes"`
	Packs  []oldPack  `json:"packs"`
	// UnrecordedSource is the source that a recipe of 500aa05 cited, which is in the names of its checkpoints.
	UnrecordedSource string `json:"unrecorded_source"`
}

// An oldBuild is a recipe as reprise built it.
type oldBuild struct {
	Recipe        string   `json:"recipe_sha256"`
	EngineVersion string   `json:"engine_version"`
	Bytes         [2]int64 `json:"bytes"`
	// MapSource is set if the source had changed and nothing was cooked. It is the hash of the source before that.
	MapSource string `json:"map_source_sha256"`
}

// An oldPack is a pack that a recipe made.
type oldPack struct {
	Path, SHA256    string
	Recipe          string `json:"recipe_sha256"`
	Bytes           int64
	Files           int
	PlainBytes      int64  `json:"plain_bytes"`
	CompressedBytes int64  `json:"compressed_bytes"`
	EngineVersion   string `json:"engine_version"`
	Warnings        []string
	Cook            struct {
		Checkpoint string
		Inputs     string `json:"inputs_sha256"`
		Engine     string `json:"engine_sha256"`
	}

	// These are not stored: findPacks sets them.
	isOnDisk bool
	texts    pack.Texts // read from the zip, and only if the recipe on the disk didn't make it
}

// oldRecipe holds the fields of a recipe's file that recipe.Recipe doesn't expose.
type oldRecipe struct {
	AllowPlaceholder bool `json:"allow_placeholder"`
	Controls         struct {
		Files int `json:"fichiers installes"`
	} `json:"controles"`
	Steps []oldStep `json:"etapes"`
}

type oldStep struct {
	Name              string `json:"etape"`
	Target            string `json:"cible"`
	Text              string `json:"texte"`
	Path, Source, Old string
	Lines             []string
}

// oldLinks is LPCityMaps.links.json, which only f627dde wrote.
type oldLinks struct {
	Keys map[string]struct { // by Mega link
		Fits, Zip string
		Time      time.Time
	}
	Checks map[string]map[string]struct { // by the pack's hash, and then by link
		Verdict, By, Cause string
		Time               time.Time
	}
	Withdraw  []string        // the cities that this folder withdraws
	Withdrawn json.RawMessage // an index of their entries
	Hosted    struct {
		Address       string
		Index         json.RawMessage
		Withdrawn     []string // by any folder
		WithdrawnHere []string `json:"withdrawn_here"`
	}
}
