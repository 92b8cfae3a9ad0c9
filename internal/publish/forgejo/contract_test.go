package forgejo_test

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"path/filepath"
	"slices"
	"testing"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/publish/forgejo"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/testutil/testforge"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/internal/web"
)

type files = map[string][]byte

// A forge is the fake or Gitea, with an empty repository.
type forge struct {
	t              *testing.T
	address, token string
	client         *web.Client
	// fail gives a fault the next request that matches.
	fail func(testforge.Match, testforge.Fault)
	// set makes one of the changes that the contract names.
	set      func(change string)
	releases func() map[string][]string
	// readToken may only read. The fake has none.
	readToken string
}

func fakeForge(t *testing.T) (forge, *testforge.Fake) {
	fake := testforge.NewFake(t)
	set := func(change string) {
		fake.Configure(func(s *testforge.Settings) {
			s.SignedCommits, s.Protected, s.Archived, s.Private = change == "signed", change == "protected", change == "archived", change == "private"
			switch change {
			case "lfs":
				s.LFS = "*.png"
			case "default branch":
				s.DefaultBranch = "next/one"
			}
		})
	}
	fail := func(match testforge.Match, fault testforge.Fault) { fake.Fail(1, match, fault) }
	return forge{t, fake.Repository, fake.Token, fake.Client(), fail, set, fake.Releases, ""}, fake
}

func giteaForge(t *testing.T) forge {
	gitea := testforge.New(t)
	address, err := gitea.NewRepository("maps")
	testkit.OK(t, err)
	const api = "/repos/" + testforge.Owner + "/maps"
	f := forge{t: t, address: address, token: gitea.Token, client: web.New(web.Options{Transport: gitea.Client.Transport, Clock: web.InstantClock{}})}
	f.readToken, err = gitea.NewToken("read:repository")
	testkit.OK(t, err)
	f.fail = func(match testforge.Match, fault testforge.Fault) {
		gitea.SetHook(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			if !match(r) {
				next.ServeHTTP(w, r)
				return
			}
			gitea.SetHook(nil)
			fault(w, r, next)
		})
	}
	f.set = func(change string) {
		for _, call := range map[string][][3]string{
			"lfs":            {{"POST", "/contents/.gitattributes", `{"content": "Ki5wbmcgZmlsdGVyPWxmcyBkaWZmPWxmcyBtZXJnZT1sZnMgLXRleHQK"}`}}, // *.png filter=lfs …
			"default branch": {{"POST", "/branches", `{"new_branch_name": "next/one"}`}, {"PATCH", "", `{"default_branch": "next/one"}`}},
			"signed":         {{"POST", "/branch_protections", `{"rule_name": "main", "enable_push": true, "require_signed_commits": true}`}},
			"protected":      {{"PATCH", "/branch_protections/main", `{"enable_push": false, "require_signed_commits": false}`}},
			"archived":       {{"DELETE", "/branch_protections/main", ""}, {"PATCH", "", `{"archived": true}`}},
			"private":        {{"PATCH", "", `{"archived": false, "private": true}`}},
		}[change] {
			testkit.OK(t, gitea.API(call[0], api+call[1], call[2], nil))
		}
	}
	f.releases = func() map[string][]string {
		var list []struct {
			Tag    string `json:"tag_name"`
			Assets []struct{ Name string }
		}
		testkit.OK(t, gitea.API(http.MethodGet, api+"/releases", "", &list))
		all := map[string][]string{}
		for _, release := range list {
			all[release.Tag] = nil
			for _, asset := range release.Assets {
				all[release.Tag] = append(all[release.Tag], asset.Name)
			}
		}
		return all
	}
	return f
}

func (f forge) tryOpen(address, token string) (*forgejo.Repository, error) {
	parsed, err := forgejo.ParseAddress(address)
	testkit.OK(f.t, err)
	return forgejo.Open(f.t.Context(), f.client, parsed, token)
}

func (f forge) open() *forgejo.Repository {
	f.t.Helper()
	r, err := f.tryOpen(f.address, f.token)
	testkit.OK(f.t, err)
	return r
}

func (f forge) head(r *forgejo.Repository) forgejo.Tree {
	f.t.Helper()
	tree, err := r.Head(f.t.Context(), "main")
	testkit.OK(f.t, err)
	return tree
}

