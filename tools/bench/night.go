package main

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/lifeplay-revival/reprise/fixtures"
)

const (
	campaignCities = 279
	anyHost        = "https://packs.example"
)

var (
	// What a run with nothing to do costs follows the number of cities, and not their size.
	campaignInput = input{"campaign", func(_ context.Context, dir string) error {
		for i := range campaignCities {
			if err := writeCity(dir, fmt.Sprintf("City%04d", i), i, 0.002, 0); err != nil {
				return err
			}
		}
		return nil
	}}
	packsInput        = smallPacks("packs", campaignCities+1)
	tenfoldPacksInput = smallPacks("tenfold-packs", 10*(campaignCities+1))
)

func smallPacks(name string, count int) input {
	return input{name, func(_ context.Context, dir string) error {
		for i := range count {
			pack := fixtures.PackOptions{City: fmt.Sprintf("City%04d", i)}
			if err := fixtures.WritePack(filepath.Join(dir, pack.ZipName()), pack); err != nil {
				return err
			}
		}
		return nil
	}}
}

func (b *bench) produce(from, bases, to string) job {
	return job{reset: removing(to), commands: []command{{Args: []string{b.reprise, "produce", from, "-o", to, "--packs", bases, "--base-url", anyHost}}}}
}

// again runs a job once, and returns it without its reset.
func (b *bench) again(first job) (job, error) {
	_, err := b.run(first)
	return job{commands: first.commands}, err
}

func produceJobs(b *bench, dir string) (ours, baseline job, err error) {
	baseline, err = b.floorOf(b.tokyo(), b.path(tokyoInput, ""), filepath.Join(dir, "work"), 1)
	return b.produce(b.tokyo(), b.path(baseInput, ""), filepath.Join(dir, "night")), baseline, err
}

func idleJobs(b *bench, dir string) (ours, baseline job, err error) {
	if ours, baseline, err = produceJobs(b, dir); err == nil {
		ours, err = b.again(ours)
	}
	return ours, baseline, err
}

func verifyJobs(b *bench, dir string) (ours, baseline job, err error) {
	work := filepath.Join(dir, "work")
	baseline, err = b.floorOf(b.tokyo(), b.path(tokyoInput, ""), work, 1)
	return job{commands: []command{{Args: []string{b.reprise, "verify", work}}}}, baseline, err
}

// campaignJobs has the first night for its baseline, which leaves the folder as ours needs it.
func campaignJobs(b *bench, dir string) (ours, baseline job, err error) {
	baseline = b.produce(b.path(campaignInput, ""), b.path(packsInput, ""), filepath.Join(dir, "night"))
	return job{commands: baseline.commands}, baseline, nil
}

func statusJobs(b *bench, dir string) (ours, baseline job, err error) {
	_, baseline, err = campaignJobs(b, dir)
	return job{commands: []command{{Args: []string{b.reprise, "status", filepath.Join(dir, "night")}}}}, baseline, err
}

func indexJobs(b *bench, dir string) (ours, baseline job, err error) {
	index := func(packs input) job {
		path := filepath.Join(dir, "LPCityMaps.json")
		return job{reset: removing(path), commands: []command{{Args: []string{b.reprise, "index", "--packs", b.path(packs, ""), "--base-url", anyHost, "-o", path}}}}
	}
	return index(tenfoldPacksInput), index(packsInput), nil
}
