package main

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/forgejo"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/testutil/testforge"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/internal/testutil/testmega"
)

func TestPublishToARealGitea(t *testing.T) {
	if testing.Short() {
		t.Skip("starts Gitea")
	}
	t.Parallel()
	forge := testforge.New(t)
	for _, c := range []struct {
		name string
		test func(*testing.T, repository)
	}{
		{"first-bundle", firstBundleGetsTheSecondLot},
		{"refusals", refusalsComeBeforeAnyUpload},
		{"kills", killsAndCutsLeaveNoDuplicate},
		{"colleagues", twoPublishersKeepEachOthersCities},
		{"dead-links", deadLinksAreShownAndRestored},
		{"other-hosts", otherHostsAreCheckedFirst},
		{"many", moreThanFiftyReleases},
	} {
		t.Run(c.name, func(t *testing.T) { c.test(t, newRepository(t, forge, c.name)) })
	}
}

func firstBundleGetsTheSecondLot(t *testing.T, r repository) {
	w := r.newPublisher("Oslo", "Pau")
	w.base(fixtures.PackOptions{City: "Riga"}) // an earlier pack, with no map here
	citymaps := filepath.Join(t.TempDir(), "citymaps.exe")
	if out, err := exec.Command("go", "build", "-o", citymaps, "../citymaps").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	base := fixtures.PackOptions{City: "Pau"}
	w.remove("old/" + base.ZipName()) // or it would be published as an earlier pack
	w.produce(0, "--only", "Oslo")

	before := testkit.Tree(t, w.path("night"))
	testkit.Has(t, w.run(0, r.publishArgs("--dry-run")...), "PUBLISH Oslo: to upload", "would upload 2 packs")
	if after := testkit.Tree(t, w.path("night")); fmt.Sprint(after) != fmt.Sprint(before) || r.file("README.md") != nil {
		t.Error("the dry run has written something")
	}

	r.forge.SetHook(func(w http.ResponseWriter, req *http.Request, gitea http.Handler) {
		if !strings.HasPrefix(req.URL.Path, "/api/") && req.Header.Get("Authorization") != "" {
			t.Errorf("%s is read with the token", req.URL)
		}
		gitea.ServeHTTP(w, req)
	})
	said := w.run(0, r.publishArgs()...)
	testkit.Has(t, said, "PUBLISH Oslo: uploaded", "PUBLISH Riga: uploaded", "HOSTED "+r.url+"/raw/branch/main/LPCityMaps.json")
	lacks(t, said+fmt.Sprint(testkit.Tree(t, w.path("night"))), r.forge.Token)
	r.offers("Oslo", "Riga")
	w.is("Oslo", state.Published)
	w.viewsAgree(map[string]cityStatusJSON{"Oslo": w.status()["Oslo"]})
	testkit.Has(t, w.run(0, "status", "night"), "LINK Oslo: confirmed by hash on 20")
	testkit.Has(t, w.read("night/report.html"), "confirmed by hash on 20")

	w.run(0, "bundle", "night", "-o", "first.zip", "--program", citymaps)
	bundle, err := zip.OpenReader(w.path("first.zip"))
	testkit.OK(t, err)
	defer bundle.Close()
	testkit.OK(t, os.CopyFS(w.path("player"), bundle))
	testkit.Has(t, w.read("player/README.txt"), "asks "+strings.TrimPrefix(r.forge.URL, "https://"), "Set-up", "protected your PC")
	testkit.OK(t, fixtures.WriteGame(w.path("game")))
	play := func(args ...string) string {
		cmd := exec.Command(w.path("player/citymaps.exe"), append(args, "--game", w.path("game"))...)
		cmd.Env = append(os.Environ(), "HOME="+w.path("home"), "XDG_CONFIG_HOME=", "XDG_CACHE_HOME=", "XDG_DATA_HOME=", "SSL_CERT_FILE="+r.forge.CertFile)
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("citymaps %q: %v: %s", args, err, out)
		}
		return string(out)
	}
	lacks(t, play("list"), "Pau")

	// A confirmed pack may be deleted. The second lot needs no --to.
	w.remove(packOf("Oslo"))
	w.base(base)
	w.produce(0)
	if w.exists(packOf("Oslo")) {
		t.Error("a confirmed pack was made again")
	}
	testkit.Has(t, w.folderStatus().Next, "1 city to publish: run reprise publish night")
	w.run(0, "publish", "night")
	r.offers("Oslo", "Pau", "Riga")
	testkit.Has(t, play("install", "Pau", "--accept-licence"), "Installed")
	testkit.Has(t, w.run(0, "publish", "night"), "up to date")
	if commits := r.commits(); commits != 3 {
		t.Errorf("%d commits, want a README and one for each lot", commits)
	}

	w.produce(0, "--withdraw", "oslo")
	testkit.Has(t, w.folderStatus().Next, "the hosted index still has Oslo, which is withdrawn: run reprise publish")
	w.run(0, "publish", "night")
	r.offers("Pau", "Riga")
	r.hasAssets(3)
	lacks(t, play("list"), "Oslo")
	w.run(0, "publish", "night", "--withdraw=")
	r.offers("Oslo", "Pau", "Riga")
}

