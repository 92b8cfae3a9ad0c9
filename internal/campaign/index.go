package campaign

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/migrate"
	"github.com/lifeplay-revival/reprise/internal/parallel"
	"github.com/lifeplay-revival/reprise/internal/publish"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/settings"
)

// An Index is what WriteIndex or UpdateIndex did.
type Index struct {
	Pending
	Path string
	// Offered holds the zip of each city that the index has, by city.
	Offered    map[string]string
	UploadList string // the path of the list of Uploads, or ""
}

// WriteIndex writes LPCityMaps.json at path, and its catalog beside it, for the folders of packs that the flags give.
// If path is the index of a campaign's folder, that folder's settings and plans decide, as they do in a night.
func WriteIndex(ctx context.Context, path string, opts Options) (Index, error) {
	opts.Dir, opts.Writes = filepath.Dir(path), true
	if !isCampaignIndex(path, opts) {
		return writeLoneIndex(ctx, path, opts)
	}
	// The folder's own packs are always in its catalog, and are no earlier packs.
	earlier := slices.DeleteFunc(slices.Clone(opts.Flags[settings.Packs]), func(dir string) bool {
		return safefile.Same(dir, filepath.Join(opts.Dir, "packs"))
	})
	opts.Flags = maps.Clone(opts.Flags)
	delete(opts.Flags, settings.Packs)
	if len(earlier) > 0 {
		opts.Flags[settings.Packs] = earlier
	}
	f, err := Open(ctx, opts)
	if err != nil {
		return Index{}, err
	}
	index, err := f.updateIndex(ctx)
	return index, cmp.Or(err, f.Close())
}

// UpdateIndex does the last step of a night alone: it gives the folder's catalog the new links and withdrawals.
func (f *Folder) UpdateIndex(ctx context.Context) (Index, error) {
	if to := f.Settings.To; to != "" {
		return Index{}, cli.WrongCall(hint.New("players read the catalog of the repository "+to, "run "+f.command("publish")+", with links set in the settings"))
	}
	return f.updateIndex(ctx)
}

func (f *Folder) updateIndex(ctx context.Context) (Index, error) {
	var result Night
	err := f.updateCatalog(ctx, &result)
	result.Pending.Changes = append(result.Pending.Changes, result.Changes...)
	return Index{
		Pending: result.Pending, Path: filepath.Join(f.Dir, catalog.IndexName),
		Offered: offeredZips(f.Catalog), UploadList: publish.FindUploadList(f.Dir, result.Pending.Uploads),
	}, err
}

func isIndexName(path string) bool { return strings.EqualFold(filepath.Base(path), catalog.IndexName) }

// isCampaignIndex reports whether path is the index of a folder that produce writes to.
func isCampaignIndex(path string, opts Options) bool {
	if !isIndexName(path) || !safefile.Exists(filepath.Join(opts.Dir, "packs")) {
		return false
	}
	// Settings that can't be read count as the folder's, so that Open says what is wrong with them.
	_, hasSettings, _ := searchSettings(opts)
	return hasSettings || migrate.WorkFolder(opts.Dir) != ""
}

func offeredZips(c *catalog.Catalog) map[string]string {
	zips := map[string]string{}
	for _, e := range c.IndexEntries() {
		zips[e.City] = e.Zip
	}
	return zips
}

// writeLoneIndex writes an index that belongs to no campaign. Without settings, its catalog keeps the withdrawals and the ranges.
func writeLoneIndex(ctx context.Context, path string, opts Options) (Index, error) {
	s, err := opts.Flags.Decode()
	if err != nil {
		return Index{}, err
	}
	// This folder has only the flags for its settings, and a cache that is never saved.
	f := &Folder{Dir: opts.Dir, Settings: s, opts: opts, cache: openCache(opts.Dir)}
	if !s.DryRun {
		unlock, err := safefile.Claim(f.Dir)
		if err != nil {
			return Index{}, err
		}
		defer unlock()
	}
	catalogPath := filepath.Join(f.Dir, catalog.FileName)
	if !isIndexName(path) {
		catalogPath = strings.TrimSuffix(path, filepath.Ext(path)) + "." + catalog.FileName
	}
	f.Catalog, err = readCatalogAndIndex(catalogPath, path)
	if err != nil {
		return Index{}, err
	}
	pending, err := f.lonePending(ctx)
	if err != nil {
		return Index{}, err
	}
	data := &publish.Data{Catalog: pending.catalog, Dir: f.Dir}
	if s.Licences != "" {
		texts, err := f.licenceTexts(data.Catalog)
		if err := cmp.Or(err, data.AddLicences(texts)); err != nil {
			return Index{}, err
		}
	}
	pending.Changes = f.changesTo(pending.catalog, nil)
	result := Index{Pending: pending, Path: path, Offered: offeredZips(pending.catalog)}
	if s.DryRun {
		return result, nil
	}
	result.UploadList, err = publish.WriteUploadList(f.Dir, result.Uploads)
	return result, cmp.Or(err, writeFiles(f.Dir, data.New), writeCatalogAndIndex(pending.catalog, catalogPath, path))
}

