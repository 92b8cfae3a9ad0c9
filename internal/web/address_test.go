package web

import (
	"fmt"
	"testing"
)

func TestMegaIsOnlyAPage(t *testing.T) {
	for link, want := range map[string]bool{
		"https://mega.nz/file/abc#key":    true,
		"https://MEGA.co.nz/#!abc!k%":     true,
		"https://u@g.api.mega.co.nz.:443": true,
		"mega.nz/folder/abc":              true,
		"https://omega.nz/file":           false,
		"https://example.org/mega.nz":     false,
		"https://mega.nz.example.org/":    false,
	} {
		if IsMega(link) != want || (CheckURL(link) != nil) != want {
			t.Errorf("%s: page only %v, %v", link, IsMega(link), CheckURL(link))
		}
	}
}

func TestWindowsProxyNotation(t *testing.T) {
	for _, tc := range []struct{ servers, exceptions, host, want string }{
		{"", "", "example.org", "<nil>"},
		{"proxy.test:8080", "<local>", "example.org", "http://proxy.test:8080"},
		{"http=a.test:1;https=b.test:2;socks=c.test:3", "", "example.org", "http://b.test:2"},
		{"http=a.test:1", "", "example.org", "<nil>"},
		{"proxy.test:8080", "*.lan; *.Example.org", "maps.example.org", "<nil>"},
		{"proxy.test:8080", "<local>", "nas", "<nil>"},
		{"proxy.test:8080", "", "127.0.0.1", "<nil>"},
	} {
		if got, err := chooseProxy(tc.servers, tc.exceptions, tc.host); fmt.Sprint(got) != tc.want || err != nil {
			t.Errorf("%+v: got %v, %v", tc, got, err)
		}
	}
}
