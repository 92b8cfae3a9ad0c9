package testforge

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// An object is a JSON object.
type object = map[string]any

// An endpoint answers a request to the API. It runs under the fake's lock.
type endpoint func(r *http.Request) (status int, reply any)

func refuse(status int, message string) (int, any) { return status, object{"message": message} }
func notFound() (int, any)                         { return refuse(http.StatusNotFound, "not found") }

func (f *Fake) newRoutes() http.Handler {
	mux := http.NewServeMux()
	for pattern, e := range map[string]endpoint{
		"GET ":                                 f.getRepository,
		"GET /branches":                        f.listBranches,
		"GET /branches/{name...}":              f.getBranch,
		"GET /git/trees/{commit}":              f.getTree,
		"POST /contents":                       f.postContents,
		"GET /releases/tags/{tag}":             f.getRelease,
		"POST /releases":                       f.postRelease,
		"DELETE /releases/{id}":                f.deleteRelease,
		"POST /releases/{id}/assets":           f.postAsset,
		"DELETE /releases/{id}/assets/{asset}": f.deleteAsset,
		"DELETE /tags/{tag}":                   func(*http.Request) (int, any) { return http.StatusNoContent, nil },
	} {
		method, path, _ := strings.Cut(pattern, " ")
		mux.Handle(method+" /api/v1/repos/"+repositoryName+path, f.api(e))
	}
	mux.Handle("/api/v1/", f.api(func(*http.Request) (int, any) { return notFound() }))
	mux.Handle("GET /"+repositoryName+"/raw/branch/{path...}", f.public(f.fileOfBranch))
	mux.Handle("GET /"+repositoryName+"/raw/commit/{commit}/{path...}", f.public(f.fileOfCommit))
	mux.Handle("GET /"+repositoryName+"/releases/download/{tag}/{name}", f.public(f.fileOfRelease))
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) { writePage(w, http.StatusNotFound, "Page Not Found") })
	return mux
}

func (f *Fake) api(e endpoint) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		f.mu.Lock()
		status, reply := f.authorize(r, e)
		data, _ := json.Marshal(reply) // Replies hold only strings and numbers.
		f.mu.Unlock()
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_, _ = w.Write(data)
	}
}

func (f *Fake) authorize(r *http.Request, e endpoint) (int, any) {
	hasToken, writes := r.Header.Get("Authorization") != "", r.Method != http.MethodGet
	switch {
	case hasToken && r.Header.Get("Authorization") != "token "+f.Token, writes && !hasToken:
		return refuse(http.StatusUnauthorized, "invalid username, password or token")
	case f.settings.Private && !hasToken:
		return notFound()
	case writes && f.settings.NoPush:
		return refuse(http.StatusForbidden, "user should have a permission to write to a repo")
	case writes && f.settings.Archived:
		return refuse(http.StatusLocked, "repo is archived")
	}
	return e(r)
}

// public serves the file that find returns, to anyone.
func (f *Fake) public(find func(*http.Request) ([]byte, bool)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		f.mu.Lock()
		content, ok := find(r)
		ok = ok && !f.settings.Private
		f.mu.Unlock()
		if !ok {
			http.Error(w, "Not found.", http.StatusNotFound)
			return
		}
		w.Header().Set("Content-Type", "application/octet-stream")
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content))
	}
}

func (f *Fake) fileOfBranch(r *http.Request) ([]byte, bool) {
	for branch, commit := range f.branches {
		if path, ok := strings.CutPrefix(r.PathValue("path"), branch+"/"); ok {
			file, ok := f.commits[commit][path]
			return file.content, ok
		}
	}
	return nil, false
}

func (f *Fake) fileOfCommit(r *http.Request) ([]byte, bool) {
	file, ok := f.commits[r.PathValue("commit")][r.PathValue("path")]
	return file.content, ok
}

func (f *Fake) fileOfRelease(r *http.Request) ([]byte, bool) {
	if found := f.releases[r.PathValue("tag")]; found != nil {
		for _, a := range found.Assets {
			if a.Name == r.PathValue("name") {
				return a.content, true
			}
		}
	}
	return nil, false
}

func (f *Fake) mayPush(r *http.Request) bool {
	return r.Header.Get("Authorization") != "" && !f.settings.NoPush
}

func (f *Fake) getRepository(r *http.Request) (int, any) {
	return http.StatusOK, object{
		"full_name": repositoryName, "default_branch": f.settings.DefaultBranch, "private": f.settings.Private, "empty": len(f.branches) == 0,
		"archived": f.settings.Archived, "has_releases": true, "permissions": object{"push": f.mayPush(r)},
	}
}

// pageOf returns the page of a list that a request asks for.
func pageOf(r *http.Request, all []string, size int) []string {
	page, _ := strconv.Atoi(r.URL.Query().Get("page"))
	start := min(max(page-1, 0)*size, len(all))
	return all[start:min(start+size, len(all))]
}

