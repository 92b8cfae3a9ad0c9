package installer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/lifeplay-revival/reprise/installer/internal/fetch"
	"github.com/lifeplay-revival/reprise/installer/internal/gamelog"
	"github.com/lifeplay-revival/reprise/installer/internal/layout"
	"github.com/lifeplay-revival/reprise/installer/internal/pose"
	"github.com/lifeplay-revival/reprise/internal/pack"
)

// ErrNoGame says that the player must name the game's folder.
var ErrNoGame = layout.ErrNoGame

// Options tells [Open] where things are. Every field has a default.
type Options struct {
	// Game is the LifePlay folder, the folder that holds it, a folder inside it, or LifePlay.exe.
	// By default, the game is looked for from the program's folder and then from the current one.
	Game string
	// Saved is by default %LOCALAPPDATA%\LifePlay-Revival\Saved if that exists, and otherwise LifePlay/Saved.
	Saved string
	// Index names the only list of cities to read: a catalog.json or an LPCityMaps.json, its folder, or its
	// https address. By default, the lists beside the program and in the game are all read.
	Index string
	// ExtraIndex names a list to read as well as the default ones.
	ExtraIndex string
	// GameVersion, if set, is passed to [Installer.SetGameVersion].
	GameVersion string
	// EngineVersion is the game's version of Unreal. By default it is read from the game.
	EngineVersion string
	// Transport makes the https requests. By default it uses the system's certificates and proxy.
	Transport http.RoundTripper
}

// An Installer works on one copy of the game. Its methods are safe for concurrent use,
// also from several programs. Its fields are only to be read.
type Installer struct {
	GameDir   string // the LifePlay folder
	SavedDir  string
	Recovered bool // Open finished or undid a change that had been interrupted

	opts     Options
	unmarked bool // GameDir has only the name of a game's folder
	game     *pose.Game
	store    *fetch.Store
	log      gamelog.Log

	view atomic.Pointer[view]

	mu            sync.Mutex // guards the fields below, and is held while a new view is made
	listsHash     string     // a hash of the files that the view's lists were read from; "" makes Refresh read them again
	live          map[string]*liveList
	build         build
	unsavedAnswer *versionAnswer // the player's answer, if the game can't be written to
}

// A view is what is known of the lists and the game's version at one time. It is never changed.
type view struct {
	*lists
	game         Game
	gameWarnings []Warning
}

// Open finds the game, settles any change that a crash interrupted, and reads the lists of cities.
// Having no list is not an error here, since installed cities need none: see [Installer.CheckLists].
func Open(ctx context.Context, opts Options) (*Installer, error) {
	if err := pack.CheckVersion(cmp.Or(opts.EngineVersion, pack.EngineVersion)); err != nil {
		return nil, err
	}
	folders, err := layout.Find(opts.Game, opts.Saved)
	if err != nil {
		return nil, err
	}
	downloads := filepath.Join(folders.Saved, "Downloads")
	log := gamelog.Log(filepath.Join(folders.Saved, "Logs", "CityMaps.log"))
	in := &Installer{
		GameDir: folders.Game, SavedDir: folders.Saved,
		opts: opts, unmarked: folders.Unmarked,
		game:  pose.NewGame(folders.Game, downloads),
		store: fetch.NewStore(downloads, opts.Transport, log),
		log:   log,
		live:  map[string]*liveList{},
	}
	in.Recovered, err = in.game.Recover(ctx)
	if err != nil {
		return nil, in.explain(err)
	}
	if named := in.namedList(); isURL(named) {
		_ = in.fetchLive(ctx, hostedList{address: named}) // CheckLists or Warnings reports a failure
	}
	in.Refresh()
	if opts.GameVersion != "" {
		err = in.SetGameVersion(opts.GameVersion)
	}
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	return in, nil
}

// Refresh notices what has changed on the disk: a list of cities, or the build of the game. It uses no network.
func (in *Installer) Refresh() {
	in.mu.Lock()
	defer in.mu.Unlock()
	next := &view{lists: in.currentLists()}
	next.game, next.gameWarnings = in.identifyGame(next.lists)
	in.view.Store(next)
}

// FindGame returns the LifePlay folder that [Open] would use for Options.Game. If that folder has
// only the name of a game's, FindGame returns it with an [UnmarkedError].
func FindGame(game string) (dir string, err error) {
	folders, err := layout.Find(game, "")
	if err == nil && folders.Unmarked {
		err = UnmarkedError(folders.Game)
	}
	return folders.Game, err
}

// An UnmarkedError names a folder that is called LifePlay, but lacks the files that mark a game.
// [Open] accepts such a folder with a warning.
type UnmarkedError string

func (dir UnmarkedError) Error() string {
	return fmt.Sprintf("%s doesn't look like the game: it has no Binaries or %s folder, and no LifePlay.exe beside it.",
		string(dir), filepath.Join("Content", "Paks"))
}

// CheckPresent refuses a game that has been moved or deleted since [Open].
func (in *Installer) CheckPresent() error { return in.game.CheckPresent() }

// CheckLinks refuses a game that is gone, or whose Mods, Content or Saved is a link to a drive that
// isn't connected. What such a game has installed can't be known.
func (in *Installer) CheckLinks() error { return in.game.CheckLinks() }

// CheckPackaged refuses a working copy of the game, in which only [Installer.Download] is allowed.
func (in *Installer) CheckPackaged() error {
	if layout.IsWorkingCopy(in.GameDir) {
		return errors.New("Full install is only available in the packaged game") //nolint:staticcheck // the game's own words
	}
	return nil
}

// A Warning is something that the player should know, although work goes on.
type Warning struct {
	Text   string // a sentence in the player's words
	Detail string // the technical cause, if there is one
}

// String returns the warning on one line, for a terminal.
func (w Warning) String() string {
	if w.Detail == "" {
		return w.Text
	}
	return w.Text + " Details: " + w.Detail
}

// Warnings returns what is doubtful about the game and the lists of cities.
func (in *Installer) Warnings() []Warning {
	v := in.view.Load()
	warnings := slices.Concat(v.gameWarnings, v.warnings)
	if in.unmarked {
		warnings = append(warnings, Warning{Text: UnmarkedError(in.GameDir).Error()})
	}
	if err := in.game.CheckLinks(); err != nil {
		warnings = append(warnings, Warning{"Part of the game can't be reached, so installed cities may be missing from the list.", err.Error()})
	}
	return warnings
}
