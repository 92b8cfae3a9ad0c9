package campaign

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/lifeplay-revival/reprise/internal/campaign/record"
	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/publish"
)

// Pending is what players don't have yet. The next publish does it, or the next night if there is no repository.
type Pending struct {
	// Changes names all of it. With a repository, that includes the uploads.
	Changes []publish.Change
	// Uploads are the packs that are ready and have no link.
	Uploads  []publish.Pack
	Problems []Problem
	Notes    []Note

	// catalog is the one that is wanted, without the uploads, and afterUploads is the same once they are in the repository.
	catalog, afterUploads *catalog.Catalog
	// texts are the files that the shared settings name.
	texts map[string][]byte
	// licenceErr says that afterUploads names a licence whose text is missing.
	licenceErr error
}

// Pending compares the catalog that the settings and the packs call for with the one that players have.
func (f *Folder) Pending(ctx context.Context) (Pending, error) {
	p := Pending{catalog: f.merged()}
	if f.IsConvertOnly() || f.lostSettings != nil && !f.opts.Writes {
		return p, nil
	}
	if err := f.addLinks(ctx, &p, f.candidates(ctx)); err != nil {
		return p, err
	}
	f.dropReplacements(p.catalog)
	f.completeEntries(ctx, p.catalog)
	p.addUploads(f.readyPacks())
	f.addBuilds(ctx, &p)
	if f.Hosted != nil && !f.hasConflict {
		shared, texts, err := f.file.Shared()
		if err != nil {
			return p, err
		}
		p.catalog.Settings, p.texts = shared.Keys, texts
	}
	f.applySettings(p.catalog)
	f.addAfterUploads(&p)
	p.Changes = f.changesTo(p.afterUploads, p.Uploads)
	return p, nil
}

