package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/geo"
)

const (
	regionName  = "region.osm.pbf"
	regionTowns = 8
)

// writeRegion writes Tokyo and other towns of its size, with their ways and tags, as one PBF
// file. They lie side by side at one latitude, so that every node has to be looked up.
func writeRegion(ctx context.Context, dir string) error {
	parts := filepath.Join(dir, "parts")
	if err := os.Mkdir(parts, 0o777); err != nil {
		return err
	}
	args := []string{"cat", "-o", filepath.Join(dir, regionName)}
	for i := range regionTowns {
		name := fmt.Sprint("Town", i)
		if err := writeCity(parts, name, 1+i, 1, 0); err != nil {
			return err
		}
		cities, _, err := convert.Find(ctx, []string{filepath.Join(parts, name+".zip")}, convert.FindOptions{})
		if err != nil {
			return err
		}
		origin := tokyoOrigin
		origin[0] += float64(i)
		exported, err := geo.Export(ctx, cities[0], geo.Location{}, geo.ExportOptions{Dir: parts, Origin: &origin})
		if err != nil {
			return err
		}
		args = append(args, exported.Path)
	}
	if out, err := exec.CommandContext(ctx, "osmium", args...).CombinedOutput(); err != nil {
		return fmt.Errorf("osmium: %w: %s", err, out)
	}
	return os.RemoveAll(parts)
}

func (b *bench) tokyo() string { return b.path(tokyoInput, "Tokyo.zip") }

// locateExactly leaves Tokyo's exact origin in work. It fails if none is found, since the time of a failed search tells nothing.
func (b *bench) locateExactly(work string) error {
	out, err := exec.CommandContext(b.ctx, b.reprise, "locate", b.tokyo(), "--work", work, "--osm", b.path(regionInput, regionName)).CombinedOutput()
	if err == nil && !strings.Contains(string(out), "1 exactly") {
		return fmt.Errorf("the region doesn't give Tokyo's origin: %s", out)
	}
	return err
}

func locateJobs(b *bench, dir string) (ours, baseline job, err error) {
	work := filepath.Join(dir, "work")
	baseline, err = b.floorOf(tokyoInput, 1, dir)
	return newJob(removing(work), b.reprise, "locate", b.tokyo(), "--work", work), baseline, err
}

func osmJobs(b *bench, dir string) (ours, baseline job, err error) {
	region := b.path(regionInput, regionName)
	ours = newJob(nil, b.reprise, "locate", b.tokyo(), "--osm", region)
	return ours, newJob(nil, "osmium", "fileinfo", "-e", region), b.locateExactly(filepath.Join(dir, "work"))
}

func exportJobs(b *bench, dir string) (ours, baseline job, err error) {
	work, out := filepath.Join(dir, "work"), filepath.Join(dir, "osm")
	baseline, err = b.floorOf(tokyoInput, 1, dir)
	ours = newJob(removing(out), b.reprise, "export", b.tokyo(), "-o", out, "--format", "osm", "--work", work)
	return ours, baseline, errors.Join(err, b.locateExactly(work))
}
