package web

import (
	"net/http"
	"net/url"
	"path"
	"strings"
)

// proxy follows HTTPS_PROXY, else Windows' own settings, which package http doesn't read.
func proxy(req *http.Request) (*url.URL, error) {
	if u, err := http.ProxyFromEnvironment(req); u != nil || err != nil {
		return u, err
	}
	servers, exceptions := systemProxy()
	return chooseProxy(servers, exceptions, req.URL.Hostname())
}

// chooseProxy reads Windows' notation: "host:port" or "http=…;https=…", and exceptions such as "*.lan;<local>".
func chooseProxy(servers, exceptions, host string) (*url.URL, error) {
	host = strings.ToLower(host)
	separator := func(r rune) bool { return r == ';' || r == ' ' }
	for _, pattern := range strings.FieldsFunc(strings.ToLower(exceptions)+";localhost;127.*;::1", separator) {
		match, _ := path.Match(pattern, host) // A malformed pattern matches nothing.
		if match || pattern == "<local>" && !strings.Contains(host, ".") {
			return nil, nil
		}
	}
	for _, server := range strings.FieldsFunc(servers, separator) {
		server = strings.TrimPrefix(server, "https=")
		if strings.Contains(server, "=") {
			continue // This one is for another protocol.
		}
		if !strings.Contains(server, "://") {
			server = "http://" + server
		}
		return url.Parse(server)
	}
	return nil, nil
}
