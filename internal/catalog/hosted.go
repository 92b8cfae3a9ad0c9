package catalog

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path/filepath"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/jsonfile"
)

// HostedName is the file, beside a catalog, that gives the address of the repository's LPCityMaps.json.
// The repository's catalog.json and Data folder lie beside that address.
const HostedName = "hosted.json"

const hostedFormat = 1

type hostedFile struct {
	Format int    `json:"format"`
	Index  string `json:"index"`
}

// ReadBundleAddress returns the address in dir's hosted.json, or "" if dir has no such file.
func ReadBundleAddress(dir string) (string, error) {
	path := filepath.Join(dir, HostedName)
	f, err := jsonfile.Read[hostedFile](path, hostedFormat)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	u, err := url.Parse(f.Index)
	if err != nil || scheme(f.Index) != "https" || u.User != nil {
		return "", hint.Wrap(fmt.Errorf("%s doesn't hold a plain https:// address", path), "get the file again, or delete it")
	}
	return f.Index, nil
}

// EncodeBundleAddress returns a hosted.json that gives that address.
func EncodeBundleAddress(address string) ([]byte, error) {
	return jsonfile.Encode(hostedFile{hostedFormat, address})
}
