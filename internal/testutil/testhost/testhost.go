// Package testhost gives the installer's, the window's and the commands' tests what a
// player has: an empty game, an index beside its licence, and a TLS server with the packs.
package testhost

import (
	"bytes"
	"errors"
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
	"github.com/lifeplay-revival/reprise/internal/catalog/gallery"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// The licence that every pack has.
const (
	LicenceTitle = "Map data (c) OpenStreetMap contributors, ODbL 1.0"
	LicenceText  = "You may share and adapt this data, if you credit it and keep it open."
)

// A Host lies in a folder that holds game/, saved/, packs/ and the index.
type Host struct {
	Dir    string
	Server *httptest.Server
	Index  installer.Index

	t        testing.TB
	mu       sync.Mutex
	handler  http.Handler
	requests []string
}

// New makes a host without packs in dir.
func New(t testing.TB, dir string) *Host {
	s := &Host{Dir: dir, t: t, Index: installer.Index{
		Base:     []string{"CentralLondon"},
		Licences: map[string]installer.Licence{"osm": {Title: LicenceTitle, File: "Data/Licenses/osm.txt"}},
	}}
	s.Serve(nil)
	s.Server = httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.requests = append(s.requests, r.Header.Get("Range"))
		handler := s.handler
		s.mu.Unlock()
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(s.Server.Close)
	s.must(fixtures.WriteGame(s.Path("game")))
	s.must(os.MkdirAll(s.Path("packs"), 0o777))
	s.Write("Data/Licenses/osm.txt", LicenceText)
	s.Publish()
	return s
}

func (s *Host) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// Path returns a path in the host.
func (s *Host) Path(elem ...string) string { return filepath.Join(s.Dir, filepath.Join(elem...)) }

// Write makes a file in the host, with its folders.
func (s *Host) Write(path, content string) {
	s.t.Helper()
	s.must(os.MkdirAll(filepath.Dir(s.Path(path)), 0o777))
	s.must(os.WriteFile(s.Path(path), []byte(content), 0o666))
}

// Add writes a pack to packs/ and publishes its entry, after any changes, in place of the city's earlier one.
func (s *Host) Add(pack fixtures.PackOptions, changes ...func(*installer.Entry)) installer.Entry {
	s.t.Helper()
	path := s.Path("packs", pack.ZipName())
	s.must(fixtures.WritePack(path, pack))
	name, err := installer.ParsePackName(pack.ZipName())
	s.must(err)
	e := installer.Entry{
		City: pack.City, Pack: name.ID, Version: name.Version, GameMin: name.GameVersion, GameMax: "2026.12.99", Zip: pack.ZipName(),
		URLs: []string{s.Server.URL + "/packs/" + pack.ZipName()}, Licences: []string{"osm"}, Source: pack.City + ".zip, generated",
	}
	e.SHA256, e.Size, err = safefile.Hash(s.t.Context(), path)
	s.must(err)
	for _, change := range changes {
		change(&e)
	}
	s.Index.Entries = append(slices.DeleteFunc(s.Index.Entries, func(old installer.Entry) bool { return old.City == e.City }), e)
	s.Publish()
	return e
}

// Describe adds facts, by pack id, to the gallery beside the index, each with a blank picture.
func (s *Host) Describe(cities gallery.Gallery) {
	s.t.Helper()
	var picture bytes.Buffer
	s.must(png.Encode(&picture, image.NewGray(image.Rect(0, 0, 8, 5))))
	w, err := gallery.NewWriter(s.Dir)
	s.must(err)
	for id, c := range cities {
		s.Write(gallery.Folder+"/"+id+".png", picture.String()) // which spares the writer a sync
		s.must(errors.Join(w.Put(id, c), w.PutPicture(id, "", picture.Bytes())))
	}
	s.must(w.Close())
}

// PageOnly is a change for Add: the pack is only offered through a page.
func PageOnly(e *installer.Entry) { e.URLs, e.Page = nil, "https://pages.test/"+e.Pack }

// Publish writes Index.
func (s *Host) Publish() {
	s.t.Helper()
	data, err := s.Index.Encode()
	s.must(err)
	s.Write(installer.IndexName, string(data))
}

// Serve makes handler answer from now on. With nil, the server serves the host's folder.
func (s *Host) Serve(handler http.HandlerFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.handler = handler
	if handler == nil {
		s.handler = http.FileServer(http.Dir(s.Dir))
	}
}

// Requests returns the Range header, or "", of each request so far.
func (s *Host) Requests() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Options opens the host's game.
func (s *Host) Options() installer.Options {
	return installer.Options{Game: s.Path("game"), Saved: s.Path("saved"), Index: s.Path(installer.IndexName), Transport: s.Server.Client().Transport}
}
