package main

import (
	"errors"
	"path/filepath"
)

// produce returns the job in which a program makes a new folder from some zips and their earlier packs.
func (b *bench) produce(program string, zips, packs input, night string, flags ...string) job {
	args := []string{program, "produce", b.path(zips, ""), "-o", night, "--packs", b.path(packs, "")}
	return newJob(removing(night), append(args, flags...)...)
}

// withLinks are the flags that give every pack a link, so that a night also writes the catalog.
var withLinks = []string{"--base-url", "https://packs.example"}

func produceJobs(b *bench, dir string) (ours, baseline job, err error) {
	baseline, err = b.floorOf(tokyoInput, 1, dir)
	return b.produce(b.reprise, tokyoInput, baseInput, filepath.Join(dir, "night"), withLinks...), baseline, err
}

// nightJobs has each release make a folder of its own: dir/ours and dir/baseline.
func nightJobs(b *bench, dir string) (ours, baseline job, err error) {
	released, err := b.buildCommit(lastRelease, dir)
	ours = b.produce(b.reprise, campaignInput, packsInput, filepath.Join(dir, "ours"), withLinks...)
	baseline = b.produce(released, campaignInput, packsInput, filepath.Join(dir, "baseline"), withLinks...)
	return ours, baseline, err
}

// idleJobs runs both nights, and returns the jobs that run them again on the finished folders.
func idleJobs(b *bench, dir string) (ours, baseline job, err error) {
	ours, baseline, err = nightJobs(b, dir)
	if err != nil {
		return ours, baseline, err
	}
	_, ourErr := b.run(ours)
	_, baselineErr := b.run(baseline)
	return job{commands: ours.commands}, job{commands: baseline.commands}, errors.Join(ourErr, baselineErr)
}

func statusJobs(b *bench, dir string) (ours, baseline job, err error) {
	if _, baseline, err = idleJobs(b, dir); err != nil {
		return ours, baseline, err
	}
	released := baseline.commands[0][0]
	return newJob(nil, b.reprise, "status", filepath.Join(dir, "ours")), newJob(nil, released, "status", filepath.Join(dir, "baseline")), nil
}
