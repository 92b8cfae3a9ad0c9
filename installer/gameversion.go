package installer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/installer/internal/layout"
	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/cause"
	"github.com/lifeplay-revival/reprise/internal/jsonfile"
	"github.com/lifeplay-revival/reprise/internal/pack"
)

// ErrUnknownVersion refuses to put a pack in a game whose version isn't known. See [Installer.SetGameVersion].
var ErrUnknownVersion = cause.Tag(cause.UnknownVersion, errors.New("the game's version is not known"))

// A Game says which build of LifePlay an Installer works on.
type Game struct {
	// Version is empty until a catalog recognises the game's files, or the player gives it.
	Version string
	// Recognised is true if Version comes from a catalog's builds. Such a version wins over the player's answer.
	Recognised bool
	// Previous is the version that the player gave before the game's files changed, if Version is empty for that reason.
	Previous string
	// Engine is the game's version of Unreal.
	Engine string

	format pack.ContainerFormat // of its own cooked files, if it has any
	// otherBuilds holds the versions whose files a catalog knows. It is empty if the game is one of those.
	otherBuilds []string
}

// Game returns what was known of the game at the last [Installer.Refresh].
func (in *Installer) Game() Game { return in.view.Load().game }

// GameVersions returns the game versions that the lists know, the newest first, for the player to choose from.
func (in *Installer) GameVersions() []string {
	var versions []string
	for _, l := range in.view.Load().all {
		versions = append(versions, l.GameVersions()...)
	}
	slices.SortFunc(versions, func(a, b string) int { return pack.CompareVersions(b, a) })
	return slices.Compact(versions)
}

const versionAnswerFormat = 1

// A versionAnswer is the content of game.json: the version that the player gave, and the build that it was given for.
type versionAnswer struct {
	Format      int    `json:"format"`
	Version     string `json:"version"`
	Fingerprint string `json:"fingerprint"`
}

func (in *Installer) answerPath() string {
	return filepath.Join(in.GameDir, "Saved", "CityMaps", "game.json")
}

// CheckGameVersion fails for an answer that is not a whole version. One without a dot is more likely a year, or a number from a list.
func CheckGameVersion(version string) error {
	if pack.CheckVersion(version) != nil || !strings.Contains(version, ".") {
		return fmt.Errorf("%q is not a version such as 2026.10.2.2a", version)
	}
	return nil
}

// SetGameVersion keeps the player's answer with the game. It holds until the game's executable or its own
// containers change. If the game can't be written to, the answer lasts as long as the Installer.
func (in *Installer) SetGameVersion(version string) error {
	if err := cmp.Or(CheckGameVersion(version), in.CheckPresent()); err != nil {
		return err
	}
	defer in.Refresh()
	in.mu.Lock()
	defer in.mu.Unlock()
	fingerprint, err := in.fingerprint()
	if err != nil {
		return fmt.Errorf("the game's files can't be read: %w", err)
	}
	answer := versionAnswer{versionAnswerFormat, version, fingerprint}
	if kept, _ := in.readAnswer(); kept == answer {
		return nil
	}
	err = os.MkdirAll(filepath.Dir(in.answerPath()), 0o777)
	if err == nil {
		err = jsonfile.Write(in.answerPath(), answer)
	}
	in.unsavedAnswer = nil
	if err != nil {
		in.unsavedAnswer = &answer
	}
	return nil
}

// readAnswer returns the zero answer if the player has given none.
func (in *Installer) readAnswer() (versionAnswer, error) {
	if in.unsavedAnswer != nil {
		return *in.unsavedAnswer, nil
	}
	answer, err := jsonfile.Read[versionAnswer](in.answerPath(), versionAnswerFormat)
	if errors.Is(err, fs.ErrNotExist) {
		return versionAnswer{}, nil
	}
	if err := cmp.Or(err, pack.CheckVersion(answer.Version)); err != nil {
		return versionAnswer{}, err
	}
	return answer, nil
}