// addLinks gives the catalog the game's own cities, and the links that the settings name.
func (f *Folder) addLinks(ctx context.Context, p *Pending, candidates []publish.Candidate) error {
	p.catalog.Merge(&catalog.Catalog{Base: pack.BaseCities})
	findings, err := publish.AddLinks(ctx, p.catalog, candidates, publish.LinkOptions{
		Files: publish.LinkFiles(f.Dir, f.Settings.Links), BaseURL: f.Settings.BaseURL, SameLinks: f.Settings.SameLinks, Misfits: f.cache,
		Progress: func(done, total int) {
			f.tell(Progress{Doing: "matching Mega links to packs", Done: int64(done), Total: int64(total)})
		},
	})
	p.addFindings(findings)
	p.addFindings(publish.CheckWords(p.catalog))
	return err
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

// addUploads lists the packs that have no link. An earlier pack of a legacy map is sound without
// its ODbL data, but must never be uploaded.
func (p *Pending) addUploads(sound []publish.Pack) {
	entries := publish.EntriesOf(p.catalog)
	for _, ready := range sound {
		lacksData := ready.Legacy && !ready.HasData
		if !lacksData && ready.Path != "" && !entries.HasLiveLink(ready.SHA256) {
			p.Uploads = append(p.Uploads, ready)
		}
	}
}

// addAfterUploads works out the catalog that publish would commit, and reports what would be wrong with it.
func (f *Folder) addAfterUploads(p *Pending) {
	p.afterUploads = p.catalog.Clone()
	if f.Hosted != nil {
		entries := publish.EntriesOf(p.afterUploads)
		for _, upload := range p.Uploads {
			// Only an upload gives the real address.
			entries.Add(upload).SetLink(catalog.Link{URL: "https://upload.invalid/"}, time.Time{})
		}
	}
	p.addFindings(f.applySettings(p.afterUploads))
	texts, err := f.licenceTexts(p.afterUploads)
	p.licenceErr = cmp.Or(err, (&publish.Data{Catalog: p.afterUploads, Dir: f.Dir}).AddLicences(texts))
}

// applySettings gives the entries their withdrawals and their range of game versions.
func (f *Folder) applySettings(c *catalog.Catalog) []publish.Finding {
	c.SetWithdraw(f.Settings.Withdraw)
	return publish.SetGameMax(c, func(city string) publish.Games {
		options := f.Settings.OptionsOf(city)
		return publish.Games{Max: options.GameMax, CookedFor: options.ForGame}
	})
}

// changesTo says how a catalog, which has those uploads, differs from the one that players have.
func (f *Folder) changesTo(after *catalog.Catalog, uploads []publish.Pack) []publish.Change {
	if f.Hosted == nil && len(after.Entries) == 0 {
		return nil
	}
	if f.Hosted == nil {
		return publish.Changes(f.Catalog, after)
	}
	// A pack that is uploaded again comes back, even if the repository has not heard that its links were dead.
	before := f.Hosted.Clone()
	entries := publish.EntriesOf(before)
	for _, upload := range uploads {
		if e := entries.Find(upload.SHA256); e != nil {
			e.Links = nil
		}
	}
	var shared []string
	for _, key := range sharedOf(before).Changes(sharedOf(after)) {
		shared = append(shared, "the key "+key)
	}
	if f.repository != nil && f.repository.IsFromEarlierRelease {
		shared = append(shared, catalog.FileName)
	}
	if f.isAddressNew() {
		shared = append(shared, "the players' new address")
	}
	changes := publish.Changes(before, after)
	for _, subject := range shared {
		changes = append(changes, publish.Change{Kind: publish.Shares, Subject: subject})
	}
	return changes
}

// addBuilds gives the catalog the fingerprint of each build that the settings name.
func (f *Folder) addBuilds(ctx context.Context, p *Pending) {
	for _, version := range slices.SortedFunc(maps.Keys(f.Settings.Builds), pack.CompareVersions) {
		if err := f.addBuild(ctx, p.catalog, version); err != nil {
			p.Notes = append(p.Notes, Note{Text: err.Error(), Warning: true})
		}
	}
}

// addBuild never overwrites a known fingerprint, because the game in that folder may have been updated.
func (f *Folder) addBuild(ctx context.Context, c *catalog.Catalog, version string) error {
	dir := f.Settings.Builds[version]
	isKnown := slices.ContainsFunc(c.Builds, func(b catalog.Build) bool { return b.Version == version })
	if isKnown && f.opts.Repository != MustReach {
		return nil // A game is large, so only publish reads it again.
	}
	fingerprint, err := catalog.Fingerprint(ctx, dir)
	switch namedAs := c.VersionOf(fingerprint); {
	case isKnown && (fingerprint == "" || namedAs == version):
		return nil
	case isKnown:
		return hint.Wrap(fmt.Errorf("%s no longer holds the build %s that was published", dir, version), "name it under its new version in [builds]")
	case err != nil:
		return err
	case fingerprint == "":
		return hint.Wrap(fmt.Errorf("%s holds no packaged game, so players of %s will be asked for their version", dir, version), "correct its folder in [builds]")
	case f.Settings.Builds[namedAs] != "":
		return hint.Wrap(fmt.Errorf("%s holds the build %s, so it is not used for %s", dir, namedAs, version), "correct its folder or its version in [builds]")
	}
	c.AddBuilds(catalog.Build{Version: version, Fingerprint: fingerprint})
	return nil
}

// completeEntries adds to the entries what this folder knows of their packs: their inputs, their terms, and a failed check.
func (f *Folder) completeEntries(ctx context.Context, c *catalog.Catalog) {
	entries := publish.EntriesOf(c)
	for _, city := range f.Cities {
		for _, made := range city.Record.Packs {
			if e := entries.Find(made.SHA256); e != nil && len(e.Inputs) == 0 {
				e.Inputs = made.Inputs
			}
		}
		for _, file := range slices.Concat(city.Files.Own, city.Files.Earlier) {
			if e := entries.Find(file.SHA256); e != nil {
				// A plan reads only the texts of an earlier pack, but this one is offered to players.
				checked := f.checkPack(ctx, city, file)
				completeEntry(c, e, checked.Checked, checked.Err)
			}
		}
	}
}

// completeEntry records what pack.Check has found of an entry's pack.
func completeEntry(c *catalog.Catalog, e *catalog.Entry, checked pack.Checked, checkErr error) {
	if fault, ok := errors.AsType[*pack.Fault](checkErr); ok && !isForOtherUnreal(checkErr) {
		e.Fault = causeOf(fault.Err)
	}
	if checkErr == nil && e.Terms == "" {
		e.Terms = publish.AddTerms(c, checked.Licence)
	}
}

// isForOtherUnreal is true for the fault of a pack that may be sound for the game that it was published for.
func isForOtherUnreal(err error) bool {
	fault, ok := errors.AsType[*pack.Fault](err)
	return ok && fault.Kind == pack.OtherUnreal
}

// data returns the files that go with a catalog, with the licence texts and the gallery brought up to date.
// The error of a missing licence text is returned apart, since only publish and bundle can't do without one.
func (f *Folder) data(ctx context.Context, c *catalog.Catalog) (d *publish.Data, missingText, err error) {
	d = &publish.Data{Catalog: c, Dir: f.Dir, Repository: f.repository}
	texts, err := f.licenceTexts(c)
	if err != nil {
		return nil, nil, err
	}
	converted := map[string]publish.Map{}
	for _, city := range f.where(func(c *City) bool { return c.Files.ConversionIntact }) {
		made := city.Record.Convert
		converted[city.key()] = publish.Map{Dir: city.Dir, Conversion: made.Conversion, Location: city.Record.LocationOf(made.Inputs[record.Source])}
	}
	missingText = d.AddLicences(texts)
	return d, missingText, d.UpdateGallery(ctx, converted, f.writes)
}

func (f *Folder) licenceTexts(c *catalog.Catalog) (map[string][]byte, error) {
	if f.Settings.Licences == "" {
		return nil, nil
	}
	return publish.ReadLicences(f.Settings.Licences, c)
}
