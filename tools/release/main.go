// Release builds reprise and citymaps for Windows and Linux: an archive for each, with
// the licences of all that it links, and SHA256SUMS. One commit gives the same bytes each time.
//
//	go run ./tools/release [-o dist]
package main

import (
	"context"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"time"

	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/tools/internal/gobuild"
)

const arch = "amd64"

func main() {
	log.SetFlags(0)
	log.SetPrefix("release: ")
	out := flag.String("o", "dist", "write the archives to `DIR`, in place of an earlier release's")
	flag.Parse()
	if flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	if err := run(*out); err != nil {
		log.Fatal(err)
	}
}

// A release is the programs of one commit.
type release struct {
	tree   gobuild.Tree
	commit string
	time   time.Time
}

func run(out string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	tree, err := gobuild.Find(ctx)
	if err != nil {
		return err
	}
	r := release{tree: tree}
	r.commit, r.time, err = tree.Commit(ctx)
	if err != nil {
		return err
	}

	// Nothing is written until all is built, so a failure can't mix two releases.
	var files []file
	for _, program := range []string{"citymaps", "reprise"} {
		for _, system := range []string{"linux", "windows"} {
			log.Printf("building %s for %s, commit %s", program, system, r.commit)
			archive, err := r.archive(ctx, program, system)
			if err != nil {
				return err
			}
			files = append(files, archive)
		}
	}
	if err := os.MkdirAll(out, 0o777); err != nil {
		return err
	}
	for _, f := range append(files, checksums(files)) {
		path := filepath.Join(out, f.name)
		if err := safefile.Write(path, f.data); err != nil {
			return safefile.Explain(err)
		}
		fmt.Println(path)
	}
	return nil
}

// archive builds one program for one system. Each has its own, as players need only citymaps.
func (r release) archive(ctx context.Context, program, system string) (file, error) {
	build := gobuild.BuildOptions{OS: system, Arch: arch, Commit: r.commit}
	binary, err := r.binary(ctx, program, build)
	if err != nil {
		return file{}, err
	}
	notices, err := thirdPartyLicences(ctx, r.tree, "./cmd/"+program, build)
	if err != nil {
		return file{}, err
	}
	patterns := []string{"LICENSE"}
	if program == "reprise" {
		patterns = append(patterns, "README.md", "CHANGELOG.md", "docs/*.md", "docs/*.ps1", "docs/images/*.png")
	}
	documents, err := readFiles(os.DirFS(string(r.tree)), patterns)
	if err != nil {
		return file{}, err
	}
	files := append([]file{binary, {name: noticesName(program), data: notices}}, documents...)

	folder := program + "-" + system + "-" + arch
	if system == "windows" {
		return zipOf(folder, files, r.time)
	}
	return tarOf(folder, files, r.time)
}

func (r release) binary(ctx context.Context, program string, build gobuild.BuildOptions) (file, error) {
	scratch, err := os.MkdirTemp("", "reprise-release-")
	if err != nil {
		return file{}, err
	}
	defer os.RemoveAll(scratch)
	path, err := r.tree.Build(ctx, program, scratch, build)
	if err != nil {
		return file{}, err
	}
	data, err := os.ReadFile(path)
	return file{name: filepath.Base(path), data: data, executable: true}, err
}

func readFiles(tree fs.FS, patterns []string) ([]file, error) {
	var files []file
	for _, pattern := range patterns {
		names, err := fs.Glob(tree, pattern)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			data, err := fs.ReadFile(tree, name)
			if err != nil {
				return nil, err
			}
			files = append(files, file{name: name, data: data})
		}
	}
	return files, nil
}
