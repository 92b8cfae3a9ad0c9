package campaign

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/migrate"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/settings"
)

const workFolder = "work"

// valueOf returns the value of a key at the top of the settings, or "". The file may be nil.
func valueOf(file *settings.File, k *settings.Key) string {
	if file == nil {
		return ""
	}
	return cmp.Or(file.Get("", k)...)
}

func workFolderOf(file *settings.File) string {
	return cmp.Or(valueOf(file, settings.Work), filepath.Join(valueOf(file, settings.Output), workFolder))
}

// namedFolder returns the folder that the command was given, or "".
func (o Options) namedFolder() string { return cmp.Or(o.Dir, o.Work) }

// findSettings sets the folder's settings, its output folder and its work folder.
func (f *Folder) findSettings() error {
	opts := f.opts
	// Notepad adds this extension, and Explorer hides it.
	if saved := settings.FileName + ".txt"; opts.Config == "" && safefile.Exists(saved) && !safefile.Exists(settings.FileName) {
		f.tell(Note{Text: saved + " is not read; rename it " + settings.FileName})
	}
	file, isOwn, err := searchSettings(opts)
	if err != nil {
		return cli.WrongCall(err)
	}
	if file != nil {
		f.tell(SettingsRead{file.Path})
		f.file, f.borrowed = file, !isOwn
	}
	switch output := valueOf(file, settings.Output); {
	case isOwn && output != "":
		f.Dir = output
	case opts.namedFolder() == "" && opts.MakesPacks:
		return cli.WrongCall(hint.Wrap(errors.New("no output folder is given"), "add -o DIR, or write the settings with reprise init"))
	case opts.Work == "" && opts.MakesPacks:
		f.Dir = opts.Dir
	default:
		// The folder may be the work folder of an earlier release's output.
		named := cmp.Or(opts.namedFolder(), ".")
		f.Dir = cmp.Or(migrate.OutputFolder(named), named)
	}
	f.Work = cmp.Or(opts.Work, opts.Flags.Text(settings.Work), valueOf(file, settings.Work), filepath.Join(f.Dir, workFolder))
	if file == nil {
		f.startSettings()
	}
	return nil
}

// searchSettings returns the settings that are given, or else those of the command's folder.
// Failing those, it returns another folder's to borrow, or nil.
func searchSettings(opts Options) (file *settings.File, isOwn bool, err error) {
	if opts.Config != "" {
		file, err = settings.Open(opts.Config)
		return file, err == nil && belongsToFolder(file, opts), err
	}
	for _, path := range placesOfSettings(opts.namedFolder()) {
		if !safefile.IsFile(path) {
			continue
		}
		file, err = settings.Open(path)
		if err != nil || belongsToFolder(file, opts) {
			return file, true, err
		}
	}
	for _, path := range placesToBorrowFrom(opts) {
		if safefile.IsFile(path) {
			file, err = settings.Open(path)
			return file, false, err
		}
	}
	return nil, false, nil
}

// placesToBorrowFrom lists the settings that may serve an output folder that has none of its own: those that
// it was made with, the current folder's, and those that convert wrote in the folder that --work names.
func placesToBorrowFrom(opts Options) (places []string) {
	if opts.Work != "" {
		return nil
	}
	if last := readLastRun(opts.Dir).Settings; last != "" {
		places = append(places, safefile.Resolve(opts.Dir, last))
	}
	places = append(places, settings.FileName)
	if work := opts.Flags.Text(settings.Work); work != "" {
		places = append(places, filepath.Join(work, settings.FileName))
	}
	return places
}

// placesOfSettings lists where a folder's settings may be. A named folder may be a work folder, so its parent counts too.
func placesOfSettings(named string) []string {
	dirs := []string{"."}
	if named != "" {
		dirs = []string{named, filepath.Join(named, "..")}
	}
	places := []string{settings.FileName}
	for _, dir := range dirs {
		places = append(places, filepath.Join(dir, settings.FileName))
		if last := readLastRun(dir).Settings; last != "" {
			places = append(places, safefile.Resolve(dir, last))
		}
	}
	return places
}

// belongsToFolder reports whether some settings are those of the folder that the command was given.
func belongsToFolder(file *settings.File, opts Options) bool {
	output := valueOf(file, settings.Output)
	switch {
	case opts.Work != "":
		return output != "" && safefile.Same(workFolderOf(file), opts.namedFolder())
	case opts.Dir == "" || output == "" || safefile.Same(output, opts.Dir):
		return true
	}
	// A command that makes no pack may be given the work folder in place of the output.
	return !opts.MakesPacks && safefile.Same(workFolderOf(file), opts.Dir)
}

// startSettings gives the folder new settings, which lie in it.
func (f *Folder) startSettings() {
	f.file = settings.Empty(filepath.Join(f.Dir, settings.FileName))
	f.file.Set("", settings.Output, f.Dir)
	if f.opts.Work != "" {
		f.file.Set("", settings.Work, f.Work)
	}
	f.file.Edits = nil
	if lost := readLastRun(f.Dir).Settings; lost != "" {
		f.lostSettings = hint.Wrap(fmt.Errorf("%s was made with the settings in %s, which are not there", f.Dir, safefile.Resolve(f.Dir, lost)),
			"put them back, name them with --config, or write new ones with reprise init")
	}
}
