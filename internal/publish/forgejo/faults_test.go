package forgejo_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/internal/publish/forgejo"
	"github.com/lifeplay-revival/reprise/internal/testutil/testforge"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/internal/web"
)

func seeded(t *testing.T) (forge, *testforge.Fake, *forgejo.Repository) {
	f, fake := fakeForge(t)
	fake.Put("main", files{"catalog.json": []byte("1")})
	return f, fake, f.open()
}

func TestParseAddress(t *testing.T) {
	for text, want := range map[string]string{
		" https://Forge.test/team/maps/ ":                      "https://forge.test team/maps",
		"https://forge.test/team/maps.git":                     "https://forge.test team/maps",
		"https://forge.test/team/maps/releases":                "https://forge.test team/maps",
		"https://forge.test/team/maps/src/branch/main/a b?x#y": "https://forge.test team/maps",
		"https://forge.test:3000/git/team/maps/releases/tag/v": "https://forge.test:3000/git team/maps",
		"https://forge.test/team/releases/releases":            "https://forge.test team/releases",
		"https://forge.test/team":                              "https://HOST/OWNER/REPO",
		"https://forge.test/team/..":                           "https://HOST/OWNER/REPO",
		"http://forge.test/team/maps":                          "https://HOST/OWNER/REPO",
		"git@forge.test:team/maps.git":                         "https://HOST/OWNER/REPO",
		"https://me:secret@forge.test/team/maps":               forgejo.TokenVariable,
	} {
		a, err := forgejo.ParseAddress(text)
		if got := a.Site + " " + a.Name; err == nil && got != want || err != nil && !strings.HasSuffix(err.Error(), want) {
			t.Errorf("%s: got %s, %v", text, got, err)
		}
	}
	want := forgejo.Address{Site: "https://forge.test/git", Name: "team/maps"}
	if got, branch, ok := forgejo.ParseFileURL(want.FileURL("é/#1", "a.json"), "a.json"); got != want || branch != "é/#1" || !ok {
		t.Errorf("got %v, %q, %v", got, branch, ok)
	}
}

func TestAPageIsNeitherACommitNorAFile(t *testing.T) {
	f, fake, r := seeded(t)
	fake.Fail(1, testforge.IsCommit, testforge.BotWall)
	wantCause(t, f.commit(r, files{"catalog.json": []byte("2")}), web.ErrPage)
	for _, fault := range []testforge.Fault{testforge.BotWall, testforge.Status(http.StatusNotFound)} {
		fake.Fail(1, testforge.IsRaw, fault)
		if data, err := r.ReadFile(t.Context(), f.head(r), "catalog.json", 1000); err == nil || errors.Is(err, fs.ErrNotExist) {
			t.Errorf("got %q, %v", data, err)
		}
	}
	fake.Fail(1, nil, testforge.Status(http.StatusForbidden))
	_, err := f.tryOpen(f.address, f.token)
	wantCause(t, err, web.ErrPage)
}

func TestTheTokenGoesOnlyToTheAPI(t *testing.T) {
	f, fake, r := seeded(t)
	fake.Fail(testforge.Always, nil, func(w http.ResponseWriter, req *http.Request, next http.Handler) {
		if (req.Header.Get("Authorization") != "") != strings.HasPrefix(req.URL.Path, "/api/") {
			t.Errorf("%s: Authorization %q", req.URL, req.Header.Get("Authorization"))
		}
		next.ServeHTTP(w, req)
	})
	pack, _ := newPack(t, "Oslo")
	_, err := r.Upload(t.Context(), pack)
	testkit.OK(t, errors.Join(err, f.commit(r, files{"a": []byte("a")})))
}

func TestRefusedUploadsLeaveNoRelease(t *testing.T) {
	for cause, change := range map[error]func(*testforge.Settings){
		forgejo.ErrQuota:    func(s *testforge.Settings) { s.Quota = 1000 },
		forgejo.ErrTooLarge: func(s *testforge.Settings) { s.MaxBody = 1000 },
		forgejo.ErrNoPush:   func(s *testforge.Settings) { s.NoPush = true },
	} {
		_, fake, r := seeded(t)
		fake.Configure(change)
		pack, _ := newPack(t, "Oslo")
		_, err := r.Upload(t.Context(), pack)
		wantCause(t, err, cause)
		if len(fake.Releases()) > 0 || forgejo.StopsUploads(err) == errors.Is(err, forgejo.ErrTooLarge) {
			t.Errorf("%v: left %v, and stops uploads: %v", err, fake.Releases(), forgejo.StopsUploads(err))
		}
	}
}

