package migrate

import (
	"cmp"
	"slices"

	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/campaign/record"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/settings"
	"github.com/lifeplay-revival/reprise/internal/textfile"
)

// record returns the city's city.json. Where a text of the city has the same words as the one in wanted,
// it is recorded with wanted's spelling, so that the city doesn't become out of date.
func (c *city) record(wanted settings.Spec) record.City {
	r := record.City{
		Name: c.name, FirstSource: c.firstSource(), Convert: c.convertRecord(wanted), Location: c.location,
		Finished: c.state.Finished, Seconds: c.state.Seconds,
	}
	if step := c.state.FailedAt; step == "convert" || step == "pack" {
		r.Failure = &record.Failure{Step: step, Cause: c.state.Failure.Cause, Next: c.state.Failure.Next}
	}
	r.Recook = c.state.Recook == wanted.Version
	for _, v := range c.versions {
		if digest := v.builtDigest(); digest != "" {
			if r.Recipes == nil {
				r.Recipes = map[string]string{}
			}
			r.Recipes[v.number] = digest
		}
		for _, p := range v.Packs {
			made := v.packRecord(p, r, wanted)
			r.Packs = append(r.Packs, made)
			r.Cook = cmp.Or(v.cookRecord(p, made.Inputs), r.Cook)
			// A --recook began by setting the pack aside, so it has finished if the pack is there.
			if v.number == wanted.Version && p.isOnDisk {
				r.Recook = false
			}
		}
	}
	return r
}

func (c *city) convertRecord(wanted settings.Spec) *record.Convert {
	old := c.conversion
	if old == nil {
		return nil
	}
	in := record.ConversionInputs(old.City, old.source(), wanted.Template)
	switch hash := old.Options.Template; {
	case hash == safefile.HashBytes([]byte(textfile.Decode(wanted.Template))):
		// The old record hashed the decoded text. It is the wanted template, whose hash is in the inputs already.
	case wanted.Template == nil && c.hasLostTemplate():
		// An input that isn't on record is not compared, so the conversion stays up to date.
		delete(in, record.Template)
	default:
		in[record.Template] = hash[:min(len(hash), 16)]
	}
	return &record.Convert{Inputs: in, Path: old.Source.Path, Conversion: convert.Conversion{
		City: old.City, Source: old.source(), Written: old.Written, GeoJSON: old.Files[0], Notice: old.Files[1],
		Facts: convert.Facts{
			Totals: old.Totals, Placeholder: old.Placeholder, Warnings: old.Warnings.Count, FirstWarnings: old.Warnings.First,
			Extent: convert.Extent{West: old.Extent[0], South: old.Extent[1], East: old.Extent[2], North: old.Extent[3]},
		},
	}}
}

// hasLostTemplate reports whether the city was converted with a template that is gone, or that the folder didn't remember.
func (c *city) hasLostTemplate() bool {
	if c.conversion == nil || c.conversion.Options.Template == "" {
		return false
	}
	path := c.options.text(settings.Template)
	return !c.options.has(settings.Template) || path != "" && !safefile.Exists(path)
}

// firstSource returns the hash of the map that the city's earlier pack is taken to be cooked from, if that pack states none.
func (c *city) firstSource() string {
	for _, v := range c.versions {
		if i := slices.IndexFunc(v.Builds, func(b oldBuild) bool { return b.MapSource != "" }); i >= 0 {
			return v.Builds[i].MapSource
		}
	}
	for _, v := range c.versions {
		if v.recipe == nil || v.parent != nil {
			continue
		}
		// An earlier pack with a classic map was cooked again only if its map was known to be another.
		if v.cooksFromSource() && pack.CompareVersions(v.base.Version, pack.ClassicVersion) >= 0 {
			return unknown
		}
		return v.recipe.Source().SHA256
	}
	if c.conversion == nil || c.conversion.Placeholder != "" {
		return ""
	}
	return c.conversion.Source.SHA256
}
