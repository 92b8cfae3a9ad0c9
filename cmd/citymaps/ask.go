package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/window/status"
)

// askGameVersion asks until the player gives a version or gives up. A script is told to add --game-version.
func (a *app) askGameVersion(ctx context.Context, in *installer.Installer) error {
	unknown, choices := installer.ErrUnknownVersion, in.GameVersions()
	if previous := in.Game().Previous; previous != "" {
		unknown = fmt.Errorf("the game has changed since you gave its version as %s", previous)
	}
	if !a.terminal.canAsk() {
		next := "give its version with --game-version"
		if len(choices) > 0 {
			next += ". The list of cities knows " + strings.Join(choices, ", ")
		}
		return cli.WrongCall(hint.Wrap(unknown, next))
	}
	note("Maps are made for certain versions of LifePlay, and " + unknown.Error() + ".")
	if doubt := in.Game().Doubt(); doubt != "" {
		note(doubt)
	}
	for i, version := range choices {
		note(fmt.Sprintf("  %d) %s", i+1, version))
	}
	question := "Which version is your game? Type it, such as 2026.10.2.2a:"
	if len(choices) > 0 {
		question = "Which version is your game? Type 1 for the first one, and so on, or type the version itself:"
	}
	for {
		answer := a.terminal.ask(ctx, question)
		n, err := strconv.Atoi(answer)
		if err == nil && n >= 1 && n <= len(choices) {
			return in.SetGameVersion(choices[n-1])
		}
		if answer == "" {
			return cmp.Or(ctx.Err(), errors.New("no version was given, so nothing was changed"))
		}
		if installer.CheckGameVersion(answer) == nil {
			return in.SetGameVersion(answer)
		}
		note(cli.Line(answer) + " is not a version such as 2026.10.2.2a.")
	}
}

// askConsent shows what the player is about to get, and its terms. It fails unless they accept them.
func (a *app) askConsent(ctx context.Context, in *installer.Installer, cities []installer.City) error {
	var total int64
	for _, c := range cities {
		a.describe(c)
		total += c.Size
	}
	for _, terms := range in.PackTerms(cities...) {
		if len(terms.Cities) < len(cities) {
			terms.Title += ", for " + strings.Join(terms.Cities, "; ")
		}
		say(cli.Line(terms.Title) + ":\n  " + strings.ReplaceAll(terms.Text, "\n", "\n  "))
	}
	subject := cities[0].Title
	question := fmt.Sprintf("Have you read the licence of this map (citymaps licence %q), and do you accept it?", subject)
	if len(cities) > 1 {
		subject = fmt.Sprintf("%d cities", len(cities))
		question = "Have you read the licences of these maps (citymaps licence CITY), and do you accept them?"
		say(fmt.Sprintf("In all: %s, %s", subject, humanize.Bytes(uint64(total))))
	}
	switch {
	case a.accepted || a.terminal.confirm(ctx, question):
		return nil
	case !a.terminal.canAsk():
		return cli.WrongCall(hint.New("there is no terminal to ask on", "read the licence with citymaps licence CITY, then add --accept-licence"))
	}
	return cmp.Or(ctx.Err(), fmt.Errorf("%s: the licence was not accepted, so nothing was fetched", subject))
}

func (a *app) describe(c installer.City) {
	say(cli.Line(fmt.Sprintf("City map: %s, version %s", c.Title, c.Version)))
	line := func(name, value string) {
		if value != "" {
			say(cli.Line(fmt.Sprintf("  %-11s%s", name+":", value)))
		}
	}
	line("Size", humanize.Bytes(uint64(c.Size)))
	line("From", cmp.Or(a.file, c.Host))
	line("Made for", status.MadeFor(c))
	line("Made from", c.Source)
	for _, title := range c.Licences {
		line("Licence", title)
	}
}
