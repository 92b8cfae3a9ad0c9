package linkcheck

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/testutil/testforge"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/internal/testutil/testmega"
	"github.com/lifeplay-revival/reprise/internal/web"
)

func TestVerdicts(t *testing.T) {
	data := []byte("PK\x03\x04 the pack")
	file := web.File{Size: int64(len(data)), SHA256: safefile.HashBytes(data)}
	path := testkit.Write(t, filepath.Join(t.TempDir(), "pack.zip"), data)
	fake := testforge.NewFake(t)
	good := fake.PutAsset("v1", "good.zip", data)
	for name, c := range map[string]struct {
		link            string
		fault           testforge.Fault
		local, notLocal Verdict
	}{
		"the pack":           {good, nil, Confirmed, Confirmed},
		"another file":       {fake.PutAsset("v1", "other.zip", []byte("PK\x03\x04 another!")), nil, Dead, Dead},
		"no file":            {good + "x", nil, Dead, Dead},
		"a busy host":        {good, testforge.Status(http.StatusServiceUnavailable), Unknown, Unknown},
		"a bot wall":         {good, testforge.BotWall, Unknown, Unknown},
		"a cut connection":   {good, testforge.CutAnswer, Unknown, Unknown},
		"its Mega key":       {testmega.Link("a", data), nil, Confirmed, Unconfirmed},
		"another Mega key":   {testmega.Link("a", data[1:]), nil, Unconfirmed, Unconfirmed},
		"Mega's front page":  {"https://mega.nz/", nil, Dead, Dead},
		"no address of ours": {"pack.zip", nil, Dead, Dead},
	} {
		fake.Heal()
		fake.Fail(testforge.Always, nil, c.fault)
		local, err := Check(t.Context(), fake.Client(), c.link, Pack{file, path})
		notLocal, _ := Check(t.Context(), fake.Client(), c.link, Pack{file, ""})
		if local != c.local || notLocal != c.notLocal || (err == nil) != (local == Confirmed) {
			t.Errorf("%s: %v (%v) with the pack, and %v without", name, local, err, notLocal)
		}
	}
}

// A statusTransport answers every request itself, without a connection.
type statusTransport int

func (code statusTransport) RoundTrip(*http.Request) (*http.Response, error) {
	answer := httptest.NewRecorder()
	answer.WriteHeader(int(code))
	return answer.Result(), nil
}

func TestASharePageIsDeadOnlyIfItIsGone(t *testing.T) {
	for code, want := range map[int]Verdict{200: Unconfirmed, 403: Unconfirmed, 404: Dead, 429: Unknown} {
		t.Run(strconv.Itoa(code), func(t *testing.T) {
			client := web.New(web.Options{Transport: statusTransport(code), Clock: web.InstantClock{}})
			if got, err := Check(t.Context(), client, "https://example.itch.io/maps", Pack{}); got != want {
				t.Errorf("got %v, %v", got, err)
			}
		})
	}
}

func TestCheckBaseURL(t *testing.T) {
	testkit.Says(t, CheckBaseURL("https://github.com/a/b/tree/main"), "share page")
	testkit.Says(t, CheckBaseURL("https://mega.nz/folder/a"), "file names")
	testkit.Says(t, CheckBaseURL("https://a.example/?x"), "https://")
	testkit.OK(t, CheckBaseURL("https://github.com/a/b/releases/download/v1"))
}
