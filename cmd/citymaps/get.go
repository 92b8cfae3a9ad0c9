package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/window/queue"
	"github.com/lifeplay-revival/reprise/internal/window/status"
)

// A getter holds what download, install and update share.
type getter struct {
	*app
	action    queue.Action
	accepted  bool
	downgrade bool
	file      string
}

func (g *getter) addAcceptFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&g.accepted, "accept-licence", false, "accept the map's licences without being asked; needed without a terminal")
}

// addFileFlag adds --file to a command that takes the names of cities.
func addFileFlag(cmd *cobra.Command, file *string) {
	cmd.Flags().StringVar(file, "file", "", "use this `zip` instead of downloading")
	cmd.PreRunE = func(_ *cobra.Command, names []string) error {
		if *file != "" && len(names) != 1 {
			return hint.New("--file is the zip of one city", "name that one city")
		}
		return nil
	}
}

func checkFile(path string) error {
	if path == "" {
		return nil
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return hint.Wrap(fmt.Errorf("file not found: %s", path), "check the path after --file")
	case err == nil && info.IsDir():
		return hint.Wrap(fmt.Errorf("%s is a folder", path), "give the zip itself")
	}
	return err
}

// get asks for the player's consent, and then gets those of the cities that can be had.
func (g *getter) get(ctx context.Context, in *installer.Installer, cities []installer.City) error {
	cities = slices.DeleteFunc(cities, func(c installer.City) bool {
		err := cmp.Or(c.CheckAvailable(), checkFile(g.file))
		if err == nil {
			err = g.checkDowngrade(ctx, c)
		}
		g.out.fail(err)
		return err != nil
	})
	if len(cities) == 0 {
		return g.out.outcome(ctx)
	}
	if err := g.askConsent(ctx, in, cities); err != nil {
		return err
	}
	if g.file != "" {
		g.out.result(g.fromFile(ctx, in, cities[0]))
	} else {
		g.runQueue(ctx, in, g.action, cities)
	}
	return g.out.outcome(ctx)
}

func (g *getter) checkDowngrade(ctx context.Context, c installer.City) error {
	if !c.Downgrade || g.downgrade || g.action != queue.Install {
		return nil
	}
	fact := fmt.Sprintf("%s %s is installed, and the list of cities has only %s", c.Title, c.InstalledVersion, status.OlderPack(c))
	if g.terminal.confirm(ctx, fact+". Replace it?") {
		return nil
	}
	return hint.New(fact, "get a newer list, or add --allow-downgrade")
}

func (g *getter) fromFile(ctx context.Context, in *installer.Installer, c installer.City) (installer.Result, error) {
	f, err := os.Open(g.file)
	if err != nil {
		return installer.Result{}, err
	}
	defer f.Close()
	opts := installer.GetOptions{File: f, Progress: g.out.progressOf(c.Title)}
	if g.action == queue.Install {
		return in.Install(ctx, c, opts)
	}
	return in.Download(ctx, c, opts)
}
