// Package containers inspects the cooked files of a pack, or of a loose .utoc.
package containers

import (
	"archive/zip"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/pack/cooked"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

func isTOC(name string) bool { return strings.EqualFold(filepath.Ext(name), ".utoc") }

// IsInput reports whether path is a .utoc or a pack. A renamed pack is told from a city's zip by its .utoc.
func IsInput(path string) bool {
	if _, err := pack.ParseName(filepath.Base(path)); err == nil || isTOC(path) {
		return true
	}
	z, err := zip.OpenReader(path)
	if err != nil {
		return false
	}
	defer z.Close()
	return slices.ContainsFunc(z.File, func(f *zip.File) bool { return isTOC(f.Name) && strings.HasPrefix(f.Name, pack.GameFolder) })
}

// Inspect gives the verdict on an input, for that version of Unreal. Only in a pack is a map looked for.
func Inspect(ctx context.Context, path, engineVersion string) (cooked.Verdict, error) {
	var files []cooked.File
	want := cooked.Want{Engine: engineVersion}
	if isTOC(path) {
		var err error
		if files, err = cooked.Beside(path); err != nil {
			return cooked.Verdict{}, safefile.ExplainRead(err)
		}
	} else {
		archive, err := pack.Open(path, "")
		if err != nil {
			return cooked.Verdict{}, err
		}
		defer archive.Close()
		files, want.Pack = cooked.InArchive(archive), archive.ID
	}
	facts, err := cooked.Read(ctx, want.Pack, files)
	if err != nil {
		return cooked.Verdict{}, fmt.Errorf("reading its cooked files: %w", safefile.ExplainRead(err))
	}
	return facts.Judge(want), nil
}
