package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/cmd/citymaps/internal/queue"
	"github.com/lifeplay-revival/reprise/cmd/citymaps/internal/status"
	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
)

// A getter runs download, install or update.
type getter struct {
	*app
	action      string
	updatesOnly bool
	accepted    bool
	downgrade   bool
	file        string
	watchDir    string
	answers     *bufio.Reader // nil without a terminal
	out         printer
}

func (a *app) downloadCommand() *cobra.Command {
	return (&getter{app: a, action: queue.Download}).command(&cobra.Command{
		Use:   "download CITY...",
		Short: "Download only: put a city's checked zip in Saved/Downloads",
		Example: `  citymaps download Tokyo
  citymaps download Tokyo Mumbai --accept-licence`,
	})
}

func (a *app) installCommand() *cobra.Command {
	g := &getter{app: a, action: queue.Install}
	cmd := g.command(&cobra.Command{
		Use:   "install CITY...",
		Short: "Full install: download a city, check it and place it in the game",
		Long: `Full install: download a city, check it and place it in the game.

It changes nothing if the same pack is there, intact. A damaged city is repaired, from the zip
that it was installed from if the index no longer has its version.`,
		Example: `  citymaps install Tokyo "Hong Kong"
  citymaps install Tokyo --file "C:\Users\me\Downloads\tokyo.zip"`,
	})
	cmd.Flags().BoolVar(&g.downgrade, "allow-downgrade", false, "replace a newer installed version without being asked")
	return cmd
}

func (a *app) updateCommand() *cobra.Command {
	return (&getter{app: a, action: queue.Install, updatesOnly: true}).command(&cobra.Command{
		Use:   "update [CITY...]",
		Short: "Install every update that is available, or those of the named cities",
		Example: `  citymaps update
  citymaps update Tokyo --accept-licence`,
	})
}

func (g *getter) command(cmd *cobra.Command) *cobra.Command {
	cmd.Args, cmd.RunE = cobra.ArbitraryArgs, g.run
	cmd.Flags().BoolVar(&g.accepted, "accept-licence", false, "accept the map's licences without being asked; needed without a terminal")
	if !g.updatesOnly {
		cmd.Args = cobra.MinimumNArgs(1)
		cmd.Flags().StringVar(&g.file, "file", "", "check and copy this `zip` instead of downloading")
	}
	return cmd
}

func (g *getter) run(cmd *cobra.Command, names []string) error {
	if g.file != "" && len(names) > 1 {
		return cli.WrongCall(hint.New("--file is the zip of one city", "name only that one"))
	}
	in, cities, err := g.open(cmd, names...)
	if err != nil {
		return err
	}
	if err := in.CheckPackaged(); err != nil && g.action == queue.Install {
		return hint.Wrap(err, "use citymaps download, or name the packaged game with --game")
	}
	g.noteUncheckedVersion()
	if g.updatesOnly {
		if err := in.CheckLinks(); err != nil {
			return err
		}
		cities = g.updatesAmong(in, cities)
	}
	g.watchDir = installer.BrowserFolder()
	if cli.IsTerminal(os.Stdin) {
		g.answers = bufio.NewReader(os.Stdin)
	}
	return g.get(cmd.Context(), in, cities)
}

// updatesAmong returns the named cities that have an update or, if none is named, all that have.
func (g *getter) updatesAmong(in *installer.Installer, named []installer.City) []installer.City {
	hasNone := func(c installer.City) bool { return c.State != installer.StateUpdateAvailable }
	for _, c := range named {
		if !c.IsInstalled() && c.State != installer.StateBase {
			g.out.fail(hint.Wrap(fmt.Errorf("%s is not installed", c.Name), "use citymaps install"))
		} else if hasNone(c) {
			say("No update is available for " + cli.Line(c.Name) + ".")
		}
	}
	if len(named) > 0 {
		return slices.DeleteFunc(named, hasNone)
	}
	updates := slices.DeleteFunc(in.Cities(), hasNone)
	if len(updates) == 0 {
		say("No update is available.")
	}
	return updates
}

