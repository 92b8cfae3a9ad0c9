package main

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/lifeplay-revival/reprise/fixtures"
)

func installJobs(b *bench, dir string) (ours, baseline job, err error) {
	pack, game := b.path(downloadInput, downloadPack.ZipName()), filepath.Join(dir, "game")
	newGame := func() error { return errors.Join(os.RemoveAll(game), fixtures.WriteGame(game)) }
	ours = newJob(newGame, b.citymaps, "install", "Tokyo", "--file", pack, "--accept-licence", "--game", game, "--game-version", gameVersion,
		"--index", b.path(downloadInput, "LPCityMaps.json"), "--saved", filepath.Join(game, "LifePlay", "Saved"))
	return ours, job{newGame, []command{{"sha256sum", pack}, {"unzip", "-q", pack, "-d", game}}}, nil
}
