package index

import (
	"cmp"
	"fmt"
	"path/filepath"

	installer "github.com/lifeplay-revival/reprise/cmd/reprise/internal/oldindex"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/packfacts"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/lists"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/pack/cook"
	"github.com/lifeplay-revival/reprise/internal/pack/cooked"
	"github.com/lifeplay-revival/reprise/internal/pack/mount"
)

// entry returns the entry that a pack's city has, or an empty one.
func (u *update) entry(c *candidate) installer.Entry {
	if place, ok := u.places[pack.IDKey(c.ID)]; ok {
		return u.index.Entries[place]
	}
	return installer.Entry{}
}

func cityName(c *candidate, rows []lists.CityLinks, old installer.Entry) string {
	listed := ""
	// A row that names its zip has its city from a list of uploads, with any ' that kept it from being a formula.
	if len(rows) > 0 && rows[0].Zip == "" {
		listed = rows[0].City
	}
	return cmp.Or(c.facts.City, listed, old.City, c.facts.Title, c.ID)
}

// add gives a city's newest pack its entry, if players could download and install it.
func (u *update) add(c *candidate, rows []lists.CityLinks) Outcome {
	old := u.entry(c)
	e := old // with its unknown keys
	e.City, e.Pack, e.Version, e.GameMin = cityName(c, rows, old), c.ID, c.Version, c.GameVersion
	e.Zip, e.Size, e.SHA256 = c.zip(), c.size, c.sha256
	outcome := func(state State, err error) Outcome { return Outcome{City: e.City, Zip: e.Zip, State: state, Err: err} }
	switch {
	case namesCity(u.withdrawn, e):
		return outcome(Withdrawn, nil)
	case pack.CompareVersions(old.Version, c.Version) > 0:
		if u.isOwn(c) { // else it is only the base of a pack that was deleted once published
			u.note(e.City, fmt.Sprintf("its entry is for %s, newer than %s, and is kept", old.Version, e.Zip))
		}
		return outcome(Kept, nil)
	case c.verdict.Withheld != nil:
		return outcome(Withheld, c.verdict.Withheld)
	case c.err != nil:
		return outcome(Failed, c.err)
	case old.SHA256 != e.SHA256 && pack.CompareVersions(old.Version, c.Version) == 0 && u.isFromOthers(old):
		return outcome(Failed, hint.New(fmt.Sprintf("another folder has published its own %s pack of it", old.Version),
			"delete "+c.Path+" to keep that one, or replace it with a later --version"))
	}
	wanted := c.verdict.EngineVersion
	if c.verdict.Sound {
		wanted = cmp.Or(c.facts.EngineVersion, wanted)
	}
	wanted = cmp.Or(u.EngineVersion, wanted, pack.EngineVersion)
	manifest := pack.Manifest{EngineVersion: c.facts.EngineVersion}
	if err := manifest.Fits(wanted, ""); err != nil && old.SHA256 != e.SHA256 {
		cause, _ := hint.Split(err)
		return outcome(Failed, hint.New(c.Path+": "+cause, "cook it again, or give the game's version of Unreal with --engine-version"))
	}
	if old.SHA256 == e.SHA256 {
		wanted = cmp.Or(c.facts.EngineVersion, wanted) // it has its entry, for the game of its day
	}
	if err := u.judgeCooked(c, e.City, wanted); err != nil {
		return outcome(Failed, err)
	}
	if warning := manifest.Warning(); warning != "" {
		u.note(e.City, "warning: "+warning)
	}
	if c.facts.Uncounted {
		u.note(e.City, "warning: "+mount.UncountedWarning)
	}
	gameErr := u.setGameMax(&e)
	if state := u.link(&e, old, rows); state != Published {
		// Both are worth knowing before the upload.
		u.warn(e.City, gameErr)
		u.noteOlderGames(e, old, "will lose this map once "+e.Zip+" is published")
		u.result.Unlinked = append(u.result.Unlinked, Pack{e, c.Path})
		u.listToUpload(c, e)
		return outcome(state, nil)
	}
	if err := cmp.Or(gameErr, e.Check()); err != nil {
		return outcome(Failed, err)
	}
	e.Source = cmp.Or(c.facts.Source, e.Source)
	if e.Source == "" {
		u.note(e.City, `warning: neither its ODbL.txt nor its CREDITS.txt gives a source, so its entry has no "source"`)
	}
	u.setLicences(&e, old, c)
	u.noteOlderGames(e, old, "lose this map")
	if place, ok := u.places[pack.IDKey(c.ID)]; ok {
		u.index.Entries[place] = e
	} else {
		u.index.Entries = append(u.index.Entries, e)
	}
	switch {
	case !u.hasLiveLink(e):
		u.listToUpload(c, e)
		return outcome(DeadLink, nil)
	case u.hostedByPack != nil && u.hostedByPack[pack.IDKey(c.ID)].SHA256 != e.SHA256:
		return outcome(ToPublish, nil)
	}
	return outcome(Published, nil)
}

func (u *update) listToUpload(c *candidate, e installer.Entry) {
	if u.isOwn(c) {
		u.result.ToUpload = append(u.result.ToUpload, lists.Upload{City: e.City, Zip: e.Zip, Size: e.Size, SHA256: e.SHA256})
	}
}

// isOwn is false for an earlier pack of a folder of produce.
func (u *update) isOwn(c *candidate) bool {
	return u.UploadsFrom == "" || filepath.Dir(c.Path) == filepath.Clean(u.UploadsFrom)
}

// judgeCooked refuses cooked files that the game can't use, and notes what is doubtful in others.
func (u *update) judgeCooked(c *candidate, city, engineVersion string) error {
	verdict := c.cooked.Judge(cooked.Want{Pack: c.ID, City: c.facts.City, Engine: engineVersion})
	if err := verdict.Err(); err != nil {
		return hint.Wrap(fmt.Errorf("%s: %w", c.Path, err), "get a sound copy of it, or "+cook.Again(city))
	}
	for _, warning := range verdict.Warnings {
		if packfacts.IsUnread(warning) {
			u.result.Unread = append(u.result.Unread, city)
		} else {
			u.note(city, "warning: "+warning)
		}
	}
	return nil
}

func (u *update) noteOlderGames(e, old installer.Entry, loss string) {
	if old.SHA256 != "" && old.SHA256 != e.SHA256 && pack.CompareVersions(e.GameMin, old.GameMin) > 0 {
		builds := "builds older than " + e.GameMin
		if old.GameMin != "" {
			builds += ", such as " + old.GameMin + ","
		}
		u.note(e.City, fmt.Sprintf("players of LifePlay %s %s, since the index keeps one entry a city", builds, loss))
	}
}
