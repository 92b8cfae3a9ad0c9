package frozen

import (
	"encoding/json"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/internal/testutil/testforge"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

const (
	// RepositoryName is the name of the frozen repository on a forge.
	RepositoryName = "maps"
	// RepositoryURL is its address in the frozen files. It is reached through a Proxy.
	RepositoryURL = "https://" + forgeHost + repositoryPath

	repositoryPath = "/" + testforge.Owner + "/" + RepositoryName
	apiPath        = "/repos" + repositoryPath
)

// A forgeRelease holds uploaded files under a tag, with the field names of the forge's API.
type forgeRelease struct {
	Tag    string `json:"tag_name"`
	Title  string `json:"name"`
	Text   string `json:"body"`
	Assets []struct {
		Name string `json:"name"`
	} `json:"assets"`
}

// RestoreRepository makes the release's repository again on forge, with its files and its uploaded packs.
// Releases before f627dde have none.
func (r Release) RestoreRepository(t testing.TB, forge *testforge.Fake) {
	t.Helper()
	files := map[string][]byte{}
	for path, content := range testkit.Tree(t, r.Path(t, "repository", "files")) {
		files[path] = []byte(content)
	}
	forge.Put("main", files)
	for path, content := range testkit.Tree(t, r.Path(t, "repository", "assets")) {
		tag, name, _ := strings.Cut(path, "/")
		forge.PutAsset(tag, name, []byte(content))
	}
}

// FreezeRepository replaces the release's frozen repository with the one on forge.
func (r Release) FreezeRepository(t testing.TB, forge *testforge.Forge) {
	t.Helper()
	dir := r.Path(t, "repository")
	testkit.OK(t, os.RemoveAll(dir))

	var tree struct{ Tree []struct{ Path, Type string } }
	testkit.OK(t, forge.API(http.MethodGet, apiPath+"/git/trees/main?recursive=true", "", &tree))
	for _, entry := range tree.Tree {
		if entry.Type == "blob" {
			testkit.Write(t, filepath.Join(dir, "files", entry.Path), download(t, forge, "/raw/branch/main/"+entry.Path))
		}
	}

	var releases []forgeRelease
	testkit.OK(t, forge.API(http.MethodGet, apiPath+"/releases?limit=50", "", &releases))
	list, err := json.MarshalIndent(releases, "", "  ")
	testkit.OK(t, err)
	testkit.Write(t, filepath.Join(dir, "releases.json"), append(list, '\n'))
	for _, release := range releases {
		for _, asset := range release.Assets {
			testkit.Write(t, filepath.Join(dir, "assets", release.Tag, asset.Name), download(t, forge, "/releases/download/"+release.Tag+"/"+asset.Name))
		}
	}
}

func download(t testing.TB, forge *testforge.Forge, path string) []byte {
	response, err := forge.Client.Get(forge.URL + repositoryPath + path)
	testkit.OK(t, err)
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		t.Fatalf("%s answers %s", path, response.Status)
	}
	data, err := io.ReadAll(response.Body)
	testkit.OK(t, err)
	return data
}
