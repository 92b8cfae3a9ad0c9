package installer

import (
	"cmp"
	"context"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/textfile"
	"github.com/lifeplay-revival/reprise/internal/winname"
)

const maxLicenceSize = 1 << 20

// A LicenceText is a licence for the player to read.
type LicenceText struct {
	Title string `json:"title"`
	Text  string `json:"text"` // "Licence text not found: <file>" unless Found
	Found bool   `json:"found"`
}

// Licences returns the licences of a city's pack.
func (in *Installer) Licences(ctx context.Context, c City) []LicenceText {
	var texts []LicenceText
	for i, key := range c.entry.Licences {
		file := in.index.licence(key).File
		text := LicenceText{Title: c.Licences[i], Text: "Licence text not found: " + cmp.Or(file, key)}
		if data, err := in.readLicence(ctx, file); err == nil {
			text.Text, text.Found = textfile.Decode(data), true
		}
		texts = append(texts, text)
	}
	return texts
}

// licence finds key in any case, as PowerShell does, and always gives a title.
func (x *Index) licence(key string) Licence {
	for _, name := range append([]string{key}, slices.Sorted(maps.Keys(x.Licences))...) {
		if l, ok := x.Licences[name]; ok && strings.EqualFold(name, key) {
			l.Title = cmp.Or(l.Title, key)
			return l
		}
	}
	return Licence{Title: key + " (a licence that the index doesn't define)"}
}

func (in *Installer) readLicence(ctx context.Context, file string) ([]byte, error) {
	file = path.Clean(strings.ReplaceAll(file, `\`, "/"))
	for element := range strings.SplitSeq(file, "/") {
		// This also refuses .., a leading slash and a drive.
		if winname.Check(element) != nil {
			return nil, fs.ErrInvalid
		}
	}
	data, err := readInside(filepath.Join(in.GameDir, "Content"), file)
	if err == nil {
		return data, nil
	}
	if !isURL(in.IndexPath) {
		return readInside(filepath.Dir(in.IndexPath), file)
	}
	index, err := url.Parse(in.IndexPath)
	if err != nil {
		return nil, err
	}
	return in.store.ReadSmall(ctx, index.ResolveReference(&url.URL{Path: file}).String(), maxLicenceSize)
}

// readInside follows no link out of dir.
func readInside(dir, file string) ([]byte, error) {
	f, err := os.OpenInRoot(dir, file)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return safefile.ReadAtMost(f, file, maxLicenceSize)
}
