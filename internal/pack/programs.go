package pack

import (
	"context"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/jsonfile"
)

// programExtensions are those of the files that Windows loads as code, or runs at a double click.
var programExtensions = strings.Fields(`
	.exe .com .scr .pif .dll .sys .drv .ocx .cpl .asi .efi
	.bat .cmd .ps1 .psm1 .vb .vbs .vbe .js .jse .ws .wsc .wsf .wsh .sct .hta .chm .jar .py .pyw .pyd
	.lnk .url .scf .reg .inf .msc .diagcab .settingcontent-ms .library-ms .search-ms
	.msi .msp .mst .msix .msixbundle .appx .appxbundle .appinstaller .application .appref-ms .gadget`)

// refusePrograms fails if any of the files could run code on a player's computer. A map needs none.
func refusePrograms(ctx context.Context, files []File) error {
	var programs []string
	for _, f := range files {
		lower := strings.ToLower(f.Path)
		if slices.Contains(programExtensions, path.Ext(lower)) || strings.Contains("/"+lower, "/binaries/") {
			programs = append(programs, f.Path)
			continue
		}
		if !f.hasExt(".uplugin") {
			continue
		}
		loadsCode, err := hasModules(ctx, f)
		if err != nil {
			return err
		}
		if loadsCode {
			programs = append(programs, `the "Modules" of `+f.name())
		}
	}
	if len(programs) == 0 {
		return nil
	}
	err := fmt.Errorf("a map may hold no program, and this one has %s", firstFew(programs))
	return newFault(BadZip, hint.Wrap(err, "don't install it: its maker must make it again without them"))
}

// hasModules reports whether a .uplugin asks Unreal to load code.
func hasModules(ctx context.Context, plugin File) (bool, error) {
	data, err := readSmall(ctx, plugin, maxManifestSize)
	if err != nil {
		return false, err
	}
	object, err := jsonfile.Parse(data)
	if err != nil {
		return false, faultf(BadZip, "%s: %w", plugin.name(), err)
	}
	modules := 0
	err = object.Take("Modules", func(list json.RawMessage) error {
		modules += len(jsonfile.Items(list))
		return nil
	})
	return modules > 0, err
}
