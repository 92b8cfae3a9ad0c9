package main

import (
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/index"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/produce"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/recipe"
)

func validated(kind string, value *string, check func(string) error) checked {
	return checked{kind: kind, shown: *value, set: func(text string) error {
		*value = text
		return check(text)
	}}
}

func packsFlag(cmd *cobra.Command, dirs *[]string, usage string) {
	cmd.Flags().StringArrayVar(dirs, "packs", nil, "a `DIR` of "+usage+"; may be repeated")
}

func placeholderFlag(cmd *cobra.Command, allow *bool) {
	cmd.Flags().BoolVar(allow, "allow-placeholder", false, "pack a map even if it is a placeholder")
}

func buildFlags(cmd *cobra.Command, opts *state.RecipeOptions) {
	f := cmd.Flags()
	version := validated("V", &opts.Version, recipe.CheckVersion)
	version.shown = recipe.DefaultVersion
	f.Var(version, "version", "the version of the packs")
	f.BoolVar(&opts.New, "new", false, "start from scratch a city that has no earlier pack")
	f.Var(validated("V", &opts.GameVersion, installer.CheckVersion), "game-version", "the game that a new pack is for (default: the newest in --packs)")
	f.Var(byteRange(&opts.Bytes), "bytes", "the pack's size before its new files (default: the base's, within 2%)")
	f.StringVar(&opts.ClassicLine, "classic-line", "", "your own `TEXT` for the line of CREDITS.txt on the classic 3D map")
	f.Var(validated("V", &opts.ForGame, installer.CheckVersion), "for-game", "cook the packs for this build of the game (default: each base's)")
	engineVersionFlag(cmd, &opts.EngineVersion)
	f.StringVar(&opts.InheritedFile, "inherited-text", "", "`FILE` with a new paragraph on the inherited map, for CREDITS.txt and the index")
	f.StringVar(&opts.LicenceFile, "licence-text", "", "`FILE` with a new LICENCE.txt")
	placeholderFlag(cmd, &opts.AllowPlaceholder)
}

func engineVersionFlag(cmd *cobra.Command, version *string) {
	cmd.Flags().Var(validated("V", version, installer.CheckVersion), "engine-version",
		"the Unreal that the packs must be for (default "+installer.DefaultEngineVersion+")")
}

func byteRange(limits *[2]int64) checked {
	return checked{kind: "MIN:MAX", set: func(text string) error {
		low, high, _ := strings.Cut(text, ":")
		var lowErr, highErr error
		limits[0], lowErr = strconv.ParseInt(low, 10, 48)
		limits[1], highErr = strconv.ParseInt(high, 10, 48)
		if lowErr != nil || highErr != nil || limits[0] < 0 || limits[1] < max(limits[0], 1) {
			return errors.New("give two sizes in bytes, the smaller first, such as 120000000:140000000")
		}
		return nil
	}}
}

func engineFlags(cmd *cobra.Command, opts *produce.Engine) {
	f := cmd.Flags()
	f.StringVar(&opts.Program, "engine", "", "the `PROGRAM` that runs the steps classique and cuire")
	f.StringArrayVar(&opts.Args, "engine-arg", nil, "an `ARGUMENT` of that program; may be repeated")
	f.Var(checked{kind: "TIME", shown: recipe.DefaultEngineTimeout.String(), set: func(text string) (err error) {
		if opts.Timeout, err = time.ParseDuration(text); err != nil || opts.Timeout <= 0 {
			return errors.New("give a time such as 90m or 3h")
		}
		return nil
	}}, "engine-timeout", "the limit on one engine step")
}

func indexFlags(cmd *cobra.Command, opts *produce.Publishing) {
	f := cmd.Flags()
	f.StringArrayVar(&opts.LinksFiles, "links", nil, "a `FILE` of ville;lien rows, such as to-upload.csv; may be repeated")
	f.Var(validated("URL", &opts.BaseURL, index.CheckBaseURL), "base-url", "a host that serves the packs under their file names")
	f.BoolVar(&opts.SameLinks, "same-links", false, "a changed pack was uploaded in place of the old one, under the same links")
	f.StringVar(&opts.LicencesDir, "licences", "", "`DIR` of licence texts, to copy to Data/Licenses beside the index")
	f.Var(validated("V", &opts.GameMax, installer.CheckVersion), "game-max", "jeu_max, the last game that may get the packs (default "+index.DefaultGameMax+")")
}
