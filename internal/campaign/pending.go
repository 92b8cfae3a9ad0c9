package campaign

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/lifeplay-revival/reprise/internal/campaign/record"
	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/publish"
	"github.com/lifeplay-revival/reprise/recipe"
)

// Pending is what players don't have yet. The next publish does it, or the next night if there is no repository.
type Pending struct {
	// Changes names all of it. With a repository, that includes the uploads.
	Changes []publish.Change
	// Uploads are the packs that are ready and have no link.
	Uploads  []publish.Pack
	Problems []Problem
	Notes    []Note

	// catalog is the one that is wanted, without the uploads.
	catalog *catalog.Catalog
	// texts are the files that its settings name.
	texts map[string][]byte
}

// Pending compares the catalog that the settings and the packs call for with the one that players have.
func (f *Folder) Pending(ctx context.Context) (Pending, error) {
	p := Pending{catalog: f.merged()}
	if f.IsConvertOnly() || f.lostSettings != nil && !f.opts.Writes {
		return p, nil
	}
	findings, err := publish.AddLinks(ctx, p.catalog, f.candidates(ctx), publish.LinkOptions{
		Files: publish.LinkFiles(f.Dir, f.Settings.Links), BaseURL: f.Settings.BaseURL, SameLinks: f.Settings.SameLinks, Misfits: f.cache,
		Progress: func(done, total int) {
			f.tell(Progress{Doing: "matching Mega links to packs", Done: int64(done), Total: int64(total)})
		},
	})
	if err := cmp.Or(err, f.addShared(ctx, &p)); err != nil {
		return p, err
	}
	p.addFindings(findings)
	f.completeEntries(p.catalog)
	for _, c := range f.Cities {
		if ready, ok := c.readyPack(); ok && ready.Path != "" {
			if e := publish.Find(p.catalog, ready.SHA256); e == nil || len(e.LiveLinks()) == 0 {
				p.Uploads = append(p.Uploads, ready)
			}
		}
	}
	after := p.catalog.Clone()
	if f.Hosted != nil {
		for _, upload := range p.Uploads {
			publish.Add(after, upload).SetLink(catalog.Link{URL: "https://upload.invalid/"}, time.Time{})
		}
	}
	f.applySettings(p.catalog)
	p.Problems = append(p.Problems, f.applySettings(after)...)
	p.Changes = f.changesTo(after)
	return p, nil
}

func (p *Pending) addFindings(findings []publish.Finding) {
	for _, finding := range findings {
		if finding.Refused {
			p.Problems = append(p.Problems, NewProblem(finding.Subject, finding.Err))
		} else {
			p.Notes = append(p.Notes, Note{City: finding.Subject, Text: finding.Err.Error(), Warning: true})
		}
	}
}

// changesTo says how a catalog differs from the one that players have.
func (f *Folder) changesTo(after *catalog.Catalog) []publish.Change {
	if f.Hosted == nil && len(after.Entries) == 0 {
		return nil
	} else if f.Hosted == nil {
		return publish.Changes(f.Catalog, after)
	}
	changes := publish.Changes(f.Hosted, after)
	for _, key := range sharedOf(f.Hosted).Changes(sharedOf(after)) {
		changes = append(changes, publish.Change{Kind: publish.Shares, Subject: key})
	}
	if f.repository != nil && f.repository.IsFromEarlierRelease {
		changes = append(changes, publish.Change{Kind: publish.Shares, Subject: catalog.FileName})
	}
	return changes
}

// applySettings gives the entries their withdrawals and their range of game versions.
func (f *Folder) applySettings(c *catalog.Catalog) (problems []Problem) {
	c.SetWithdraw(f.Settings.Withdraw)
	failures := publish.SetGameMax(c, func(city string) (string, bool) { return f.Settings.OptionsOf(city).GameMax, true })
	for _, city := range slices.Sorted(maps.Keys(failures)) {
		problems = append(problems, NewProblem(city, failures[city]))
	}
	return problems
}

// addShared gives the catalog the game's own cities, its builds and, if there is a repository, the shared settings.
func (f *Folder) addShared(ctx context.Context, p *Pending) error {
	p.catalog.Merge(&catalog.Catalog{Base: pack.BaseCities})
	for _, version := range slices.Sorted(maps.Keys(f.Settings.Builds)) {
		if err := f.addBuild(ctx, p.catalog, version); err != nil {
			p.Notes = append(p.Notes, Note{Text: err.Error(), Warning: true})
		}
	}
	if f.Hosted == nil {
		return nil
	}
	shared, texts, err := f.file.Shared()
	p.catalog.Settings, p.texts = shared.Keys, texts
	return err
}

// addBuild records the fingerprint of a build. A version keeps the one that it has, since its folder may have been updated since.
func (f *Folder) addBuild(ctx context.Context, c *catalog.Catalog, version string) error {
	dir := f.Settings.Builds[version]
	isKnown := slices.ContainsFunc(c.Builds, func(b catalog.Build) bool { return b.Version == version })
	if isKnown && f.opts.Repository != MustReach {
		return nil
	}
	fingerprint, err := catalog.Fingerprint(ctx, dir)
	switch {
	case isKnown && (fingerprint == "" || c.VersionOf(fingerprint) == version):
		return nil
	case isKnown:
		return hint.Wrap(fmt.Errorf("%s no longer holds the build %s that was published", dir, version), "name it under its new version in [builds]")
	case err == nil && fingerprint == "":
		return hint.Wrap(fmt.Errorf("%s holds no packaged game, so players of %s will be asked for their version", dir, version), "correct its folder in [builds]")
	case err == nil:
		c.AddBuilds(catalog.Build{Version: version, Fingerprint: fingerprint})
	}
	return err
}

