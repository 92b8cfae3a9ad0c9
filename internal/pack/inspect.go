package pack

import (
	"archive/zip"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// An Inspection lists the containers of a pack, sound or not.
type Inspection struct {
	Containers []ContainerReport
	Warnings   []string
	Fault      error // the *Fault for which Check would refuse these cooked files, or nil
}

// A ContainerReport says what one container holds.
type ContainerReport struct {
	File     string   `json:"file"`
	Engine   string   `json:"engine"` // such as "5.7 to 5.8"; empty if unknown
	Packages []string `json:"packages"`
	// Problems are its failures and then its warnings, with those about the pack's map.
	Problems []string `json:"problems"`
	// CheckedShare is the part of the .ucas whose hashes were checked, from 0 to 1.
	CheckedShare float64 `json:"checked_share"`
}

func isTOC(name string) bool { return strings.EqualFold(filepath.Ext(name), ".utoc") }

// CanInspect reports whether path is a .utoc or a pack. A renamed pack is told from a city's zip by its .utoc.
func CanInspect(path string) bool {
	if _, err := ParseName(filepath.Base(path)); err == nil || isTOC(path) {
		return true
	}
	z, err := zip.OpenReader(path)
	if err != nil {
		return false
	}
	defer z.Close()
	return slices.ContainsFunc(z.File, func(f *zip.File) bool { return isTOC(f.Name) && strings.HasPrefix(f.Name, GameFolder) })
}

// Inspect reads the cooked files of a pack, or one .utoc with the files beside it, for that version of Unreal.
// Only a pack must have a map and a .pak.
func Inspect(ctx context.Context, path, unreal string) (Inspection, error) {
	var id string
	var files []File
	if isTOC(path) {
		var err error
		files, err = filesBeside(path)
		if err != nil {
			return Inspection{}, err
		}
	} else {
		p, err := Open(path, "")
		if err != nil {
			return Inspection{}, err
		}
		defer p.Close()
		id, files = p.ID, p.engineFiles()
	}
	cooked, err := readCookedFiles(ctx, id, files)
	if err != nil {
		return Inspection{}, withPath(path, err)
	}
	return cooked.inspection(CheckOptions{Unreal: unreal}), nil
}

func (cooked *cookedFiles) inspection(opts CheckOptions) Inspection {
	all := cooked.judge(opts)
	inspection := Inspection{Containers: []ContainerReport{}, Warnings: all.warnings, Fault: all.err()}
	ofMap := cooked.findMap(opts.City)
	for _, c := range cooked.containers {
		found := cooked.judgeContainer(c, opts)
		found.add(ofMap)
		report := ContainerReport{File: c.file.name(), Engine: c.format.Unreal(), Packages: packageNames(c.packages)}
		report.Problems = append([]string{}, slices.Concat(found.failures(), found.warnings)...)
		if c.scan != nil && c.scan.Total > 0 {
			report.CheckedShare = float64(c.scan.Checked) / float64(c.scan.Total)
		}
		inspection.Containers = append(inspection.Containers, report)
	}
	return inspection
}

// filesBeside returns a .utoc with its own .pak and the parts of its .ucas.
func filesBeside(tocPath string) ([]File, error) {
	dir, toc := filepath.Dir(tocPath), filepath.Base(tocPath)
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	names := []string{toc}
	for _, entry := range entries {
		rest, sameStem := strings.CutPrefix(strings.ToLower(entry.Name()), strings.ToLower(stem(toc)))
		isPart := strings.HasPrefix(rest, "_s") && filepath.Ext(rest) == ".ucas"
		if sameStem && (rest == ".pak" || rest == ".ucas" || isPart) {
			names = append(names, entry.Name())
		}
	}
	var files []File
	for _, name := range names {
		f, err := fileOnDisk(filepath.Join(dir, name), name)
		if err != nil {
			return nil, err
		}
		files = append(files, f)
	}
	return files, nil
}
