package playergallery

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	installer "github.com/lifeplay-revival/reprise/cmd/reprise/internal/oldindex"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/preview"
	"github.com/lifeplay-revival/reprise/internal/catalog/gallery"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/pack/mount"
)

// readPack sets the terms in facts. If withMap is set and the pack ships a GeoJSON of ours, it also measures and draws that.
func readPack(ctx context.Context, path string, entry installer.Entry, withMap bool, facts *gallery.City) (picture []byte, err error) {
	m, err := mount.Open(path, pack.Name{ID: entry.Pack}, mount.AnyEngine)
	if err != nil {
		return nil, err
	}
	defer m.Close()
	facts.Terms, err = readTerms(ctx, m)
	if err != nil {
		return nil, err
	}
	facts.PackSHA256 = entry.SHA256
	data := m.WithExt(m.Module(pack.DataFolder), ".geojson")
	if !withMap || len(data) != 1 {
		return nil, nil
	}
	hash := sha256.New()
	var hashed io.Writer = hash
	drawn, err := preview.DrawAll(ctx, func(w io.Writer) error {
		w, hashed = io.MultiWriter(w, hashed), io.Discard // only the first pass
		return data[0].Content(ctx, w)
	}, preview.Small())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", data[0].Name, err)
	}
	facts.Picture.From = drawnFrom(hex.EncodeToString(hash.Sum(nil)))
	facts.Width, facts.Height, facts.Buildings = drawn[0].Width, drawn[0].Height, drawn[0].Buildings
	return drawn[0].PNG, nil
}

func readTerms(ctx context.Context, m *mount.Mount) (string, error) {
	name := m.Module(pack.LicenceFile)
	if m.Find(name) == nil {
		return "", nil
	}
	text, err := m.Text(ctx, name)
	if err == nil && (len(text) > gallery.MaxTermsSize || !utf8.Valid(text)) {
		err = fmt.Errorf("the pack's %s is not UTF-8 text of at most %d KiB", pack.LicenceFile, gallery.MaxTermsSize>>10)
	}
	return strings.TrimPrefix(string(text), "\uFEFF"), err
}