func refusalsComeBeforeAnyUpload(t *testing.T, r repository) {
	w := r.newPublisher("Oslo", "Pau")
	w.run(0, "produce", "maps", "-o", "night", "--packs", "old")
	testkit.Has(t, w.run(1, "publish", "night"), "add --to")
	testkit.Has(t, w.run(1, r.publishArgs()...), "License.txt is missing", "--licences")
	args := r.publishArgs("--licences", "texts")
	readOnly, err := r.forge.NewToken("read:repository")
	testkit.OK(t, err)
	for token, want := range map[string]string{"": "there is no token", strings.Repeat("ab", 20): "the token is refused", readOnly: "permission to write"} {
		stranger := w
		stranger.env = append(slices.Clip(w.env), forgejo.TokenVariable+"="+token)
		testkit.Has(t, stranger.run(1, args...), want, forgejo.TokenVariable)
	}
	testkit.Has(t, w.run(1, "publish", "night", "--to", r.url+"x"), "no such repository", "create it")
	testkit.OK(t, r.forge.API(http.MethodPatch, r.api, `{"private": true}`, nil))
	testkit.Has(t, w.run(1, args...), "is private", "make it and its owner public")
	testkit.OK(t, r.forge.API(http.MethodPatch, r.api, `{"private": false}`, nil))
	r.forge.SetHook(func(w http.ResponseWriter, req *http.Request, gitea http.Handler) {
		if strings.Contains(req.URL.Path, "/raw/branch/") {
			http.Redirect(w, req, "/user/login", http.StatusSeeOther)
		} else {
			gitea.ServeHTTP(w, req)
		}
	})
	testkit.Has(t, w.run(1, args...), "players can't read its files: it asks them to sign in")
	r.hasAssets(0)

	w.base(fixtures.PackOptions{City: "Riga", PayloadSize: 2 << 20})
	r.forge.SetHook(func(w http.ResponseWriter, req *http.Request, gitea http.Handler) {
		if strings.HasSuffix(req.URL.Path, "/settings/attachment") {
			fmt.Fprint(w, `{"enabled": true, "max_size": 1}`)
		} else {
			gitea.ServeHTTP(w, req)
		}
	})
	said := w.run(1, args...)
	early, _, _ := strings.Cut(said, "uploaded")
	testkit.Has(t, early, "Riga", "the forge takes at most 1.0 MiB", "MAX_SIZE")
	r.offers("Oslo", "Pau")

	testkit.OK(t, r.forge.API(http.MethodPost, r.api+"/branch_protections", `{"rule_name": "main"}`, nil))
	testkit.Has(t, w.run(1, args...), "its branch main is protected")
	r.hasAssets(2)
}

