package testengine

import (
	"crypto/sha256"
	"encoding/binary"
	"path"
	"slices"

	"github.com/lifeplay-revival/reprise/fixtures"
)

// container returns the cooked files by extension. Their bytes follow from stamp, which the .pak also holds as text.
func container(pack, city, fault, stamp string) (map[string][]byte, error) {
	var opts fixtures.ContainerOptions
	switch fault {
	case OtherCity:
		pack, city = "lpm_city_tokyo", "Tokyo"
	case OtherUnreal:
		opts.Engine = "5.5"
	}
	opts.Packages = []string{"/" + pack + "/StreetMap/" + city, "/" + pack + "/StreetMap/Static/" + city}
	sum := sha256.Sum256([]byte(stamp))
	opts.Seed = binary.LittleEndian.Uint64(sum[:])
	written, err := fixtures.Container(pack+"-Windows", opts)
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	for name, data := range written {
		files[path.Ext(name)] = data
	}
	// No offset in a .pak points past the start of its footer, so text may go there.
	const footerSize = 221
	files[".pak"] = slices.Insert(files[".pak"], len(files[".pak"])-footerSize, []byte(stamp)...)
	switch fault {
	case CutUcas:
		files[".ucas"] = files[".ucas"][:len(files[".ucas"])/2]
	case Empty:
		files[".utoc"] = nil
	case Extra:
		files[".sig"] = []byte("more")
	}
	return files, nil
}
