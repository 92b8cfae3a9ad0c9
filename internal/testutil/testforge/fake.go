// Package testforge gives tests a forge on loopback. [Fake] is quick, runs in the test's process,
// and can fail in the ways that real hosts do. [Forge] is a real Gitea, which stands for Forgejo,
// its fork. The contract test of package forgejo runs against both, which keeps the fake honest.
package testforge

import (
	"crypto/sha1"
	"crypto/sha256"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/lifeplay-revival/reprise/internal/web"
)

// A Fake is a Forgejo with one repository, which starts empty. Goroutines may share it.
type Fake struct {
	URL        string            // of the site
	Repository string            // the address of the repository
	Token      string            // of a user who may push
	Transport  http.RoundTripper // trusts URL

	server *httptest.Server
	routes http.Handler

	mu       sync.Mutex
	settings Settings
	commits  map[string]files    // by hash
	branches map[string]string   // the hash of each one's last commit
	releases map[string]*release // by tag
	tags     map[int64]string    // of the releases, by id
	lastID   int64
	faults   []*injected
	counts   Counts
}

// Settings are what the owners of the repository and of the forge can change.
type Settings struct {
	DefaultBranch string // "main" at first
	Private       bool
	Archived      bool
	NoPush        bool   // The token's owner may only read.
	Protected     bool   // Nobody may push to any branch.
	SignedCommits bool   // Each branch requires them.
	LFS           string // Files whose names match this pattern, such as "*.png", are committed as LFS pointers.
	Quota         int64  // An upload is refused if the assets would then have more bytes. 0 is no limit.
	MaxBody       int64  // The reverse proxy refuses a larger request. 0 is no limit.
}

// Counts measure the work that a fake was given.
type Counts struct {
	Requests int
	Commits  int
	Uploads  int
	BytesIn  int64 // in the bodies of requests
	BytesOut int64 // in the bodies of answers
}

type (
	files map[string]blob // by path
	blob  struct {
		hash    string
		content []byte
	}
	release struct {
		ID     int64    `json:"id"`
		Tag    string   `json:"tag_name"`
		Assets []*asset `json:"assets"`
	}
	asset struct {
		ID      int64  `json:"id"`
		Name    string `json:"name"`
		Size    int    `json:"size"`
		content []byte
	}
)

const repositoryName = Owner + "/maps"

// NewFake starts a fake that ends with the test.
func NewFake(t testing.TB) *Fake {
	f := &Fake{
		Token: "0123456789abcdef", settings: Settings{DefaultBranch: "main"},
		commits: map[string]files{}, branches: map[string]string{}, releases: map[string]*release{}, tags: map[int64]string{},
	}
	f.routes = f.newRoutes()
	f.server = httptest.NewUnstartedServer(http.HandlerFunc(f.serve))
	f.server.Config.ErrorLog = log.New(io.Discard, "", 0)
	f.server.StartTLS()
	t.Cleanup(func() {
		f.server.CloseClientConnections()
		f.server.Close()
	})
	f.URL, f.Repository, f.Transport = f.server.URL, f.server.URL+"/"+repositoryName, f.server.Client().Transport
	return f
}

// Client returns a new client that trusts the fake, and doesn't wait between tries.
func (f *Fake) Client() *web.Client {
	return web.New(web.Options{Transport: f.Transport, Clock: web.InstantClock{}})
}

// CertFile writes the fake's certificate and returns its path, for SSL_CERT_FILE.
func (f *Fake) CertFile(t testing.TB) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "cert.pem")
	if err := os.WriteFile(file, certificatePEM(f.server), 0o644); err != nil {
		t.Fatal(err)
	}
	return file
}

func certificatePEM(server *httptest.Server) []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
}

// Configure changes the settings. A new default branch starts as a copy of the old one, which stays.
func (f *Fake) Configure(change func(*Settings)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	head := f.branches[f.settings.DefaultBranch]
	change(&f.settings)
	if head != "" && f.branches[f.settings.DefaultBranch] == "" {
		f.branches[f.settings.DefaultBranch] = head
	}
}

// DeleteBranch removes a branch.
func (f *Fake) DeleteBranch(branch string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	delete(f.branches, branch)
}

// Put commits files, by path, to a branch, as someone would with git. Nil content removes a file.
func (f *Fake) Put(branch string, changes map[string][]byte) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.commit(branch, changes)
}

func (f *Fake) commit(branch string, changes map[string][]byte) (hash string) {
	tree := files{}
	maps.Copy(tree, f.commits[f.branches[branch]])
	for name, content := range changes {
		if content == nil {
			delete(tree, name)
			continue
		}
		if inLFS, _ := path.Match(f.settings.LFS, path.Base(name)); inLFS {
			content = fmt.Appendf(nil, "version https://git-lfs.github.com/spec/v1\noid sha256:%x\nsize %d\n", sha256.Sum256(content), len(content))
		}
		tree[name] = blob{fmt.Sprintf("%x", sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(content), content))), slices.Clone(content)}
	}
	hash = fmt.Sprintf("%040x", f.newID())
	f.commits[hash], f.branches[branch] = tree, hash
	return hash
}

func (f *Fake) newID() int64 {
	f.lastID++
	return f.lastID
}

// Files returns the files of a branch, by path. Don't change their bytes.
func (f *Fake) Files(branch string) map[string][]byte {
	f.mu.Lock()
	defer f.mu.Unlock()
	all := map[string][]byte{}
	for name, file := range f.commits[f.branches[branch]] {
		all[name] = file.content
	}
	return all
}

// PutAsset adds a file to the release of tag, which it makes if need be, and returns the file's address.
func (f *Fake) PutAsset(tag, name string, content []byte) string {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.releases[tag] == nil {
		f.releases[tag] = &release{ID: f.newID(), Tag: tag}
		f.tags[f.lastID] = tag
	}
	f.releases[tag].Assets = append(f.releases[tag].Assets, &asset{f.newID(), name, len(content), slices.Clone(content)})
	return f.Repository + "/releases/download/" + tag + "/" + name
}

// DeleteRelease removes a release and its files.
func (f *Fake) DeleteRelease(tag string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	delete(f.releases, tag)
}

// Releases returns the names of each release's files, oldest first, by tag.
func (f *Fake) Releases() map[string][]string {
	f.mu.Lock()
	defer f.mu.Unlock()
	all := map[string][]string{}
	for tag, r := range f.releases {
		all[tag] = nil
		for _, a := range r.Assets {
			all[tag] = append(all[tag], a.Name)
		}
	}
	return all
}

// Fetch returns what a player would get from an address of the fake if it had no faults. It is not counted.
func (f *Fake) Fetch(link string) (content []byte, ok bool) {
	if !strings.HasPrefix(link, f.URL+"/") {
		return nil, false
	}
	answer := httptest.NewRecorder()
	f.routes.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, link, nil))
	if answer.Code != http.StatusOK {
		return nil, false
	}
	return answer.Body.Bytes(), true
}

// Counts returns the totals so far.
func (f *Fake) Counts() Counts {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.counts
}
