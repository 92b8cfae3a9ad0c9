package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/window"
)

// A listNeed says how much a command depends on the lists of cities.
type listNeed struct {
	required bool          // the command fails without a list
	hostWait time.Duration // for the live list; with 0, no host is asked
}

// A command that downloads waits longer for the live list, which may have withdrawn the pack.
const waitBeforeDownload = 15 * time.Second

var (
	noList         = listNeed{}
	listToShow     = listNeed{required: true, hostWait: installer.HostWait}
	listToDownload = listNeed{required: true, hostWait: waitBeforeDownload}
	listToRepair   = listNeed{hostWait: waitBeforeDownload}
)

// readSetup completes the flags from the window's set-up. It asks nothing, since scripts run these
// commands: if one is run in another game than the chosen one, that other game is meant.
func (a *app) readSetup() (window.Setup, installer.Options) {
	setup, warnings := window.ReadSetup(window.SetupPath())
	warn(warnings...)
	if a.flags.Game != "" || setup.Game == "" {
		return setup, a.flags
	}
	if nearby := setup.OtherGame(); nearby != "" {
		warnText(fmt.Sprintf("using the game in %s, and not the one chosen in the window, %s; name another with --game", nearby, setup.Game))
		return setup, a.flags
	}
	note("Using the game that was chosen in the window: " + setup.Game)
	return setup, setup.Apply(a.flags)
}

// open opens the game, asks for the live list if the command needs it, and prints the warnings.
func (a *app) open(ctx context.Context, need listNeed) (*installer.Installer, error) {
	setup, opts := a.readSetup()
	in, err := setup.Open(ctx, opts)
	if err == nil && (need.required || opts.Index != "") {
		err = in.CheckLists()
	}
	if err != nil {
		return nil, withFlagHint(err, opts)
	}
	if need.hostWait > 0 && !setup.NoLiveIndex {
		ctx, cancel := context.WithTimeout(ctx, need.hostWait)
		defer cancel()
		in.AskHosts(ctx)
	}
	warn(in.Warnings()...)
	if known := in.Game().Version; opts.GameVersion != "" && pack.CompareVersions(known, opts.GameVersion) != 0 {
		warnText("--game-version is ignored, because the game's files are those of LifePlay " + known)
	}
	if in.Recovered {
		note("An install had been interrupted. The game has a whole pack again: the one from before, or the new one.")
	}
	return in, a.checkFileFlag()
}

func withFlagHint(err error, opts installer.Options) error {
	switch {
	case errors.Is(err, installer.ErrNoGame) && opts.Game == "" && opts.LacksItsFiles():
		return hint.Wrap(err, "extract the whole zip that this program came in into the game's folder, or name that folder with --game")
	case errors.Is(err, installer.ErrNoGame):
		return hint.Wrap(err, "name the folder that holds LifePlay with --game")
	case errors.Is(err, installer.ErrNoIndex):
		return hint.Wrap(err, "extract the whole zip that this program came in, or name the list with --index")
	}
	return err
}

// openToPose opens a game that packs may be put in, and asks for its version if that is not known.
// It checks the names first, so that a typing mistake stops a command before any question.
func (a *app) openToPose(ctx context.Context, need listNeed, names []string) (*installer.Installer, []installer.City, error) {
	in, err := a.open(ctx, need)
	if err != nil {
		return nil, nil, err
	}
	if err := in.CheckPackaged(); err != nil {
		return nil, nil, hint.Wrap(err, "use citymaps download, or name the packaged game with --game")
	}
	if err := in.CheckLinks(); err != nil {
		return nil, nil, err
	}
	cities, err := in.Find(names...)
	if err != nil || in.Game().Version != "" {
		return in, cities, err
	}
	if err := a.askGameVersion(ctx, in); err != nil {
		return nil, nil, err
	}
	cities, err = in.Find(names...) // What a city offers depends on the game's version.
	return in, cities, err
}

// namedOrInstalled returns the named cities or, if there are none, every installed one.
func namedOrInstalled(in *installer.Installer, named []installer.City) ([]installer.City, error) {
	if len(named) > 0 {
		return named, nil
	}
	var cities []installer.City
	for _, c := range in.Cities() {
		if c.IsInstalled() {
			cities = append(cities, c)
		}
	}
	if err := in.CheckLinks(); err != nil {
		return nil, err
	}
	if len(cities) == 0 {
		say("No city map is installed in " + in.GameDir + ".")
	}
	return cities, nil
}

func noteUnknownVersion(in *installer.Installer) {
	if in.Game().Version == "" {
		note("The game's version is not known, so some of these maps may not fit it. Give it with --game-version.")
	}
}
