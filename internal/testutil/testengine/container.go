package testengine

import (
	"path"

	"github.com/lifeplay-revival/reprise/fixtures"
)

// With one of these for its fault, cuire writes a real container.
const (
	Container   = "container"  // a sound one
	OtherCity   = "other city" // Tokyo's, as a stale staging folder would give
	CutUcas     = "cut ucas"
	OtherUnreal = "other unreal" // that of 5.5
)

// container returns the cooked files by extension.
func container(pack, city, fault string) (map[string]string, error) {
	var opts fixtures.ContainerOptions
	switch fault {
	case OtherCity:
		pack, city = "lpm_city_tokyo", "Tokyo"
	case OtherUnreal:
		opts.Engine = "5.5"
	}
	opts.Packages = []string{"/" + pack + "/StreetMap/" + city, "/" + pack + "/StreetMap/Static/" + city}
	opts.Seed = 1 // not a generated base's, whose files would be "all unchanged"
	written, err := fixtures.Container(pack+"-Windows", opts)
	files := map[string]string{}
	for name, data := range written {
		files[path.Ext(name)] = string(data)
	}
	if fault == CutUcas {
		files[".ucas"] = files[".ucas"][:len(files[".ucas"])/2]
	}
	return files, err
}
