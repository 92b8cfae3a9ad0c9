// Package testhost gives the tests of the installer, the window and the commands what a player
// has: an empty game, a catalog beside its licence, and a TLS server with the packs.
package testhost

import (
	"bytes"
	"image"
	"image/png"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/catalog/gallery"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

// The licence that every pack has.
const (
	LicenceTitle = "Map data (c) OpenStreetMap contributors, ODbL 1.0"
	LicenceText  = "You may share and adapt this data, if you credit it and keep it open."
	LicenceFile  = "Data/Licenses/osm.txt"
)

// GameVersion is the game that packs are made for by default, and the one that Options gives.
const GameVersion = "2026.10.2.2a"

// A Host lies in a folder that holds game/, saved/, packs/, catalog.json and LPCityMaps.json.
type Host struct {
	Dir     string
	Server  *httptest.Server
	Catalog catalog.Catalog

	t        testing.TB
	mu       sync.Mutex
	handler  http.Handler
	requests []Request
}

// A Request is one that the server has had.
type Request struct{ Path, Range string }

// New makes a host without packs in dir.
func New(t testing.TB, dir string) *Host {
	h := &Host{Dir: dir, t: t, Catalog: catalog.Catalog{
		Base:     []string{"CentralLondon"},
		Licences: map[string]catalog.Licence{"osm": {Title: LicenceTitle, File: LicenceFile}},
	}}
	h.Serve(nil)
	h.Server = httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h.mu.Lock()
		h.requests = append(h.requests, Request{r.URL.Path, r.Header.Get("Range")})
		handler := h.handler
		h.mu.Unlock()
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(h.Server.Close)
	testkit.OK(t, fixtures.WriteGame(h.Path("game")))
	testkit.OK(t, os.MkdirAll(h.Path("packs"), 0o777))
	h.Write(LicenceFile, LicenceText)
	h.Catalog.SetFile(LicenceFile, safefile.HashBytes([]byte(LicenceText)))
	h.Publish()
	return h
}

// Path returns a path in the host.
func (h *Host) Path(elem ...string) string { return filepath.Join(h.Dir, filepath.Join(elem...)) }

// Write makes a file in the host, with its folders.
func (h *Host) Write(path, content string) {
	h.t.Helper()
	testkit.Write(h.t, h.Path(path), content)
}

// Add writes a pack to packs/, and publishes its entry after any changes. The city's earlier entries stay.
func (h *Host) Add(opts fixtures.PackOptions, changes ...func(*catalog.Entry)) catalog.Entry {
	h.t.Helper()
	path := h.Path("packs", opts.ZipName())
	testkit.OK(h.t, fixtures.WritePack(path, opts))
	name, err := pack.ParseName(opts.ZipName())
	testkit.OK(h.t, err)
	e := catalog.Entry{
		City: opts.City, Pack: name.ID, Version: name.Version, GameMin: name.GameVersion, GameMax: catalog.DefaultGameMax(name.GameVersion),
		Zip: opts.ZipName(), Links: []catalog.Link{{URL: h.Server.URL + "/packs/" + opts.ZipName()}},
		Licences: []string{"osm"}, Source: opts.City + ".zip, generated",
	}
	e.SHA256, e.Size, err = safefile.Hash(h.t.Context(), path)
	testkit.OK(h.t, err)
	for _, change := range changes {
		change(&e)
	}
	h.Catalog.Entries = append(h.Catalog.Entries, e)
	h.Publish()
	return e
}

// OnMega is a change for Add: only a browser can get the pack. Nothing may open its link.
func OnMega(e *catalog.Entry) {
	e.Links = []catalog.Link{{URL: "https://mega.nz/file/" + e.Pack, Page: true}}
}

// ListOnly publishes these entries in place of all, as a list that keeps no earlier packs would.
func (h *Host) ListOnly(entries ...catalog.Entry) {
	h.t.Helper()
	h.Catalog.Entries = entries
	h.Publish()
}

// Withdraw publishes these withdrawals, such as "Oslo" or "Oslo@1.0.2", in place of any others.
func (h *Host) Withdraw(list ...string) {
	h.t.Helper()
	h.Catalog.SetWithdraw(list)
	h.Publish()
}

// Publish writes Catalog as catalog.json and as LPCityMaps.json.
func (h *Host) Publish() {
	h.t.Helper()
	for name, encode := range map[string]func() ([]byte, error){catalog.FileName: h.Catalog.Encode, catalog.IndexName: h.Catalog.EncodeIndex} {
		data, err := encode()
		testkit.OK(h.t, err)
		h.Write(name, string(data))
	}
}

// Bundle copies both lists into a folder of the host, with a hosted.json that names the server.
func (h *Host) Bundle(dir string) {
	h.t.Helper()
	for _, name := range []string{catalog.FileName, catalog.IndexName} {
		h.Write(dir+"/"+name, testkit.Read(h.t, h.Path(name)))
	}
	hosted, err := catalog.EncodeBundleAddress(h.Server.URL + "/" + catalog.IndexName)
	testkit.OK(h.t, err)
	h.Write(dir+"/"+catalog.HostedName, string(hosted))
}

// UpdateGame gives the game another executable, and returns the new build's fingerprint.
func (h *Host) UpdateGame(build string) string {
	h.t.Helper()
	h.Write("game/LifePlay/Binaries/Win64/LifePlay-Win64-Shipping.exe", build)
	fingerprint, err := catalog.Fingerprint(h.t.Context(), h.Path("game"))
	testkit.OK(h.t, err)
	return fingerprint
}

// Describe adds facts, by pack id, to the gallery beside the catalog, each with a blank picture.
func (h *Host) Describe(cities gallery.Gallery) {
	h.t.Helper()
	var picture bytes.Buffer
	testkit.OK(h.t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 8, 5))))
	all := gallery.Gallery{}
	if old, err := os.ReadFile(filepath.Join(h.Dir, gallery.FactsFile)); err == nil {
		all, err = gallery.Parse(old)
		testkit.OK(h.t, err)
	}
	for id, c := range cities {
		c.Picture = gallery.Picture{File: id + ".png", SHA256: safefile.HashBytes(picture.Bytes())}
		h.Write(gallery.Folder+"/"+c.Picture.File, picture.String())
		all[id] = c
	}
	facts, err := all.Encode()
	testkit.OK(h.t, err)
	h.Write(gallery.FactsFile, string(facts))
}

// Serve makes handler answer from now on. With nil, the server serves the host's folder.
func (h *Host) Serve(handler http.HandlerFunc) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.handler = handler
	if handler == nil {
		h.handler = http.FileServer(http.Dir(h.Dir))
	}
}

// Requests returns the requests so far.
func (h *Host) Requests() []Request {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.requests)
}

// Options opens the host's game with its catalog.json, as a game of GameVersion.
func (h *Host) Options() installer.Options {
	return installer.Options{
		Game: h.Path("game"), Saved: h.Path("saved"), Index: h.Path(catalog.FileName), GameVersion: GameVersion, Transport: h.Server.Client().Transport,
	}
}
