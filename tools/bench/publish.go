package main

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/testutil/testforge"
	"github.com/lifeplay-revival/reprise/internal/testutil/testmega"
)

// unpublished produces a folder with no link. It returns its first pack, and what takes the folder back to that state.
func (b *bench) unpublished(from, bases, night string) (pack string, reset func() error, err error) {
	if _, err := b.run(job{commands: []command{{Args: []string{b.reprise, "produce", from, "-o", night, "--packs", bases}}}}); err != nil {
		return "", nil, err
	}
	packs, _ := filepath.Glob(filepath.Join(night, "packs", "*.zip"))
	if len(packs) == 0 {
		return "", nil, errors.New("produce made no pack")
	}
	var made []string
	for _, name := range []string{"LPCityMaps.json", "LPCityMaps.links.json", "hosted.json", "Data"} {
		made = append(made, filepath.Join(night, name))
	}
	return packs[0], removing(made...), nil
}

// proveJobs times a whole run of index, on a folder that has the pack's hash on record.
func proveJobs(b *bench, dir string) (ours, baseline job, err error) {
	night, links := filepath.Join(dir, "night"), filepath.Join(dir, "links.txt")
	pack, reset, err := b.unpublished(b.tokyo(), b.path(baseInput, ""), night)
	if err != nil {
		return ours, baseline, err
	}
	data, err := os.ReadFile(pack)
	if err = errors.Join(err, os.WriteFile(links, []byte(testmega.Link("bench", data)), 0o666)); err != nil {
		return ours, baseline, err
	}
	ours = job{reset: reset, commands: []command{{Args: []string{
		b.reprise, "index", "--packs", filepath.Dir(pack), "--links", links, "-o", filepath.Join(night, "LPCityMaps.json"),
	}}}}
	if _, err := b.run(ours); err != nil {
		return ours, baseline, err
	}
	if record, err := os.ReadFile(filepath.Join(night, "LPCityMaps.links.json")); !strings.Contains(string(record), `"fits"`) {
		return ours, baseline, errors.Join(errors.New("the link was not proved"), err)
	}
	key := strings.Repeat("01", 16)
	baseline.commands = []command{{Args: []string{"openssl", "enc", "-aes-128-cbc", "-K", key, "-iv", key, "-in", pack, "-out", os.DevNull}}}
	return ours, baseline, nil
}

func publishJobs(b *bench, dir string) (ours, baseline job, err error) {
	return b.publish(b.tokyo(), b.path(baseInput, ""), dir)
}

func publishAllJobs(b *bench, dir string) (ours, baseline job, err error) {
	return b.publish(b.path(campaignInput, ""), b.path(packsInput, ""), dir)
}

// publish gives each run an empty repository, on a Gitea that lasts until the benchmarks end.
func (b *bench) publish(from, bases, dir string) (ours, baseline job, err error) {
	night, texts := filepath.Join(dir, "night"), filepath.Join(dir, "texts")
	pack, reset, err := b.unpublished(from, bases, night)
	if err = errors.Join(err, b.startForge(), os.Mkdir(texts, 0o777)); err != nil {
		return ours, baseline, err
	}
	for _, name := range []string{"OpenStreetMap_Geodata_License.txt", "Vinfamy_License.txt"} {
		err = errors.Join(err, os.WriteFile(filepath.Join(texts, name), []byte(name), 0o666))
	}
	ours.reset = func() error {
		_ = b.forge.API(http.MethodDelete, "/repos/"+testforge.Owner+"/maps", "", nil) // the first run has none
		_, err := b.forge.NewRepository("maps")
		return errors.Join(err, reset())
	}
	ours.commands = []command{{Args: []string{b.reprise, "publish", night, "--licences", texts, "--to", b.forge.URL + "/" + testforge.Owner + "/maps"}}}
	packs, _ := filepath.Glob(filepath.Join(filepath.Dir(pack), "*.zip"))
	baseline.commands = []command{{Args: append([]string{"sha256sum"}, packs...)}}
	return ours, baseline, err
}

func (b *bench) startForge() error {
	if b.forge != nil {
		return nil
	}
	gitea, err := exec.LookPath("gitea")
	if err != nil {
		return fmt.Errorf("it needs Gitea: %w", err)
	}
	b.forge, err = testforge.Start(gitea)
	if err != nil {
		return err
	}
	return errors.Join(os.Setenv("SSL_CERT_FILE", b.forge.CertFile), os.Setenv("REPRISE_TOKEN", b.forge.Token))
}