// lonePending is Pending for some folders of packs, in which each city's newest pack is the one that is wanted.
func (f *Folder) lonePending(ctx context.Context) (Pending, error) {
	p := Pending{catalog: f.Catalog.Clone()}
	candidates, err := f.checkNewestPacks(ctx, &p)
	if err != nil {
		return p, err
	}
	// The flag adds to the catalog's withdrawals, and empties them if it has no value.
	if f.opts.Flags.Has(settings.Withdraw) && len(f.Settings.Withdraw) == 0 {
		p.catalog.Withdraw = nil
	}
	withdraw := slices.Concat(p.catalog.Withdraw, f.Settings.Withdraw)
	withdrawn := catalog.NewWithdrawals(withdraw)
	candidates = slices.DeleteFunc(candidates, func(c publish.Candidate) bool { return withdrawn.HasVersion(c.City, c.Name.Version) })
	sound := p.keepSound(candidates)
	if err := f.addLinks(ctx, &p, sound); err != nil {
		return p, err
	}
	var packs []publish.Pack
	for _, candidate := range sound {
		checked, _ := candidate.Check()
		packs = append(packs, checked)
	}
	p.addUploads(packs)
	p.catalog.SetWithdraw(withdraw)
	if f.opts.Flags.Has(settings.GameMax) {
		p.addFindings(publish.SetGameMax(p.catalog, func(string) publish.Games { return publish.Games{Max: f.Settings.Options.GameMax} }))
	}
	return p, nil
}

// checkNewestPacks reads each city's newest pack, several at a time.
func (f *Folder) checkNewestPacks(ctx context.Context, p *Pending) ([]publish.Candidate, error) {
	byCity, err := scanPacks(f.Settings.Packs, func(text string) { p.Notes = append(p.Notes, Note{Text: text}) })
	spec, specErr := f.Settings.Spec("")
	if err := cmp.Or(err, specErr); err != nil {
		return nil, err
	}
	if len(byCity) == 0 {
		return nil, hint.Wrap(fmt.Errorf("there is no pack in %s", strings.Join(f.Settings.Packs, " or ")), "give --packs a folder of lpm_city_ zips")
	}
	return parallel.Map(ctx, slices.Sorted(maps.Keys(byCity)), parallel.Options[string, publish.Candidate]{}, func(ctx context.Context, key string) (publish.Candidate, error) {
		file := byCity[key][0]
		candidate := f.candidateOf(ctx, &City{Name: nameFromPack(ctx, file), Wanted: Wanted{Spec: spec}}, file)
		candidate.Newest = true
		_, _ = candidate.Check() // It keeps its result.
		return candidate, nil
	})
}

// keepSound returns the packs that have passed their check. It reports the others, and marks their entries.
func (p *Pending) keepSound(candidates []publish.Candidate) (sound []publish.Candidate) {
	entries := publish.EntriesOf(p.catalog)
	for _, candidate := range candidates {
		checked, err := candidate.Check()
		e := entries.Find(checked.SHA256)
		if e != nil {
			completeEntry(p.catalog, e, checked.Checked, err)
		}
		if err == nil {
			sound = append(sound, candidate)
		} else if e == nil || !isForOtherUnreal(err) {
			p.Problems = append(p.Problems, NewProblem(candidate.City, err))
		}
		for _, warning := range checked.Warnings {
			p.Notes = append(p.Notes, Note{City: candidate.City, Text: warning, Warning: true})
		}
	}
	return sound
}
