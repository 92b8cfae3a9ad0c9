package forgejo

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

// What a real forge does is tested through publish. These are the answers that Gitea can't be made to give.

func TestParseAddress(t *testing.T) {
	for text, want := range map[string]Address{
		"https://Forge.example/team/maps":           {"https://forge.example", "team/maps"},
		"https://forge.example/team/maps.git/":      {"https://forge.example", "team/maps"},
		"https://forge.example:3000/git/team/maps/": {"https://forge.example:3000/git", "team/maps"},
		"http://forge.example/team/maps":            {},
		"https://forge.example/team":                {},
		"https://me:secret@forge.example/team/maps": {},
		"git@forge.example:team/maps.git":           {},
	} {
		if got, err := ParseAddress(text); got != want || (err == nil) != (want != Address{}) {
			t.Errorf("%s: got %v, %v", text, got, err)
		}
	}
}

// A fakeWeb answers in place of the network.
type fakeWeb func(http.ResponseWriter, *http.Request)

func (f fakeWeb) RoundTrip(r *http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	f(w, r)
	return w.Result(), nil
}

const token = "0123456789abcdef"

var address = Address{"https://forge.example", "team/maps"}

func TestTheTokenGoesToTheForgeAlone(t *testing.T) {
	for _, to := range []string{"https://other.example/", "https://cdn.forge.example/", "https://forge.example:8443/", "http://forge.example/"} {
		var asked []string
		_, err := Open(t.Context(), address, token, fakeWeb(func(w http.ResponseWriter, r *http.Request) {
			asked = append(asked, r.URL.String())
			http.Redirect(w, r, to, http.StatusTemporaryRedirect)
		}))
		testkit.Says(t, err, "where the token is not sent")
		if len(asked) != 1 {
			t.Errorf("asked %v", asked)
		}
	}
}

func TestRefusalsHaveACauseAndNoToken(t *testing.T) {
	for _, c := range []struct {
		token        string
		code         int
		answer, want string
	}{
		{"", 200, "", "there is no token; make one"},
		{`"` + token + `"`, 200, "", "a quote"},
		{token, 401, `{"message": "access token does not exist [sha: ` + token + `]"}`, "the token is refused"},
		{token, 200, "<html>", "doesn't answer as Forgejo does"},
		{token, 502, "<html>", "502 Bad Gateway; run the same command again later"},
		{token, 200, `{"has_releases": true}`, "may not write"},
		{token, 200, `{"permissions": {"push": true}}`, "releases turned off"},
		{token, 200, `{"archived": true}`, "archived"},
		{token, 200, `{"has_releases": true, "permissions": {"push": true}, "enabled": false}`, "takes no attachments"},
	} {
		_, err := Open(t.Context(), address, c.token, fakeWeb(func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(c.code)
			_, _ = w.Write([]byte(c.answer))
		}))
		testkit.Says(t, err, c.want)
		if strings.Contains(err.Error(), token) {
			t.Errorf("the token is in %q", err)
		}
	}
}