func (g *getter) get(ctx context.Context, in *installer.Installer, cities []installer.City) error {
	cities = slices.DeleteFunc(cities, func(c installer.City) bool {
		if g.action == queue.Install && status.MustRepair(c) && (c.Reason != "" || !g.downgrade) {
			g.out.result(queue.RepairOrder(in, c, g.file, g.watchDir).Work(ctx, g.withProgress(c)))
			return true
		}
		err := cmp.Or(c.CheckAvailable(), g.checkFile(c), g.checkDowngrade(ctx, c))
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
		g.throughQueue(ctx, in, cities)
	}
	return g.out.outcome(ctx)
}

func (g *getter) checkFile(c installer.City) error {
	if g.file == "" {
		return nil
	}
	info, err := os.Stat(g.file)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return hint.Wrap(fmt.Errorf("file not found: %s", g.file), "check the path after --file")
	case err == nil && info.IsDir():
		return hint.Wrap(fmt.Errorf("%s is a folder", g.file), "give the zip itself, "+c.Zip)
	case err == nil && info.Mode().IsRegular() && c.CheckSize(info.Size()) != nil:
		return fmt.Errorf("Download failed: %w", c.CheckSize(info.Size())) //nolint:staticcheck // the game's own words
	}
	return err
}

func (g *getter) checkDowngrade(ctx context.Context, c installer.City) error {
	if !c.Downgrade || g.downgrade || g.action != queue.Install {
		return nil
	}
	fact := fmt.Sprintf("%s %s is installed, and the index has %s", c.Name, c.InstalledVersion, status.OlderPack(c))
	if g.confirm(ctx, fact+". Replace it?") {
		return nil
	}
	return hint.New(fact, "get a newer index, or add --allow-downgrade")
}

func (g *getter) askConsent(ctx context.Context, in *installer.Installer, cities []installer.City) error {
	var total int64
	for _, c := range cities {
		g.describe(status.City{City: c, Game: status.GameOf(in, g.options.GameVersion)})
		total += c.Size
	}
	for _, terms := range in.Terms(ctx, cities...) {
		if terms.OfPack && len(terms.Cities) < len(cities) {
			terms.Title += ", for " + strings.Join(terms.Cities, ", ")
		}
		if terms.OfPack {
			say(cli.Line(terms.Title) + ":\n  " + strings.ReplaceAll(terms.Text, "\n", "\n  "))
		}
	}
	subject, question := cities[0].Name, fmt.Sprintf("Have you read the licence of this map (citymaps licence %q), and do you accept it?", cities[0].Name)
	if len(cities) > 1 {
		subject, question = fmt.Sprintf("%d cities", len(cities)), "Have you read the licences of these maps (citymaps licence CITY), and do you accept them?"
		say(fmt.Sprintf("In all: %s, %s", subject, humanize.Bytes(uint64(total))))
	}
	switch {
	case g.accepted || g.confirm(ctx, question):
		return nil
	case g.answers == nil:
		return cli.WrongCall(errors.New("there is no terminal to ask on: read the licence with citymaps licence CITY, then add --accept-licence"))
	}
	return cmp.Or(ctx.Err(), fmt.Errorf("%s: the licence was not accepted, so nothing was fetched", subject))
}

func (g *getter) describe(c status.City) {
	lines := []string{
		fmt.Sprintf("City map: %s, version %s", c.Name, c.Version),
		"  Size:       " + humanize.Bytes(uint64(max(c.Size, 0))),
		"  From:       " + cmp.Or(g.file, c.Host),
		"  Provenance: " + cmp.Or(c.Source, "not given"),
	}
	for _, title := range c.Licences {
		lines = append(lines, "  Licence:    "+title)
	}
	if needs := c.Needs(); needs != "" {
		lines = append(lines, "  Needs:      "+needs)
	}
	for _, line := range lines {
		say(cli.Line(line))
	}
	warn(cli.Line(c.NewerGameWarning()))
}

func (g *getter) withProgress(c installer.City) installer.GetOptions {
	return installer.GetOptions{Progress: func(stage string, done, total int64) { g.out.progress(stage+" "+c.Name, done, total) }}
}

func (g *getter) fromFile(ctx context.Context, in *installer.Installer, c installer.City) (installer.Result, error) {
	f, err := os.Open(g.file)
	if err != nil {
		return installer.Result{}, err
	}
	defer f.Close()
	opts := g.withProgress(c)
	opts.File = f
	if g.action == queue.Install {
		return in.Install(ctx, c, opts)
	}
	return in.Download(ctx, c, opts)
}

// confirm asks a question. Anything but yes is no, and so are Ctrl-C and having no terminal.
func (g *getter) confirm(ctx context.Context, question string) bool {
	if ctx.Err() != nil || g.answers == nil {
		return false
	}
	fmt.Fprint(os.Stderr, cli.Line(question)+" [y/N] ")
	answer := make(chan string, 1)
	go func() {
		line, _ := g.answers.ReadString('\n')
		answer <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case line := <-answer:
		return line == "y" || line == "yes"
	case <-ctx.Done():
		return false
	}
}