func (f forge) commit(r *forgejo.Repository, changes files) error {
	f.t.Helper()
	_, err := r.Commit(f.t.Context(), f.head(r), "Change", changes)
	return err
}

func newPack(t *testing.T, city string) (forgejo.Pack, []byte) {
	data := append([]byte("PK\x03\x04"), bytes.Repeat([]byte(city), 1000)...)
	path := testkit.Write(t, filepath.Join(t.TempDir(), "pack.zip"), data)
	return forgejo.Pack{City: city, ID: "MAPDL1-" + city, Version: "1.0.2", Zip: city + ".zip", Path: path, Size: int64(len(data)), SHA256: safefile.HashBytes(data)}, data
}

// wantCause checks that err has that cause, and a next step.
func wantCause(t *testing.T, err, cause error) {
	t.Helper()
	if !errors.Is(err, cause) || web.IsTemporary(err) {
		t.Fatalf("got %v, want %v", err, cause)
	}
	if _, next := hint.Split(err); next == "" {
		t.Errorf("no next step: %v", err)
	}
}

func TestContractOfTheFake(t *testing.T) {
	f, _ := fakeForge(t)
	f.checkContract()
}

func TestContractOfGitea(t *testing.T) {
	if testing.Short() {
		t.Skip("Gitea takes seconds to start")
	}
	t.Parallel()
	giteaForge(t).checkContract()
}

func (f forge) checkContract() {
	f.checkEmptyRepository()
	f.checkFiles()
	f.checkUploads()
	f.checkSettings()
}

func (f forge) checkEmptyRepository() {
	t, ctx := f.t, f.t.Context()
	_, err := f.tryOpen(f.address+"2", f.token)
	wantCause(t, err, forgejo.ErrNoRepository)
	_, err = f.tryOpen(f.address, "wrong")
	wantCause(t, err, forgejo.ErrBadToken)
	r := f.open()
	if want := (forgejo.Facts{DefaultBranch: "main", Empty: true, HasReleases: true, MayPush: true}); r.Facts != want {
		t.Errorf("got %+v", r.Facts)
	}
	testkit.OK(t, r.CheckWritable(ctx, "main"))
	if names, err := r.Branches(ctx); len(names) > 0 || err != nil || f.head(r).Commit != "" {
		t.Errorf("branches of an empty repository: %q, %v", names, err)
	}
	pack, _ := newPack(t, "Oslo")
	_, err = r.Upload(ctx, pack)
	wantCause(t, err, forgejo.ErrEmpty)
}

func (f forge) checkFiles() {
	t, ctx, r := f.t, f.t.Context(), f.open()
	const odd = "Data/Licenses/é #1 100%.txt"
	written := files{"catalog.json": []byte("1"), odd: []byte("<html>terms\r\n"), "empty": {}}
	first, err := r.Commit(ctx, f.head(r), "First", written)
	testkit.OK(t, err)
	reader, err := f.tryOpen(f.address+"/releases", "")
	testkit.OK(t, err)
	wantCause(t, reader.CheckWritable(ctx, "main"), forgejo.ErrNoToken)
	tree := f.head(reader)
	if fmt.Sprint(tree) != fmt.Sprint(first) {
		t.Errorf("Commit returned %v, and Head %v", first, tree)
	}
	for path, want := range written {
		if got, err := reader.ReadFile(ctx, tree, path, 100); !bytes.Equal(got, want) || err != nil {
			t.Errorf("%s: got %q, %v", path, got, err)
		}
	}
	if _, err := reader.ReadFile(ctx, tree, "absent", 100); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("an absent file: %v", err)
	}
	_, err = f.client.GetFresh(ctx, r.FileURL("main", "absent"), 100)
	if !errors.Is(err, web.ErrNotFound) {
		t.Errorf("the address of an absent file: %v", err)
	}
	_, err = r.Head(ctx, "absent")
	wantCause(t, err, forgejo.ErrNoBranch)

	f.fail(testforge.IsCommit, testforge.AfterWork(testforge.Status(http.StatusBadGateway)))
	second, err := r.Commit(ctx, first, "Its answer is lost", files{"catalog.json": []byte("2"), "new": []byte("theirs")})
	testkit.OK(t, err)
	for _, stale := range []string{"catalog.json", "new"} {
		_, err = r.Commit(ctx, first, "Too late", files{stale: []byte("ours"), "other": []byte("ours")})
		wantCause(t, err, forgejo.ErrConflict)
	}
	if got, err := f.client.GetFresh(ctx, r.FileURL("main", "catalog.json"), 100); string(got) != "2" || f.head(r).Commit != second.Commit {
		t.Errorf("after the conflicts, players read %q, %v", got, err)
	}
}