// completeEntries adds to the entries what this folder knows of their packs: their inputs, their terms, and a failed check.
func (f *Folder) completeEntries(c *catalog.Catalog) {
	entries := c.ByCity()
	for _, city := range f.Cities {
		for _, e := range entries[city.key()] {
			for _, made := range city.Record.Packs {
				if made.SHA256 == e.SHA256 && len(e.Inputs) == 0 {
					e.Inputs = made.Inputs
				}
			}
			for _, file := range slices.Concat(city.Files.Own, city.Files.Earlier) {
				if file.SHA256 == e.SHA256 {
					completeEntry(c, e, file)
				}
			}
		}
	}
}

func completeEntry(c *catalog.Catalog, e *catalog.Entry, file PackFile) {
	// A pack for another Unreal is sound for the game that it was published for.
	if fault, ok := errors.AsType[*pack.Fault](file.Err); ok && fault.Kind != pack.OtherUnreal {
		e.Fault = causeOf(fault.Err)
	}
	if file.Err == nil && e.Terms == "" {
		e.Terms = c.AddTerms(file.Licence)
	}
}

// readyPack returns the city's pack if it is the one that is wanted. Such a pack always has its
// ODbL data if its map is a legacy one, because it has passed pack.Check at version 1.0.2 or later.
func (c *City) readyPack() (publish.Pack, bool) {
	m := c.Plan.Current
	if c.Plan.State != Packed && c.Plan.State != StatePublished {
		return publish.Pack{}, false
	}
	p := publish.Pack{City: c.Name, Name: m.Name, Paragraph: m.Paragraph, Inputs: m.Inputs}
	p.SHA256, p.Bytes = m.SHA256, m.Bytes
	if m.File != nil {
		p.Checked, p.Path = m.File.Checked, m.File.Path
	}
	if !m.IsLocal && recipe.HasParagraph(p.Credits, c.Wanted.InheritedText) {
		p.Paragraph = c.Wanted.InheritedText
	}
	return p, true
}

// candidates returns the packs that a link may be for: each city's ready pack, and its newest earlier pack,
// which the maintainers may be hosting already.
func (f *Folder) candidates(ctx context.Context) []publish.Candidate {
	var all []publish.Candidate
	for _, c := range f.Cities {
		ready, isReady := c.readyPack()
		if isReady {
			all = append(all, publish.Candidate{City: c.Name, Name: ready.Name, Path: ready.Path, Newest: true, Check: func() (publish.Pack, error) { return ready, nil }})
		}
		earlier := f.inputs.earlier[c.key()]
		if len(earlier) == 0 || earlier[0].Path == ready.Path {
			continue
		}
		file := earlier[0]
		hasOwn := isReady || len(c.Files.Own)+len(c.Record.Packs) > 0 || c.Plan.Current != nil
		all = append(all, publish.Candidate{City: c.Name, Name: file.Name, Path: file.Path, Newest: !hasOwn, Check: sync.OnceValues(func() (publish.Pack, error) {
			checked, err := f.cache.check(ctx, file.Path, c.checkOptions(file.Name))
			return publish.Pack{Checked: checked, City: c.Name, Path: file.Path, Name: file.Name}, err
		})})
	}
	return all
}

// data returns the files that go with a catalog, with the licence texts and the gallery brought up to date.
// The error of a missing licence text is returned apart, since only publish and bundle can't do without one.
func (f *Folder) data(ctx context.Context, c *catalog.Catalog) (d *publish.Data, missingText, err error) {
	d = &publish.Data{Catalog: c, Dir: f.Dir, Repository: f.repository}
	texts, err := f.licenceTexts(c)
	if err != nil {
		return nil, nil, err
	}
	maps := map[string]publish.Map{}
	for _, city := range f.where(func(c *City) bool { return c.Files.ConversionIntact }) {
		made := city.Record.Convert
		maps[city.key()] = publish.Map{Dir: city.Dir, Conversion: made.Conversion, Location: city.Record.LocationOf(made.Inputs[record.Source])}
	}
	return d, d.AddLicences(texts), d.UpdateGallery(ctx, maps, f.writes)
}

func (f *Folder) licenceTexts(c *catalog.Catalog) (map[string][]byte, error) {
	if f.Settings.Licences == "" {
		return nil, nil
	}
	return publish.ReadLicences(f.Settings.Licences, c)
}

// saveCatalog makes c the folder's catalog, and writes it with the index and the files that go with it.
func (f *Folder) saveCatalog(c *catalog.Catalog, files map[string][]byte) error {
	f.Catalog = c
	if !f.writes {
		return nil
	}
	if err := writeFiles(f.Dir, files); err != nil || len(c.Entries) == 0 {
		return err
	}
	return writeLists(c, filepath.Join(f.Dir, catalog.FileName), filepath.Join(f.Dir, catalog.IndexName))
}

func writeFiles(dir string, files map[string][]byte) error {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if err := writeChanged(filepath.Join(dir, name), files[name]); err != nil {
			return err
		}
	}
	return nil
}

// writeLists writes the catalog before the index, which is derived from it.
func writeLists(c *catalog.Catalog, catalogPath, indexPath string) error {
	files, err := publish.Lists(c)
	if err == nil {
		err = writeChanged(catalogPath, files[catalog.FileName])
	}
	if err == nil {
		err = writeChanged(indexPath, files[catalog.IndexName])
	}
	return err
}