func TestAnInterruptedOrChangedPackLeavesNoRelease(t *testing.T) {
	_, fake, r := seeded(t)
	pack, data := newPack(t, "Oslo")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	fake.Fail(1, testforge.IsUpload, func(w http.ResponseWriter, req *http.Request, next http.Handler) {
		cancel()
		testforge.Cut(w, req, next)
	})
	if _, err := r.Upload(ctx, pack); !errors.Is(err, context.Canceled) || len(fake.Releases()) > 0 {
		t.Errorf("got %v, and left %v", err, fake.Releases())
	}
	data[10]++
	testkit.Write(t, pack.Path, data)
	_, err := r.Upload(t.Context(), pack)
	testkit.Says(t, err, "has changed")
	if len(fake.Releases()) > 0 {
		t.Errorf("left %v", fake.Releases())
	}
}

func TestAGoodUploadOutlivesAFailedReadBack(t *testing.T) {
	for _, fault := range []testforge.Fault{testforge.BotWall, testforge.Status(http.StatusServiceUnavailable), testforge.CutAnswer} {
		_, fake, r := seeded(t)
		pack, _ := newPack(t, "Oslo")
		fake.Fail(testforge.Always, testforge.IsDownload, fault)
		for range 2 {
			_, err := r.Upload(t.Context(), pack)
			testkit.Says(t, err, "can't be read back")
		}
		fake.Heal()
		if got, err := r.Upload(t.Context(), pack); err != nil || got.Sent || fake.Counts().Uploads != 1 {
			t.Errorf("got %+v, %v after %d uploads", got, err, fake.Counts().Uploads)
		}
	}
}

func TestAWrongFileStaysAndThePackTakesTheNextTag(t *testing.T) {
	_, fake, r := seeded(t)
	pack, _ := newPack(t, "Oslo")
	wrong := fake.PutAsset(pack.Tag(), pack.Zip, []byte("PK other"))
	got, err := r.Upload(t.Context(), pack)
	if _, stays := fake.Fetch(wrong); got.URL != r.AssetURL(pack.Tag()+"-2", pack.Zip) || !stays {
		t.Errorf("got %+v, %v; the wrong file stays: %v", got, err, stays)
	}
}

func TestAnUploadCostsTheSameInALargeRepository(t *testing.T) {
	f, fake, r := seeded(t)
	many := files{}
	for i := range 2790 {
		fake.PutAsset(fmt.Sprint("tag", i), "pack.zip", nil)
		many[fmt.Sprint(i, ".png")] = []byte{1}
	}
	fake.Put("main", many)
	if got := len(f.head(r).Blobs); got != 2791 {
		t.Errorf("Head lists %d files", got)
	}
	pack, _ := newPack(t, "Oslo")
	before := fake.Counts()
	_, err := r.Upload(t.Context(), pack)
	testkit.OK(t, err)
	if after := fake.Counts(); after.Requests-before.Requests != 5 || after.BytesOut-before.BytesOut > pack.Size+1000 {
		t.Errorf("from %+v to %+v", before, after)
	}
}

func TestSuccessIsTrueWhateverFails(t *testing.T) {
	faults := []testforge.Fault{
		testforge.BotWall, testforge.Cut, testforge.CutAnswer, testforge.TooManyRequests(0), testforge.Status(http.StatusBadGateway),
		testforge.AfterWork(testforge.Status(http.StatusGatewayTimeout)), testforge.AfterWork(testforge.BotWall),
	}
	f, fake, r := seeded(t)
	random, successes := rand.New(rand.NewPCG(1, 2)), 0
	for step := range 60 {
		seen := f.head(r)
		for _, fault := range faults {
			fake.Fail(2, func(*http.Request) bool { return random.IntN(20) == 0 }, fault)
		}
		content := fmt.Sprint("step ", step)
		_, commitErr := r.Commit(t.Context(), seen, "Step", files{"catalog.json": []byte(content)})
		pack, data := newPack(t, fmt.Sprint("City", step%30))
		upload, uploadErr := r.Upload(t.Context(), pack)
		fake.Heal()
		if commitErr == nil && string(fake.Files("main")["catalog.json"]) != content || errors.Is(commitErr, forgejo.ErrConflict) {
			t.Errorf("step %d: the commit is misreported: %v", step, commitErr)
		}
		if served, _ := fake.Fetch(upload.URL); uploadErr == nil && string(served) != string(data) {
			t.Errorf("step %d: %s doesn't serve the pack", step, upload.URL)
		}
		if commitErr == nil && uploadErr == nil {
			successes++
		}
	}
	if counts := fake.Counts(); successes < 10 || successes == 60 || counts.Uploads > 30 || counts.Commits > 60 {
		t.Errorf("%d steps worked, with %+v", successes, counts)
	}
}