func (f forge) checkUploads() {
	t, ctx, r := f.t, f.t.Context(), f.open()
	oslo, _ := newPack(t, "Oslo")
	want := f.address + "/releases/download/MAPDL1-Oslo-1.0.2-" + oslo.SHA256[:12] + "/Oslo.zip"
	f.fail(testforge.IsUpload, testforge.CutAnswer)
	for _, sent := range []bool{true, false} {
		if got, err := r.Upload(ctx, oslo); got != (forgejo.Upload{URL: want, Sent: sent}) || err != nil {
			t.Errorf("got %+v, %v", got, err)
		}
	}
	testkit.OK(t, f.client.ProveByEnds(ctx, want, web.File{Size: oslo.Size, SHA256: oslo.SHA256}, oslo.Path))

	// A colleague uploads the same pack while ours is on its way.
	rome, _ := newPack(t, "Rome")
	f.fail(testforge.IsUpload, func(w http.ResponseWriter, req *http.Request, next http.Handler) {
		if _, err := r.Upload(ctx, rome); err != nil {
			t.Error(err)
		}
		next.ServeHTTP(w, req)
	})
	_, err := r.Upload(ctx, rome)
	testkit.OK(t, err)

	pau, _ := newPack(t, "Pau")
	f.fail(testforge.IsUpload, testforge.Status(http.StatusRequestEntityTooLarge))
	_, err = r.Upload(ctx, pau)
	wantCause(t, err, forgejo.ErrTooLarge)
	if got := f.releases(); fmt.Sprint(got) != fmt.Sprint(map[string][]string{oslo.Tag(): {"Oslo.zip"}, rome.Tag(): {"Rome.zip"}}) {
		t.Errorf("want one file for each upload and no empty release, got %v", got)
	}
	_, err = r.Upload(ctx, pau)
	testkit.OK(t, err)
}

func (f forge) checkSettings() {
	t, ctx, r := f.t, f.t.Context(), f.open()
	f.set("lfs")
	wantCause(t, f.commit(r, files{"Data/a.png": []byte("\x89PNG")}), web.ErrLFSPointer)
	_, err := r.ReadFile(ctx, f.head(r), "Data/a.png", 1000)
	wantCause(t, err, web.ErrLFSPointer)

	f.set("default branch")
	names, err := r.Branches(ctx)
	slices.Sort(names)
	if !slices.Equal(names, []string{"main", "next/one"}) || f.open().DefaultBranch != "next/one" {
		t.Errorf("got %q, %v", names, err)
	}
	testkit.OK(t, f.commit(r, files{"catalog.json": []byte("3")}))
	if got, err := f.client.GetFresh(ctx, r.FileURL("next/one", "catalog.json"), 100); string(got) != "2" {
		t.Errorf("the other branch has %q, %v", got, err)
	}

	change := files{"catalog.json": []byte("4")}
	if f.readToken != "" {
		reader, err := f.tryOpen(f.address, f.readToken)
		testkit.OK(t, err)
		wantCause(t, f.commit(reader, change), forgejo.ErrBadToken)
	}
	f.set("signed")
	wantCause(t, f.commit(r, change), forgejo.ErrSignedCommits)
	f.set("protected")
	wantCause(t, r.CheckWritable(ctx, "main"), forgejo.ErrProtected)
	wantCause(t, f.commit(r, change), forgejo.ErrProtected)
	f.set("archived")
	wantCause(t, f.open().CheckWritable(ctx, "main"), forgejo.ErrReadOnly)
	wantCause(t, f.commit(r, change), forgejo.ErrReadOnly)
	f.set("private")
	_, err = f.tryOpen(f.address, f.token)
	wantCause(t, err, forgejo.ErrPrivate)
	_, err = f.tryOpen(f.address, "")
	wantCause(t, err, forgejo.ErrNoRepository)
}
