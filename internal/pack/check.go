package pack

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/odbl"
)

// CheckOptions say what a pack is checked against. Every field is optional.
type CheckOptions struct {
	// Name is the id and the version that the pack must have, and the game version that it was made for.
	// An empty field is not checked. The name of the zip itself plays no part.
	Name Name
	// City is the name of the map's asset. By default, any name that gives the pack's id will do.
	City string
	// SHA256 is the hash that the zip must have.
	SHA256 string

	// Unreal is the version of Unreal that the pack must be for. The default is EngineVersion.
	Unreal string
	// GameFormat is the format of the game's own containers, which the pack's must match.
	GameFormat ContainerFormat
	// GameVersion is the version of the game that the pack must run in.
	GameVersion string

	// RequireData says that the city is a legacy map, so its pack must hold its ODbL data.
	// A pack that says so of itself must hold it too, from DataVersion on.
	RequireData bool
	// Counted is a GeoJSON that the caller has counted already. A member with the same hash is not parsed again.
	Counted CountedGeoJSON
	// SkipGeoJSON leaves the GeoJSON unparsed. It is for a zip whose hash shows that it passed before it was published.
	SkipGeoJSON bool

	// Sink receives the files to install, as they are read.
	Sink Sink
}

// A Sink is called once for each installed file, and must call write once with the place for its bytes.
// The pack is not yet known to be sound, so the caller must discard those bytes if the check fails.
type Sink func(f File, write func(io.Writer) error) error

// Checked describes a pack that passed Check.
type Checked struct {
	Texts
	SHA256 string `json:"sha256"`
	Bytes  int64  `json:"bytes"` // the size of the zip
	Files  int    `json:"files"` // how many files are installed: all but README.txt
	// Unreal names the versions that write such cooked files, such as "5.7 to 5.8".
	Unreal string `json:"unreal"`
	// HasData is true if the pack holds a GeoJSON and its ODbL.txt.
	HasData bool `json:"has_data"`
	// Totals are the features of the GeoJSON. They are nil if it was not counted.
	Totals   *odbl.Counts `json:"totals,omitempty"`
	Warnings []string     `json:"warnings,omitempty"`
}

// Check gives the one verdict on a pack. If the pack is unsound, the error is a *Fault.
//
// It fails on what is certain, and warns of what is inferred. It can't see damage that was
// done inside an Oodle block or an encrypted container before the pack was zipped.
func Check(ctx context.Context, zipPath string, opts CheckOptions) (Checked, error) {
	p, err := Open(zipPath, opts.Name.ID)
	if err != nil {
		return Checked{}, err
	}
	defer p.Close()
	return p.Check(ctx, opts)
}

// Check is the function Check for a pack that is open. Nothing else may read the Archive meanwhile.
func (p *Archive) Check(ctx context.Context, opts CheckOptions) (Checked, error) {
	checked, err := p.check(ctx, opts)
	if err != nil {
		return Checked{}, withPath(p.Path, err)
	}
	return checked, nil
}

func (p *Archive) check(ctx context.Context, opts CheckOptions) (Checked, error) {
	c, err := startCheck(ctx, p.contents, opts)
	if err != nil {
		return Checked{}, err
	}
	if p.readme != nil {
		if err := readFile(ctx, *p.readme, nil, nil); err != nil {
			return Checked{}, err
		}
	}
	// The small files read so far lie anywhere in the zip. From here on it is read from start to end.
	p.source.startHashing(ctx)
	defer p.source.stopHashing()
	checked, err := c.finish(ctx)
	if err != nil {
		return Checked{}, err
	}
	checked.Bytes = p.ZipBytes
	checked.SHA256, err = p.source.sum()
	if err != nil {
		return Checked{}, err
	}
	if opts.SHA256 != "" && !strings.EqualFold(opts.SHA256, checked.SHA256) {
		err := fmt.Errorf("it is not the expected file: its SHA-256 is %s instead of %s", checked.SHA256, opts.SHA256)
		return Checked{}, newFault(BadZip, hint.Wrap(err, "get the file again"))
	}
	if len(p.sharedFolders) > 0 {
		checked.Warnings = append(checked.Warnings, fmt.Sprintf(
			"its zip has an entry for the folder %s, which the game's own installer refuses", strings.Join(p.sharedFolders, " and ")))
	}
	return checked, nil
}

// A check is the work of judging a pack's files, whether they lie in a zip or in folders.
type check struct {
	contents
	opts    CheckOptions
	cooked  *cookedFiles
	checked Checked
}

// startCheck makes every check that needs only small files, so that most faulty packs are refused at once.
func startCheck(ctx context.Context, pack contents, opts CheckOptions) (*check, error) {
	c := &check{contents: pack, opts: opts}
	if err := c.checkManifest(); err != nil {
		return nil, err
	}
	if err := refusePrograms(ctx, c.Files); err != nil {
		return nil, err
	}
	var err error
	c.checked.Texts, err = c.readTexts(ctx)
	if err != nil {
		return nil, err
	}
	if err := c.checkDataFiles(); err != nil {
		return nil, err
	}
	c.cooked, err = readTOCs(ctx, c.ID, c.engineFiles())
	if err != nil {
		return nil, err
	}
	return c, c.cooked.judgeTOCs(opts).err()
}

func (c *check) checkManifest() error {
	want := c.opts.Name
	if want.ID != "" && want.ID != c.ID {
		return faultf(BadZip, "it is the pack %s, and should be %s", c.ID, want.ID)
	}
	if err := c.Fits(cmp.Or(c.opts.Unreal, EngineVersion), cmp.Or(c.opts.GameVersion, want.GameVersion)); err != nil {
		return err
	}
	if want.Version != "" && CompareVersions(c.Version, want.Version) != 0 {
		return faultf(BadZip, "its .uplugin has VersionName %q, where the pack should be %s", c.Version, want.Version)
	}
	if warning := c.Warning(); warning != "" {
		c.warnf("%s", warning)
	}
	if want.GameVersion != "" && CompareVersions(c.GameVersion, want.GameVersion) != 0 {
		c.warnf("its name says LifePlay %s, and its .lpmod has MODULE_GAME_VERSION %q", want.GameVersion, c.GameVersion)
	}
	return nil
}

// finish reads every file to its end, once, and gives the verdict.
func (c *check) finish(ctx context.Context) (Checked, error) {
	for _, f := range c.Files {
		var err error
		if GeoJSONPart.Matches(c.ID, f.Path) {
			err = c.checkGeoJSON(ctx, f)
		} else {
			err = c.cooked.read(ctx, f, c.opts.Sink)
		}
		if err != nil {
			return Checked{}, err
		}
	}
	c.opts.City = cmp.Or(c.opts.City, c.checked.City)
	found := c.cooked.judge(c.opts)
	if err := found.err(); err != nil {
		return Checked{}, err
	}
	c.checked.Files = len(c.Files)
	c.checked.Unreal = c.cooked.containers[0].format.Unreal()
	c.checked.Warnings = append(c.checked.Warnings, found.warnings...)
	return c.checked, nil
}

func (c *check) warnf(format string, args ...any) {
	c.checked.Warnings = append(c.checked.Warnings, fmt.Sprintf(format, args...))
}
