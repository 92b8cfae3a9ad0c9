//go:build !windows

package window

import (
	"net/url"

	"github.com/pkg/browser"
)

func openFolder(dir string) error {
	return browser.OpenURL((&url.URL{Scheme: "file", Path: dir}).String())
}
