package publish

import (
	"archive/zip"
	"bytes"
	"context"
	_ "embed" // for the README
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/catalog/gallery"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/web"
	"github.com/lifeplay-revival/reprise/odbl"
)

const (
	programName    = "citymaps.exe"
	maxProgramSize = 256 << 20
	liveListText   = "Each time it starts, citymaps asks {{host}} for the latest list of cities,\n" +
		"so new cities and updates appear by themselves. You can turn that off in Set-up.\n\n"
)

//go:embed bundle-README.txt
var bundleReadme string

// programNotices are the program's own licences, which its release has beside it.
var programNotices = []string{"citymaps-THIRD-PARTY-LICENSES.txt", "LICENSE"}

// BundleOptions configure WriteBundle.
type BundleOptions struct {
	Output  string
	Program string // by default citymaps.exe, beside the running program
	DryRun  bool
}

// A Bundle describes the zip that players unzip.
type Bundle struct {
	Cities, Files int
	Size          int64
	SHA256        string
	Notes         []string
}

// WriteBundle zips citymaps.exe with a catalog and all that it names, in place of an earlier bundle.
// The same files give the same bytes.
func WriteBundle(ctx context.Context, data *Data, opts BundleOptions) (Bundle, error) {
	var b Bundle
	for _, e := range data.Catalog.IndexEntries() {
		if err := e.Check(); err != nil {
			b.Notes = append(b.Notes, fmt.Sprintf("players will see %s as unavailable: %v", e.City, err))
		} else {
			b.Cities++
		}
	}
	if b.Cities == 0 {
		return b, hint.Wrap(errors.New("there is no city that players could get"), "run publish first, or give the packs their links")
	}
	files, err := bundleFiles(ctx, data)
	if err != nil {
		return b, err
	}
	if err := errors.Join(b.addProgram(files, opts.Program), checkBundleOutput(opts.Output)); err != nil {
		return b, err
	}
	digest := safefile.NewDigest()
	if opts.DryRun {
		err = writeZip(digest, files)
	} else {
		err = safefile.Explain(saveZip(opts.Output, files, digest))
	}
	b.Files, b.Size, b.SHA256 = len(files), digest.Size, digest.Sum()
	return b, err
}

// withoutTimes returns a catalog whose links are in their final order and have no time. A link that no
// night has saved yet has the time of this run, which would change the bundle's bytes.
func withoutTimes(c *catalog.Catalog) *catalog.Catalog {
	c = c.Clone()
	for i, e := range c.Entries {
		links := e.LiveLinks()
		links = append(links, slices.DeleteFunc(e.Links, func(l catalog.Link) bool { return l.Dead == "" })...)
		for j := range links {
			links[j].Since = time.Time{}
		}
		c.Entries[i].Links = links
	}
	return c
}

func bundleFiles(ctx context.Context, data *Data) (map[string][]byte, error) {
	c := withoutTimes(data.Catalog)
	files, err := Lists(c)
	if err != nil {
		return nil, err
	}
	for name := range c.Files {
		if !isDataPath(name) {
			continue
		}
		files[name], err = data.Read(ctx, name)
		if err != nil {
			return nil, err
		}
	}
	live, credit := "", odbl.Attribution+": "+odbl.LicenceURI
	if c.Address != "" {
		live = strings.Replace(liveListText, "{{host}}", web.Host(c.Address), 1)
		files[catalog.HostedName], err = catalog.EncodeBundleAddress(c.Address)
	}
	if cities, _ := gallery.Parse(files[gallery.FactsFile]); cities.HasPlaces() {
		credit += "\n" + gallery.PlacesCredit + ": " + gallery.PlacesLicenceURI
	}
	readme := strings.NewReplacer("{{credit}}", credit, "{{live}}", live, "\r\n", "\n").Replace(bundleReadme)
	files["README.txt"] = []byte(strings.ReplaceAll(readme, "\n", "\r\n"))
	return files, err
}

func (b *Bundle) addProgram(files map[string][]byte, program string) error {
	if program == "" {
		self, err := os.Executable()
		if err != nil {
			return err
		}
		program = filepath.Join(filepath.Dir(self), programName)
	}
	if !safefile.IsFile(program) {
		return hint.Wrapf(fmt.Errorf("there is no %s", program), "put the release's %s beside reprise, or name it with --program", programName)
	}
	content, err := safefile.ReadSmall(program, maxProgramSize)
	if err != nil {
		return err
	}
	files[programName] = content
	if !bytes.HasPrefix(content, []byte("MZ")) {
		b.Notes = append(b.Notes, program+" is not a Windows program, so players won't be able to start it")
	}
	for i, name := range programNotices {
		if notice, err := safefile.ReadSmall(filepath.Join(filepath.Dir(program), name), maxFileSize); err == nil {
			files[name] = notice
		} else if i == 0 {
			b.Notes = append(b.Notes, fmt.Sprintf("the bundle has no %s, since there is none beside %s", name, program))
		}
	}
	return nil
}

// checkBundleOutput refuses to replace anything but a bundle.
func checkBundleOutput(path string) error {
	if !safefile.Exists(path) {
		return nil
	}
	if z, err := zip.OpenReader(path); err == nil {
		defer z.Close()
		has := func(name string) bool {
			return slices.ContainsFunc(z.File, func(f *zip.File) bool { return f.Name == name })
		}
		if has(catalog.IndexName) && has(programName) {
			return nil
		}
	}
	return hint.Wrap(fmt.Errorf("%s exists and is not a bundle, so it is left as it is", path), "give -o another name, such as CityMaps.zip")
}

func saveZip(path string, files map[string][]byte, digest io.Writer) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	draft, err := safefile.NewDraft(path)
	if err != nil {
		return err
	}
	defer draft.Discard()
	if err := writeZip(io.MultiWriter(draft, digest), files); err != nil {
		return err
	}
	return draft.Replace()
}

// writeZip puts the files at the root, since Explorer makes a folder of a zip's name itself.
func writeZip(out io.Writer, files map[string][]byte) error {
	z := zip.NewWriter(out)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Date(1980, time.February, 1, 0, 0, 0, 0, time.UTC)}
		header.SetMode(0o644)
		if name == programName {
			header.SetMode(0o755)
		}
		w, err := z.CreateHeader(header)
		if err == nil {
			_, err = w.Write(files[name])
		}
		if err != nil {
			return err
		}
	}
	return z.Close()
}