// A build is the fingerprint of the game's files, with their sizes and times when it was taken.
type build struct{ stamp, fingerprint string }

// fingerprint returns the hash of the game's build. It reads the files again only if a size or a time has changed.
func (in *Installer) fingerprint() (string, error) {
	var stamp strings.Builder
	for _, path := range catalog.BuildFiles(in.GameDir) {
		info, err := os.Stat(path)
		if err != nil {
			return "", err
		}
		fmt.Fprintln(&stamp, path, info.Size(), info.ModTime().UnixNano())
	}
	if stamp.String() != in.build.stamp {
		fingerprint, err := catalog.Fingerprint(context.Background(), in.GameDir)
		if err != nil {
			return "", err
		}
		in.build = build{stamp.String(), fingerprint}
	}
	return in.build.fingerprint, nil
}

// readEngine returns a Game of which only the Unreal is filled in. Several versions of Unreal write the same
// format, so the one that LifePlay is known to use is assumed for as long as the game's global.utoc allows it.
func (in *Installer) readEngine() (Game, error) {
	game := Game{Engine: cmp.Or(in.opts.EngineVersion, pack.EngineVersion)}
	paks, _ := layout.Child(in.contentDir(), "Paks")
	path, exists := layout.Child(paks, "global.utoc")
	if !exists {
		return game, nil
	}
	var err error
	game.format, err = pack.ReadContainerFormat(path)
	possible := game.format.Unreals()
	if err != nil || in.opts.EngineVersion != "" || slices.Contains(possible, game.Engine) {
		return game, err
	}
	game.Engine = "one that this citymaps doesn't know"
	if len(possible) > 0 {
		game.Engine = possible[len(possible)-1]
	}
	return game, nil
}

// identifyGame works out the game's version. The caller holds the mutex.
func (in *Installer) identifyGame(ls *lists) (game Game, warnings []Warning) {
	game, err := in.readEngine()
	if err != nil {
		warnings = append(warnings, Warning{"One of the game's files can't be read, so maps may not fit it.", err.Error()})
	}
	answer, err := in.readAnswer()
	if err != nil {
		warnings = append(warnings, Warning{"The game's version that you gave earlier can't be read.", err.Error()})
	}
	if in.unsavedAnswer != nil {
		warnings = append(warnings, Warning{Text: "The game's folder can't be written to, so you will be asked for its version again next time."})
	}
	hasBuilds := slices.ContainsFunc(ls.all, func(l *list) bool { return len(l.Builds) > 0 })
	if answer.Version == "" && !hasBuilds {
		return game, warnings
	}
	fingerprint, err := in.fingerprint()
	if err != nil {
		return game, append(warnings, Warning{"The game's files can't be read, so its version isn't known.", err.Error()})
	}
	for _, l := range ls.all {
		game.Version = cmp.Or(game.Version, l.VersionOf(fingerprint))
	}
	switch {
	case game.Version != "":
		game.Recognised = true
	case answer.Fingerprint == fingerprint:
		game.Version = answer.Version
	default:
		game.Previous = answer.Version
	}
	if !game.Recognised {
		game.otherBuilds = versionsOfBuilds(ls)
	}
	return game, warnings
}

func versionsOfBuilds(ls *lists) []string {
	var versions []string
	for _, l := range ls.all {
		for _, b := range l.Builds {
			versions = append(versions, b.Version)
		}
	}
	slices.SortFunc(versions, pack.CompareVersions)
	return slices.Compact(versions)
}

// Doubt returns a sentence to show with the question about the version. It says which answers are probably wrong, and may be empty.
func (g Game) Doubt() string {
	switch {
	case len(g.otherBuilds) > 0:
		return "Your game's files are not those of " + strings.Join(g.otherBuilds, " or ") + ", so it is probably another version."
	case g.Previous != "":
		return "It is probably a newer version now."
	}
	return ""
}
