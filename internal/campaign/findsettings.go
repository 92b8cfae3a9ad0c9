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

// foldersOf returns the output and work folders that a file of settings names. The output is "" if it names none.
func foldersOf(file *settings.File) (output, work string) {
	output = cmp.Or(append(file.Get("", settings.Output), "")...)
	return output, cmp.Or(append(file.Get("", settings.Work), filepath.Join(output, workFolder))...)
}

// findSettings sets the folder's settings, its output folder and its work folder.
func (f *Folder) findSettings(opts Options) error {
	named := cmp.Or(opts.Dir, opts.Work)
	file, isOwn, err := f.searchSettings(opts, named)
	if err != nil {
		return cli.WrongCall(err)
	}
	if file != nil {
		f.tell(SettingsRead{file.Path})
		f.file = file
		f.Dir, f.Work = foldersOf(file)
	}
	if isOwn && f.Dir != "" {
		f.Work = cmp.Or(opts.Flags.Text(settings.Work), f.Work)
		return nil
	}
	if named == "" && opts.MakesPacks {
		return cli.WrongCall(hint.Wrap(errors.New("no output folder is given"), "add -o DIR, or write the settings with reprise init"))
	}
	f.Dir = cmp.Or(named, ".")
	if opts.Work != "" || !opts.MakesPacks {
		f.Dir = cmp.Or(migrate.OutputFolder(f.Dir), f.Dir)
	}
	f.Work = cmp.Or(opts.Work, opts.Flags.Text(settings.Work), filepath.Join(f.Dir, workFolder))
	if file != nil && file.Has("", settings.Work) && opts.Work == "" && !opts.Flags.Has(settings.Work) {
		f.Work = file.Get("", settings.Work)[0]
	}
	if file == nil {
		f.startSettings(opts)
	} else if !isOwn {
		f.borrowed = true
	}
	return nil
}

// searchSettings returns the settings that are given, or else those that belong to the named folder.
// Failing those, it returns the current folder's, which belong to another.
func (f *Folder) searchSettings(opts Options, named string) (file *settings.File, isOwn bool, err error) {
	isFor := func(file *settings.File) bool {
		output, work := foldersOf(file)
		switch {
		case opts.Work != "":
			return output != "" && safefile.Same(work, named)
		case named == "" || output == "" || safefile.Same(output, named):
			return true
		}
		// A command that only reads may be given the work folder.
		return !opts.MakesPacks && safefile.Same(work, named)
	}
	if opts.Config != "" {
		file, err = settings.Open(opts.Config)
		return file, err == nil && isFor(file), err
	}
	// Notepad adds this extension, and Explorer hides it.
	if saved := settings.FileName + ".txt"; safefile.Exists(saved) && !safefile.Exists(settings.FileName) {
		f.tell(Note{Text: saved + " is not read; rename it " + settings.FileName})
	}
	places := []string{settings.FileName}
	for _, dir := range []string{cmp.Or(named, "."), filepath.Join(named, "..")} {
		places = append(places, filepath.Join(dir, settings.FileName), safefile.Resolve(dir, cmp.Or(readLastRun(dir).Settings, settings.FileName)))
	}
	var other *settings.File
	for i, path := range places {
		if named == "" && i > 2 || !safefile.IsFile(path) {
			continue
		}
		file, err = settings.Open(path)
		if err != nil || isFor(file) {
			return file, true, err
		}
		if i == 0 && opts.Work == "" {
			other = file
		}
	}
	// The folder that convert wrote has the settings of its conversions.
	if path := filepath.Join(opts.Flags.Text(settings.Work), settings.FileName); other == nil && opts.Flags.Has(settings.Work) && safefile.IsFile(path) {
		other, err = settings.Open(path)
	}
	return other, false, err
}

// startSettings gives the folder new settings, which lie in it.
func (f *Folder) startSettings(opts Options) {
	f.file = settings.Empty(filepath.Join(f.Dir, settings.FileName))
	f.file.Set("", settings.Output, f.Dir)
	if opts.Work != "" {
		f.file.Set("", settings.Work, f.Work)
	}
	f.file.Edits = nil
	if lost := readLastRun(f.Dir).Settings; lost != "" {
		f.lostSettings = hint.Wrap(fmt.Errorf("%s was made with the settings in %s, which are not there", f.Dir, safefile.Resolve(f.Dir, lost)),
			"put them back, name them with --config, or write new ones with reprise init")
	}
}

// ownSettings gives the folder a copy of the settings that it borrows, so that an edit never changes another folder's.
func (f *Folder) ownSettings() {
	if f.borrowed {
		edits := f.file.Edits
		f.file, f.borrowed = f.file.CopyTo(filepath.Join(f.Dir, settings.FileName)), false
		f.file.Set("", settings.Output, f.Dir)
		f.file.Edits = edits
	}
}