func killsAndCutsLeaveNoDuplicate(t *testing.T, r repository) {
	w := r.newPublisher("Oslo", "Pau", "Riga")
	w.produce(0)
	// kill runs publish up to a request, lets the forge have some of it, and kills the program before any answer.
	kill := func(at func(*http.Request) bool, share int64) {
		t.Helper()
		reached := make(chan struct{})
		r.forge.SetHook(func(w http.ResponseWriter, req *http.Request, gitea http.Handler) {
			if !at(req) {
				gitea.ServeHTTP(w, req)
				return
			}
			body, _ := io.ReadAll(req.Body)
			req.Body = io.NopCloser(bytes.NewReader(body[:int64(len(body))*share/100]))
			req.Header.Del("Expect")
			gitea.ServeHTTP(httptest.NewRecorder(), req)
			reached <- struct{}{}
			<-req.Context().Done()
		})
		cmd := w.command(r.publishArgs()...)
		testkit.OK(t, cmd.Start())
		ended := make(chan error)
		go func() { ended <- cmd.Wait() }()
		select {
		case <-reached:
			testkit.OK(t, cmd.Process.Kill())
			<-ended
		case err := <-ended:
			t.Fatalf("publish ended before the kill: %v", err)
		}
		r.forge.SetHook(nil)
	}
	kill(isUpload, 50)
	r.hasAssets(0)
	kill(isUpload, 100)
	r.hasAssets(1)
	r.offers()

	// A cut fails one pack, and so does one that the forge stores wrong. The third is published.
	r.forge.SetHook(func(w http.ResponseWriter, req *http.Request, gitea http.Handler) {
		switch {
		case isUpload(req) && strings.Contains(req.URL.RawQuery, "pau"):
			panic(http.ErrAbortHandler)
		case isUpload(req):
			body, _ := io.ReadAll(req.Body)
			body[len(body)/2]++
			req.Body = io.NopCloser(bytes.NewReader(body))
		}
		gitea.ServeHTTP(w, req)
	})
	testkit.Has(t, w.run(1, r.publishArgs()...), "PUBLISH Oslo: already uploaded", "PUBLISH Pau: failed", "came back changed")
	r.offers("Oslo")
	r.hasAssets(1)

	kill(isCommit, 50)
	r.offers("Oslo")
	testkit.Has(t, w.produce(0), "INDEX Pau: to publish")
	w.is("Pau", state.Packed, "the hosted index doesn't have it yet")
	kill(isCommit, 100)
	testkit.Has(t, w.run(0, r.publishArgs()...), "up to date")
	w.is("Pau", state.Published)
	r.offers("Oslo", "Pau", "Riga")
	r.hasAssets(3)
}

func twoPublishersKeepEachOthersCities(t *testing.T, r repository) {
	a, b := r.newPublisher("Oslo", "Riga"), r.newPublisher("Pau", "Riga")
	a.produce(0)
	b.produce(0)
	// B publishes between A's last look at the repository and A's commit.
	var overtaken atomic.Bool
	r.forge.SetHook(func(w http.ResponseWriter, req *http.Request, gitea http.Handler) {
		if isCommit(req) && r.file("README.md") != nil && !overtaken.Swap(true) {
			if out, err := b.command(r.publishArgs()...).CombinedOutput(); err != nil {
				t.Errorf("%v: %s", err, out)
			}
		}
		gitea.ServeHTTP(w, req)
	})
	a.run(0, r.publishArgs()...)
	r.offers("Oslo", "Pau", "Riga")
	r.pictures("Oslo", "Pau", "Riga")
	r.hasAssets(3)
	a.is("Pau", state.Published, "made elsewhere")
	b.run(0, r.publishArgs()...)
	if commits := r.commits(); commits != 3 {
		t.Errorf("%d commits, want a README and one of each", commits)
	}

	// A's withdrawal holds against B, who has the pack too.
	a.run(0, r.publishArgs("--withdraw", "Riga")...)
	b.run(0, r.publishArgs()...)
	r.offers("Oslo", "Pau")
	b.is("Riga", state.Withdrawn, "another folder")

	// A remade pack has an address of its own, and B doesn't put the old one back.
	old := a.entry("Oslo")
	a.produce(0, "--collection", "Another", "--redo")
	a.run(0, r.publishArgs()...)
	b.run(0, r.publishArgs()...)
	if now := b.entry("Oslo"); now.SHA256 != a.hash(packOf("Oslo")) || now.SHA256 == old.SHA256 || r.download(old.URLs[0]) == nil {
		t.Errorf("got %+v after %+v", now, old)
	}
	r.offers("Oslo", "Pau")

	// Nor does a third folder replace A's pack with its own of that version.
	c := r.newPublisher("Oslo")
	c.produce(0)
	testkit.Has(t, c.run(1, r.publishArgs()...), "another folder has published its own 1.0.2 pack")
	c.remove(packOf("Oslo"))
	c.produce(0)
	c.run(0, r.publishArgs()...)
	c.is("Oslo", state.Published)
	r.hasAssets(4)
}

