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
	"github.com/pkg/browser"
	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/hint"
)

// A getter runs download or install.
type getter struct {
	*app
	install  bool
	accepted bool
	file     string
	answers  *bufio.Reader // nil without a terminal
}

func (a *app) downloadCommand() *cobra.Command {
	return (&getter{app: a}).command(&cobra.Command{
		Use:   "download CITY...",
		Short: "Download only: put a city's checked zip in Saved/Downloads",
		Example: `  citymaps download Tokyo
  citymaps download Tokyo Mumbai --accept-licence`,
	})
}

func (a *app) installCommand() *cobra.Command {
	return (&getter{app: a, install: true}).command(&cobra.Command{
		Use:   "install CITY...",
		Short: "Full install: download a city, check it and place it in the game",
		Example: `  citymaps install Tokyo
  citymaps install Tokyo --file "C:\Users\me\Downloads\tokyo.zip"`,
	})
}

func (g *getter) command(cmd *cobra.Command) *cobra.Command {
	cmd.Args, cmd.RunE = cobra.MinimumNArgs(1), g.run
	cmd.Flags().BoolVar(&g.accepted, "accept-licence", false, "accept the map's licences without being asked; needed without a terminal")
	cmd.Flags().StringVar(&g.file, "file", "", "check and copy this `zip` instead of downloading")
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
	if err := in.CheckPackaged(); err != nil && g.install {
		return hint.Wrap(err, "use citymaps download, or name the packaged game with --game")
	}
	g.noteUncheckedVersion()
	if cli.IsTerminal(os.Stdin) {
		g.answers = bufio.NewReader(os.Stdin)
	}
	if g.answers == nil && !g.accepted && slices.ContainsFunc(cities, func(c installer.City) bool { return c.CheckAvailable() == nil }) {
		for _, c := range cities {
			g.describe(c)
		}
		return cli.WrongCall(errors.New("there is no terminal to ask on: read the licence with citymaps licence CITY, then add --accept-licence"))
	}
	return forEach(cmd, cities, func(c installer.City) (installer.Result, error) { return g.get(cmd.Context(), in, c) })
}

func (g *getter) describe(c installer.City) {
	lines := []string{
		fmt.Sprintf("City map: %s, version %s", c.Name, c.Version),
		"  Size:       " + humanize.Bytes(uint64(max(c.Size, 0))),
		"  From:       " + cmp.Or(g.file, c.Host),
		"  Provenance: " + cmp.Or(c.Source, "not given"),
	}
	for _, title := range c.Licences {
		lines = append(lines, "  Licence:    "+title)
	}
	for _, line := range lines {
		say(cli.Line(line))
	}
}

func (g *getter) get(ctx context.Context, in *installer.Installer, c installer.City) (installer.Result, error) {
	if err := c.CheckAvailable(); err != nil {
		return installer.Result{}, err
	}
	var opts installer.GetOptions
	if g.file != "" {
		f, err := os.Open(g.file)
		if errors.Is(err, fs.ErrNotExist) {
			err = hint.Wrap(fmt.Errorf("file not found: %s", g.file), "check the path after --file")
		}
		if err != nil {
			return installer.Result{}, err
		}
		defer f.Close()
		opts.File = f
	}
	g.describe(c)
	if !g.accepted && !g.confirm(ctx, fmt.Sprintf("Have you read the licence of this map (citymaps licence %q), and do you accept it?", c.Name)) {
		return installer.Result{}, fmt.Errorf("%s: the licence was not accepted, so nothing was fetched", c.Name)
	}
	result, err := g.attempt(ctx, in, c, opts)
	fallback, ok := errors.AsType[*installer.BrowserError](err)
	if !ok {
		return result, err
	}
	opts.WatchDir = installer.BrowserFolder()
	if g.answers == nil {
		// Nobody is there to be waited for, but the zip may have been fetched already.
		opts.NoWait = true
		if result, err := g.attempt(ctx, in, c, opts); !errors.As(err, new(*installer.BrowserError)) {
			return result, err
		}
		return result, fmt.Errorf("%w\ndownload %s in your browser from %s into %s and run this again, or pass it with --file ZIP",
			err, c.Name, fallback.Link, opts.WatchDir)
	}
	note(c.Name + ": " + err.Error())
	if g.confirm(ctx, "Open "+fallback.Link+" in your browser?") {
		go openInBrowser(fallback.Link)
	}
	note("Waiting for the zip in " + opts.WatchDir + ". If you save it elsewhere, press Ctrl-C and use --file.")
	return g.attempt(ctx, in, c, opts)
}

func (g *getter) attempt(ctx context.Context, in *installer.Installer, c installer.City, opts installer.GetOptions) (installer.Result, error) {
	var bar cli.Bar
	defer bar.Close()
	var shown string
	opts.Progress = func(stage string, done, total int64) {
		if stage != shown {
			bar.Close() // each stage has a rate of its own
		}
		shown = stage
		bar.Set(stage+" "+c.Name, done, total)
	}
	opts.Note = func(text string) {
		bar.Close()
		note(cli.Line(text))
	}
	if g.install {
		return in.Install(ctx, c, opts)
	}
	return in.Download(ctx, c, opts)
}

// confirm asks a question. Anything but yes, Ctrl-C included, is no.
func (g *getter) confirm(ctx context.Context, question string) bool {
	if ctx.Err() != nil {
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

// openInBrowser may last as long as the browser does.
func openInBrowser(link string) {
	if err := browser.OpenURL(link); err != nil {
		note("No browser could be started; open " + link + " yourself.")
	}
}
