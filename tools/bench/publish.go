package main

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/testutil/testforge"
	"github.com/lifeplay-revival/reprise/internal/testutil/testmega"
)

// produceUnlinked makes a new folder with Tokyo's pack, which has no link yet. It returns the pack's path.
func (b *bench) produceUnlinked(night string) (string, error) {
	if _, err := b.run(b.produce(b.reprise, tokyoInput, baseInput, night)); err != nil {
		return "", err
	}
	packs, _ := filepath.Glob(filepath.Join(night, "packs", "*.zip"))
	if len(packs) != 1 {
		return "", fmt.Errorf("produce made %d packs, not 1", len(packs))
	}
	return packs[0], nil
}

// megaJobs times an index that must check a pack, and find by the key alone that a Mega link is for that pack.
func megaJobs(b *bench, dir string) (ours, baseline job, err error) {
	pack, err := b.produceUnlinked(filepath.Join(dir, "night"))
	if err != nil {
		return ours, baseline, err
	}
	data, err := os.ReadFile(pack)
	if err != nil {
		return ours, baseline, err
	}
	link, links, out := testmega.Link("bench", data), filepath.Join(dir, "links.txt"), filepath.Join(dir, "index")
	if err := os.WriteFile(links, []byte(link), 0o666); err != nil {
		return ours, baseline, err
	}
	index := filepath.Join(out, catalog.IndexName)
	ours = newJob(removing(out), b.reprise, "index", "--packs", filepath.Dir(pack), "--links", links, "-o", index)
	if _, err := b.run(ours); err != nil {
		return ours, baseline, err
	}
	if written, err := os.ReadFile(index); !strings.Contains(string(written), link) {
		return ours, baseline, errors.Join(errors.New("the link was not matched to its pack"), err)
	}
	key := strings.Repeat("01", 16)
	baseline.commands = []command{{"sha256sum", pack}, {"openssl", "enc", "-aes-128-cbc", "-K", key, "-iv", key, "-in", pack, "-out", os.DevNull}}
	return ours, baseline, nil
}

// publishJobs gives each run a new folder and an empty repository, since publish uploads only what is new.
func publishJobs(b *bench, dir string) (ours, baseline job, err error) {
	night, texts := filepath.Join(dir, "night"), filepath.Join(dir, "texts")
	pack, err := b.produceUnlinked(night)
	if err := errors.Join(err, b.startForge(), os.Mkdir(texts, 0o777)); err != nil {
		return ours, baseline, err
	}
	for _, name := range []string{"OpenStreetMap_Geodata_License.txt", "Vinfamy_License.txt"} {
		err = errors.Join(err, os.WriteFile(filepath.Join(texts, name), []byte(name), 0o666))
	}
	reset := func() error {
		_ = b.forge.API(http.MethodDelete, "/repos/"+testforge.Owner+"/maps", "", nil) // The first run has none to delete.
		_, forgeErr := b.forge.NewRepository("maps")
		_, err := b.produceUnlinked(night)
		return errors.Join(forgeErr, err)
	}
	ours = newJob(reset, b.reprise, "publish", night, "--licences", texts, "--to", b.forge.URL+"/"+testforge.Owner+"/maps")
	return ours, newJob(nil, "sha256sum", pack), err
}

// startForge starts a Gitea that lasts until the benchmarks end.
func (b *bench) startForge() error {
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
