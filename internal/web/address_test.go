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

func TestPlainHTTPIsOnlyForThisComputer(t *testing.T) {
	for link, want := range map[string]bool{
		"http://127.0.0.1:3000/a": true, "http://[::1]/a": true, "http://localhost/a": true,
		"http://example.org/a": false, "http://127.0.0.1.example.org/": false, "ftp://localhost/a": false, "https:///a": false,
	} {
		if err := CheckURL(link); (err == nil) != want {
			t.Errorf("%s: %v", link, err)
		}
	}
}

func TestSharePages(t *testing.T) {
	for link, want := range map[string]bool{
		"mega.nz/file/Ab#Cd":                                true,
		"mega.nz/#!Ab!Cd":                                   true,
		"mega.nz/folder/Ab#Cd/file/Ef":                      true,
		"drive.google.com/file/d/Ab/view?usp=sharing":       true,
		"drive.google.com/open?id=Ab":                       true,
		"drive.google.com/uc?export=download&id=Ab":         false,
		"www.dropbox.com/scl/fi/Ab/o.zip?rlkey=x&dl=0":      true,
		"www.dropbox.com/s/Ab/o.zip?dl=1":                   false,
		"github.com/a/b/blob/main/o.zip":                    true,
		"github.com/a/b/releases/tag/v1":                    true,
		"github.com/a/b/blob/main/o.zip?raw=true":           false,
		"github.com/a/blob/releases/download/v1/o.zip":      false,
		"github.com/a/b/releases/latest/download/o.zip":     false,
		"github.com/a/b":                                    true,
		"www.mediafire.com/file/Ab/o.zip/file":              true,
		"download12.mediafire.com/Ab/o.zip":                 false,
		"lifeplay.itch.io/maps":                             true,
		"1drv.ms/u/Ab":                                      true,
		"onedrive.live.com/?cid=Ab":                         true,
		"a.example/fm/blob/view?dl=0&from=drive.google.com": false,
	} {
		if IsSharePage("https://"+link, 90e6) != want {
			t.Errorf("%s: want %v", link, want)
		}
	}
	if !IsSharePage("https://drive.google.com/uc?id=Ab", 130e6) {
		t.Error("a large file gets Google's virus-scan notice")
	}
}
