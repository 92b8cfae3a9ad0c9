package installer

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/safefile"
)

// failed starts an error as the game's own window does: "Download failed: …".
func failed(action string, err error) error { return fmt.Errorf("%s failed: %w", action, err) }

// A BrowserError says that every link of a pack has failed, or that only a browser may open them.
// Show Link to the player, and call again with [GetOptions].File.
type BrowserError struct {
	Link string
	// Cause says how each link failed. It is nil if there was none to try.
	Cause error
}

func (e *BrowserError) Error() string {
	if e.Cause == nil {
		return "this map must be downloaded in your browser"
	}
	return e.Cause.Error()
}

func (e *BrowserError) Unwrap() error { return e.Cause }

// explain adds to an error of the system its cause in the player's words, and the next step.
func (in *Installer) explain(err error) error {
	if gone := in.game.CheckPresent(); gone != nil {
		return gone // Any other error is only an effect of this one.
	}
	switch {
	case safefile.IsDiskFull(err):
		return hint.Wrap(fmt.Errorf("disk full (%w)", err), "free some space and try again")
	case errors.Is(err, safefile.ErrBusy) && safefile.IsReadOnly(err):
		// Windows says "access denied" for both.
		return hint.Wrap(fmt.Errorf("the game or an antivirus holds the file, or %s is not writable (%w)", in.folderOf(err), err),
			"close the game and try again")
	case errors.Is(err, safefile.ErrBusy):
		return hint.Wrap(fmt.Errorf("the game or an antivirus holds the file (%w)", err), "close the game and try again")
	case safefile.IsReadOnly(err):
		return hint.Wrap(fmt.Errorf("%s is not writable (%w)", in.folderOf(err), err),
			"give your account the right to change it, or move the game")
	case errors.Is(err, fs.ErrNotExist):
		return hint.Wrap(fmt.Errorf("file not found (%w)", err), "see whether an antivirus has removed it, and try again")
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
		if strings.Contains(strings.ToLower(paths), strings.ToLower(filepath.Join(in.GameDir, folder))) {
			return folder
		}
	}
	return "Saved"
}
