package campaign

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/parallel"
	"github.com/lifeplay-revival/reprise/internal/publish"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/settings"
	"github.com/lifeplay-revival/reprise/recipe"
)

// An Index is what WriteIndex did.
type Index struct {
	Pending
	// Offered holds the zip of each city that the index has, by city.
	Offered    map[string]string
	UploadList string // the path of the list of Uploads, or ""
}

// WriteIndex writes LPCityMaps.json at path, and its catalog beside it, for the folders of packs that the flags give.
// If path is the index of a campaign's folder, that folder's settings and plans decide, as they do in a night.
func WriteIndex(ctx context.Context, path string, opts Options) (Index, error) {
	opts.Dir, opts.Writes = filepath.Dir(path), true
	_, isOwn, _ := searchSettings(opts)
	if !strings.EqualFold(filepath.Base(path), catalog.IndexName) || !safefile.Exists(filepath.Join(opts.Dir, "packs")) ||
		!isOwn && !safefile.Exists(filepath.Join(opts.Dir, "night.json")) {
		return writeLoneIndex(ctx, path, opts)
	}
	// The folder's own packs are always in its catalog, and are no earlier packs.
	opts.Flags = maps.Clone(opts.Flags)
	opts.Flags[settings.Packs] = slices.DeleteFunc(slices.Clone(opts.Flags[settings.Packs]), func(dir string) bool {
		return safefile.Same(dir, filepath.Join(opts.Dir, "packs"))
	})
	if len(opts.Flags[settings.Packs]) == 0 {
		delete(opts.Flags, settings.Packs)
	}
	f, err := Open(ctx, opts)
	if err != nil {
		return Index{}, err
	}
	var result Night
	err = (&night{Folder: f}).updateCatalog(ctx, &result)
	result.Pending.Changes = append(result.Pending.Changes, result.Changes...)
	return Index{result.Pending, offeredZips(f.Catalog), publish.FindUploadList(f.Dir, result.Pending.Uploads)}, cmp.Or(err, f.Close())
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
	if !s.DryRun {
		unlock, err := safefile.Claim(opts.Dir)
		if err != nil {
			return Index{}, err
		}
		defer unlock()
	}
	catalogPath := filepath.Join(opts.Dir, catalog.FileName)
	if !strings.EqualFold(filepath.Base(path), catalog.IndexName) {
		catalogPath = strings.TrimSuffix(path, filepath.Ext(path)) + "." + catalog.FileName
	}
	before, err := readLists(catalogPath, path)
	if err != nil {
		return Index{}, err
	}
	result := Index{Pending: Pending{catalog: before.Clone()}}
	if err := result.addPacks(ctx, s, opts); err != nil {
		return result, err
	}
	c := result.catalog
	data := &publish.Data{Catalog: c, Dir: opts.Dir}
	if s.Licences != "" {
		texts, err := publish.ReadLicences(s.Licences, c)
		if err := cmp.Or(err, data.AddLicences(texts)); err != nil {
			return result, err
		}
	}
	result.Changes, result.Offered = publish.Changes(before, c), offeredZips(c)
	if s.DryRun {
		return result, nil
	}
	result.UploadList, err = publish.WriteUploadList(opts.Dir, result.Uploads)
	return result, cmp.Or(err, writeFiles(opts.Dir, data.New), writeLists(c, catalogPath, path))
}

// addPacks checks the newest pack of each city, and gives it an entry if it has a link.
func (x *Index) addPacks(ctx context.Context, s *settings.Settings, opts Options) error {
	byCity, err := scanPacks(s.Packs, func(text string) { x.Notes = append(x.Notes, Note{Text: text}) })
	spec, specErr := s.Spec("")
	if err := cmp.Or(err, specErr); err != nil {
		return err
	}
	if len(byCity) == 0 {
		return hint.Wrap(fmt.Errorf("there is no pack in %s", strings.Join(s.Packs, " or ")), "give --packs a folder of lpm_city_ zips")
	}
	candidates, err := parallel.Map(ctx, slices.Sorted(maps.Keys(byCity)), parallel.Options[string, publish.Candidate]{}, func(ctx context.Context, key string) (publish.Candidate, error) {
		file := byCity[key][0]
		city := nameFromPack(ctx, file)
		check := sync.OnceValues(func() (publish.Pack, error) {
			checked, err := pack.Check(ctx, file.Path, pack.CheckOptions{Name: file.Name, Unreal: spec.EngineVersion})
			p := publish.Pack{Checked: checked, City: city, Path: file.Path, Name: file.Name}
			if recipe.HasParagraph(checked.Credits, spec.InheritedText) {
				p.Paragraph = spec.InheritedText
			}
			return p, err
		})
		_, _ = check() // Checking them here does several at a time.
		return publish.Candidate{City: city, Name: file.Name, Path: file.Path, Newest: true, Check: check}, nil
	})
	if err != nil {
		return err
	}
	c := x.catalog
	c.Merge(&catalog.Catalog{Base: pack.BaseCities})
	findings, err := publish.AddLinks(ctx, c, candidates, publish.LinkOptions{Files: publish.LinkFiles(opts.Dir, s.Links), BaseURL: s.BaseURL, SameLinks: s.SameLinks})
	x.addFindings(findings)
	for _, candidate := range candidates {
		x.addUnlinked(candidate)
	}
	if opts.Flags.Has(settings.Withdraw) && len(s.Withdraw) == 0 {
		c.Withdraw = nil
	}
	c.SetWithdraw(append(c.Withdraw, s.Withdraw...))
	for city, err := range publish.SetGameMax(c, func(string) (string, bool) { return s.Options.GameMax, opts.Flags.Has(settings.GameMax) }) {
		x.Problems = append(x.Problems, NewProblem(city, err))
	}
	return err
}

// addUnlinked reports a pack that is unsound, and lists a sound one that has no link. A pack of a
// legacy map is not listed without its ODbL data, since it must not be uploaded.
func (x *Index) addUnlinked(candidate publish.Candidate) {
	p, err := candidate.Check()
	if err != nil {
		if problem := NewProblem(candidate.City, err); !slices.Contains(x.Problems, problem) {
			x.Problems = append(x.Problems, problem)
		}
		return
	}
	for _, warning := range p.Warnings {
		x.Notes = append(x.Notes, Note{City: p.City, Text: warning, Warning: true})
	}
	if e := publish.Find(x.catalog, p.SHA256); (e == nil || len(e.LiveLinks()) == 0) && pack.CompareVersions(p.Name.Version, pack.DataVersion) >= 0 {
		x.Uploads = append(x.Uploads, p)
	}
}