func (f *Fake) describeBranch(r *http.Request, name string) object {
	return object{
		"name": name, "commit": object{"id": f.branches[name]},
		"protected": f.settings.Protected || f.settings.SignedCommits, "user_can_push": f.mayPush(r) && !f.settings.Protected,
	}
}

func (f *Fake) listBranches(r *http.Request) (int, any) {
	list := []object{}
	for _, name := range pageOf(r, slices.Sorted(maps.Keys(f.branches)), 50) {
		list = append(list, f.describeBranch(r, name))
	}
	return http.StatusOK, list
}

func (f *Fake) getBranch(r *http.Request) (int, any) {
	if f.branches[r.PathValue("name")] == "" {
		return notFound()
	}
	return http.StatusOK, f.describeBranch(r, r.PathValue("name"))
}

func (f *Fake) getTree(r *http.Request) (int, any) {
	tree, ok := f.commits[r.PathValue("commit")]
	if !ok {
		return refuse(http.StatusBadRequest, "sha not found")
	}
	var entries []object
	for _, path := range pageOf(r, slices.Sorted(maps.Keys(tree)), 1000) {
		entries = append(entries, object{"path": path, "type": "blob", "sha": tree[path].hash})
	}
	return http.StatusOK, object{"sha": r.PathValue("commit"), "tree": entries, "total_count": len(tree)}
}

func (f *Fake) postContents(r *http.Request) (int, any) {
	var request struct {
		Branch string
		Files  []struct {
			Operation, Path, SHA string
			Content              []byte
		}
	}
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		return refuse(http.StatusUnprocessableEntity, err.Error())
	}
	switch {
	case len(f.branches) > 0 && f.branches[request.Branch] == "":
		return refuse(http.StatusNotFound, "branch does not exist")
	case f.settings.Protected || f.settings.SignedCommits:
		return refuse(http.StatusForbidden, "user cannot commit to repo")
	}
	changes := map[string][]byte{}
	for _, file := range request.Files {
		old, exists := f.commits[f.branches[request.Branch]][file.Path]
		switch {
		case file.Operation == "create" && exists:
			return refuse(http.StatusUnprocessableEntity, "repository file already exists")
		case file.Operation != "create" && (!exists || file.SHA != old.hash):
			return refuse(http.StatusUnprocessableEntity, "sha does not match")
		}
		changes[file.Path] = append([]byte{}, file.Content...)
	}
	f.counts.Commits++
	return http.StatusCreated, object{"commit": object{"sha": f.commit(request.Branch, changes)}}
}

func (f *Fake) getRelease(r *http.Request) (int, any) {
	if found := f.releases[r.PathValue("tag")]; found != nil {
		return http.StatusOK, found
	}
	return notFound()
}

func (f *Fake) postRelease(r *http.Request) (int, any) {
	made := &release{}
	switch err := json.NewDecoder(r.Body).Decode(made); {
	case err != nil:
		return refuse(http.StatusUnprocessableEntity, err.Error())
	case len(f.branches) == 0:
		return refuse(http.StatusUnprocessableEntity, "repo is empty")
	case f.releases[made.Tag] != nil:
		return refuse(http.StatusConflict, "release already exists")
	}
	made.ID = f.newID()
	f.releases[made.Tag], f.tags[made.ID] = made, made.Tag
	return http.StatusCreated, made
}

func (f *Fake) releaseOf(r *http.Request) *release {
	id, _ := strconv.ParseInt(r.PathValue("id"), 10, 64)
	if found := f.releases[f.tags[id]]; found != nil && found.ID == id {
		return found
	}
	return nil
}

func (f *Fake) deleteRelease(r *http.Request) (int, any) {
	found := f.releaseOf(r)
	if found == nil {
		return notFound()
	}
	delete(f.releases, found.Tag)
	return http.StatusNoContent, nil
}

func (f *Fake) postAsset(r *http.Request) (int, any) {
	content, _ := io.ReadAll(r.Body) // It is in memory already.
	found := f.releaseOf(r)
	switch {
	case found == nil:
		return notFound()
	case f.settings.Quota > 0 && f.assetBytes()+int64(len(content)) > f.settings.Quota:
		return refuse(http.StatusRequestEntityTooLarge, "quota exceeded")
	}
	added := &asset{f.newID(), r.URL.Query().Get("name"), len(content), content}
	found.Assets = append(found.Assets, added)
	f.counts.Uploads++
	return http.StatusCreated, added
}

func (f *Fake) assetBytes() (total int64) {
	for _, r := range f.releases {
		for _, a := range r.Assets {
			total += int64(a.Size)
		}
	}
	return total
}

func (f *Fake) deleteAsset(r *http.Request) (int, any) {
	found := f.releaseOf(r)
	if found == nil {
		return notFound()
	}
	found.Assets = slices.DeleteFunc(found.Assets, func(a *asset) bool { return fmt.Sprint(a.ID) == r.PathValue("asset") })
	return http.StatusNoContent, nil
}
