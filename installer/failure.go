package installer

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// A failure is an error as players are told of it: "Download failed: …".
type failure struct {
	action string
	cause  error
}

func (f failure) Error() string { return f.action + " failed: " + f.cause.Error() }
func (f failure) Unwrap() error { return f.cause }

// A BrowserError tells that no address gave the pack, or that it has only a page. Offer Link
// to the player, and ask again with [GetOptions].WatchDir or [GetOptions].File.
type BrowserError struct {
	Link string
	// Cause says how each address failed. It is nil if there was none to try.
	Cause error
}

func (e *BrowserError) Error() string {
	if e.Cause == nil {
		return "this map is only offered through a web page"
	}
	return e.Cause.Error()
}

func (e *BrowserError) Unwrap() error { return e.Cause }

// explain puts the cause in the player's words before the system's, and the next step after.
func (in *Installer) explain(err error) error {
	switch {
	case safefile.IsDiskFull(err):
		return fmt.Errorf("disk full (%w); free some space and try again", err)
	case errors.Is(err, safefile.ErrBusy) && safefile.IsReadOnly(err):
		// Windows says "access denied" for both.
		return fmt.Errorf("the game or an antivirus holds the file, or %s is not writable (%w); close the game and try again", in.folderOf(err), err)
	case errors.Is(err, safefile.ErrBusy):
		return fmt.Errorf("the game or an antivirus holds the file (%w); close the game and try again", err)
	case safefile.IsReadOnly(err):
		return fmt.Errorf("%s is not writable (%w); give your account the right to change it, or move the game", in.folderOf(err), err)
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("file not found (%w); see whether an antivirus has removed it, and try again", err)
	}
	return err
}

// folderOf names the folder of the game that err is about.
func (in *Installer) folderOf(err error) string {
	var paths string
	if link, ok := errors.AsType[*os.LinkError](err); ok {
		paths = link.Old + link.New
	} else if path, ok := errors.AsType[*fs.PathError](err); ok {
		paths = path.Path
	}
	for _, folder := range []string{"Mods", "Content"} {
		if strings.Contains(paths, filepath.Join(in.GameDir, folder)) {
			return folder
		}
	}
	return "Saved"
}