func deadLinksAreShownAndRestored(t *testing.T, r repository) {
	w := r.newPublisher("Oslo", "Pau")
	w.produce(0)
	w.run(0, r.publishArgs()...)
	r.deleteAsset(w.entry("Oslo"))
	w.remove(packOf("Pau"))
	r.forge.SetHook(func(w http.ResponseWriter, req *http.Request, gitea http.Handler) {
		if req.Method != http.MethodGet || req.Header.Get("Authorization") != "" {
			t.Errorf("--check sends %s %s, or the token", req.Method, req.URL)
		}
		gitea.ServeHTTP(w, req)
	})
	testkit.Has(t, w.run(1, "publish", "night", "--check"), "CHECK Oslo: dead", "404 Not Found", "CHECK Pau: confirmed by size and ends")
	r.forge.SetHook(func(_ http.ResponseWriter, req *http.Request, _ http.Handler) { t.Errorf("%s is asked for", req.URL) })
	w.produce(0)
	w.is("Oslo", state.Packed, "its link is dead")
	w.viewsAgree(map[string]cityStatusJSON{"Pau": w.status()["Pau"]})
	testkit.Has(t, w.run(0, "status", "night"), "FAILED Oslo: ", "was found dead on 20")
	testkit.Has(t, w.read("night/report.html"), "was found dead on 20")
	if published := w.table()["Oslo"]["published"]; published != "no" {
		t.Errorf("the table says %q", published)
	}
	r.forge.SetHook(nil)
	testkit.Has(t, w.run(0, "publish", "night"), "PUBLISH Oslo: uploaded")
	w.is("Oslo", state.Published)
	lacks(t, w.read("night/report.html"), "found dead")
	r.offers("Oslo", "Pau")

	// Another file in its place stays, and the pack takes a new address.
	was := w.entry("Oslo")
	release := r.deleteAsset(was)
	testkit.OK(t, r.forge.API(http.MethodPost, fmt.Sprint(r.api, "/releases/", release.ID, "/assets?name=", was.Zip), "another file", nil))
	w.run(0, "publish", "night")
	r.offers("Oslo", "Pau")
	if now := w.entry("Oslo").URLs; len(now) != 1 || now[0] == was.URLs[0] || string(r.download(was.URLs[0])) != "another file" {
		t.Errorf("got %v", now)
	}

	// A deleted pack whose link dies is made again, since that needs no engine.
	r.deleteAsset(w.entry("Pau"))
	testkit.Has(t, w.run(1, "publish", "night"), "Pau", "404 Not Found")
	w.produce(0)
	w.run(0, "publish", "night")
	r.offers("Oslo", "Pau")
	cmd := w.command("publish", "night", "--check", "--full", "--json")
	out, err := cmd.Output()
	var checked publishJSON
	testkit.OK(t, err)
	if json.Unmarshal(out, &checked) != nil || len(checked.Links) != 2 || checked.Links[0].By != "hash" {
		t.Errorf("got %s", out)
	}
}

func otherHostsAreCheckedFirst(t *testing.T, r repository) {
	w := r.newPublisher("Oslo", "Pau")
	w.produce(0)
	onMega := testmega.Link("upload", []byte(w.read(packOf("Oslo"))))
	w.write("links.txt", onMega+"\nPau;"+r.forge.URL+"/no/such/file\n")
	w.produce(0, "--links", "links.txt")
	w.run(0, r.publishArgs()...)
	r.offers("Oslo", "Pau")
	r.hasAssets(1)
	testkit.Has(t, string(r.file("LPCityMaps.json")), onMega)
	w.produce(0, "--links", "links.txt")
	testkit.Has(t, w.folderStatus().Next, "nothing is left")
}

func moreThanFiftyReleases(t *testing.T, r repository) {
	w := r.newPublisher("Oslo")
	cities := []string{"Oslo"}
	for i := range 52 {
		cities = append(cities, fmt.Sprintf("Town%02d", i))
		w.base(fixtures.PackOptions{City: cities[i+1]})
	}
	w.produce(0)
	w.run(0, r.publishArgs()...)
	r.deleteAsset(w.entry("Oslo")) // the oldest release, on the second page
	var downloads atomic.Int32
	r.forge.SetHook(func(w http.ResponseWriter, req *http.Request, gitea http.Handler) {
		if strings.Contains(req.URL.Path, "/releases/download/") {
			downloads.Add(1)
		}
		gitea.ServeHTTP(w, req)
	})
	testkit.Has(t, w.run(0, r.publishArgs()...), "uploaded 1 pack")
	if n := downloads.Load(); n != 2 {
		t.Errorf("%d downloads, want one that fails and one that reads it back", n)
	}
	r.hasAssets(len(cities))
	r.offers(cities...)
}
