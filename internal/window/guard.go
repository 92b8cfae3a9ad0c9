package window

import (
	"crypto/subtle"
	"net/http"
	"strings"
)

const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

// guard lets only this launch's own page through. The token keeps out other users of the machine.
// The check of Host keeps out a site whose name resolves to 127.0.0.1, and that of Origin any other site.
func guard(host, token string, next http.Handler) http.Handler {
	next = http.StripPrefix("/"+token, next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", contentPolicy)
		h.Set("Cache-Control", "no-store")
		h.Set("Referrer-Policy", "same-origin") // the address holds the token
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Cross-Origin-Resource-Policy", "same-origin")
		h.Set("Cross-Origin-Opener-Policy", "same-origin")

		given, _, hasSlash := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		hasToken := subtle.ConstantTimeCompare([]byte(given), []byte(token)) == 1
		// A browser sends no Origin when it loads the page or its files.
		origin, onlyReads := r.Header.Get("Origin"), r.Method == http.MethodGet || r.Method == http.MethodHead
		hasOwnOrigin := origin == "http://"+host || origin == "" && onlyReads
		switch {
		case r.Host != host || !hasToken || !hasOwnOrigin:
			http.Error(w, "Open the address that citymaps printed when it started.", http.StatusForbidden)
		case !hasSlash:
			http.Redirect(w, r, "/"+token+"/", http.StatusSeeOther)
		default:
			next.ServeHTTP(w, r)
		}
	})
}
