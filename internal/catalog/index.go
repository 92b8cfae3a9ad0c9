package catalog

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/jsonfile"
	"github.com/lifeplay-revival/reprise/internal/names"
	"github.com/lifeplay-revival/reprise/internal/web"
)

// parseIndex reads LPCityMaps.json, also as PowerShell writes it.
func parseIndex(object jsonfile.Object) (*Catalog, error) {
	c := &Catalog{Extra: object}
	keys := len(object)
	err := object.Take("villes", c.readIndexEntries)
	if err == nil && len(object) == keys {
		err = errors.New(`it has neither "packs" nor "villes"`)
	}
	err = cmp.Or(err, object.Take("base", jsonfile.Texts(&c.Base)), object.Take("licences", c.readIndexLicences))
	for i, e := range c.Entries {
		// Past its default depth, ConvertTo-Json joins a list with spaces.
		if len(e.Licences) != 1 {
			continue
		}
		if _, defined := c.Licences[e.Licences[0]]; !defined {
			c.Entries[i].Licences = strings.Fields(e.Licences[0])
		}
	}
	return c, err
}

func (c *Catalog) readIndexEntries(raw json.RawMessage) error {
	for i, item := range jsonfile.Items(raw) {
		var object jsonfile.Object
		if json.Unmarshal(item, &object) != nil {
			return fmt.Errorf("has no object as its entry %d (PowerShell needs ConvertTo-Json -Depth 5)", i+1)
		}
		if len(object) > 0 {
			// A value that is unreadable stays in Extra, where Entry.Check finds it.
			e, _ := takeIndexEntry(object)
			c.Entries = append(c.Entries, e)
		}
	}
	return nil
}

// takeIndexEntry takes the keys that it knows out of object, which becomes the entry's Extra.
func takeIndexEntry(object jsonfile.Object) (Entry, error) {
	var (
		e          = Entry{Extra: object}
		urls       []string
		lien, page string
	)
	err := cmp.Or(
		object.Take("ville", jsonfile.Text(&e.City)),
		object.Take("pack", jsonfile.Text(&e.Pack)),
		object.Take("version", jsonfile.Text(&e.Version)),
		object.Take("jeu_min", jsonfile.Text(&e.GameMin)),
		object.Take("jeu_max", jsonfile.Text(&e.GameMax)),
		object.Take("zip", jsonfile.Text(&e.Zip)),
		object.Take("octets", jsonfile.Integer(&e.Size)),
		object.Take("sha256", jsonfile.Text(&e.SHA256)),
		object.Take("lien", jsonfile.Text(&lien)),
		object.Take("urls", jsonfile.Texts(&urls)),
		object.Take("page", jsonfile.Text(&page)),
		object.Take("licences", jsonfile.Texts(&e.Licences)),
		object.Take("source", jsonfile.Text(&e.Source)))
	e.SHA256 = strings.ToLower(e.SHA256)
	// Past its default depth, ConvertTo-Json joins a list with spaces.
	if len(urls) == 1 && strings.Count(urls[0], "://") == len(strings.Fields(urls[0])) {
		urls = strings.Fields(urls[0])
	}
	if lien != "" && !slices.Contains(urls, lien) {
		urls = append(urls, lien)
	}
	for _, address := range urls {
		if address != page {
			e.Links = append(e.Links, Link{URL: address, Page: web.IsMega(address)})
		}
	}
	if page != "" {
		e.Links = append(e.Links, Link{URL: page, Page: true})
	}
	return e, err
}

func (c *Catalog) readIndexLicences(raw json.RawMessage) error {
	var objects map[string]jsonfile.Object
	if json.Unmarshal(raw, &objects) != nil && len(jsonfile.Items(raw)) > 0 {
		return errors.New(`is not an object of {"titre": …, "fichier": …}`)
	}
	for key, object := range objects {
		l := Licence{Extra: object}
		if err := cmp.Or(object.Take("titre", jsonfile.Text(&l.Title)), object.Take("fichier", jsonfile.Text(&l.File))); err != nil {
			return fmt.Errorf("has %.80q, whose %w", key, err)
		}
		c.Licences = with(c.Licences, key, l)
	}
	return nil
}

// IndexEntries returns the entries of LPCityMaps.json, by city name: the newest offered pack of each city.
// A city whose entry was written by hand without a link keeps that entry.
func (c *Catalog) IndexEntries() []Entry {
	var entries []Entry
	byCity := c.ByCity()
	for _, key := range slices.Sorted(maps.Keys(byCity)) {
		newest := byCity[key][0]
		if offer := Offer(byCity[key], ""); offer != nil {
			entries = append(entries, *offer)
		} else if len(newest.Links) == 0 && !newest.Withdrawn {
			entries = append(entries, *newest)
		}
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return names.Compare(a.City, b.City) })
	return entries
}

// EncodeIndex returns LPCityMaps.json, for the game and for the citymaps of earlier releases.
func (c *Catalog) EncodeIndex() ([]byte, error) {
	licences := jsonfile.Object{}
	var entries []json.RawMessage
	for _, e := range c.IndexEntries() {
		entries = append(entries, encodeIndexEntry(e))
		for _, key := range e.Licences {
			if l, defined := c.Licence(key); defined {
				licences[key] = l.Extra.Encode(
					jsonfile.Member{Key: "titre", Value: jsonfile.String(l.Title)},
					jsonfile.Member{Key: "fichier", Value: jsonfile.String(l.File)})
			}
		}
	}
	base := jsonfile.Strings(c.Base)
	if base == nil {
		base = jsonfile.List(nil)
	}
	var indented bytes.Buffer
	err := json.Indent(&indented, c.Extra.Encode(
		jsonfile.Member{Key: "format", Value: jsonfile.Number(format)},
		jsonfile.Member{Key: "base", Value: base},
		jsonfile.Member{Key: "licences", Value: licences.Encode()},
		jsonfile.Member{Key: "villes", Value: jsonfile.List(entries)}), "", "  ")
	if err != nil {
		return nil, err
	}
	indented.WriteByte('\n')
	return readable(IndexName, indented.Bytes())
}

func encodeIndexEntry(e Entry) json.RawMessage {
	return e.Extra.Encode([]jsonfile.Member{
		{Key: "ville", Value: jsonfile.String(e.City)},
		{Key: "pack", Value: jsonfile.String(e.Pack)},
		{Key: "version", Value: jsonfile.String(e.Version)},
		{Key: "jeu_min", Value: jsonfile.String(e.GameMin)},
		{Key: "jeu_max", Value: jsonfile.String(e.GameMax)},
		{Key: "zip", Value: jsonfile.String(e.Zip)},
		{Key: "octets", Value: jsonfile.Number(e.Size)},
		{Key: "sha256", Value: jsonfile.String(e.SHA256)},
		{Key: "urls", Value: jsonfile.Strings(e.URLs())},
		// The game's specification has a Mega link in "lien", and citymaps reads it from "page".
		{Key: "lien", Value: jsonfile.String(e.Page())},
		{Key: "page", Value: jsonfile.String(e.Page())},
		{Key: "licences", Value: jsonfile.Strings(e.Licences)},
		{Key: "source", Value: jsonfile.String(e.Source)},
	}...)
}
