// Package gamelog writes CityMaps.log in the game's own words, so that the same
// searches find the game's downloads and ours.
package gamelog

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode"
)

// A Log is the path of the file.
type Log string

// Download records one request.
func (l Log) Download(city, url string, status int, received, total, resumedAt int64) {
	l.write(fmt.Sprintf("DOWNLOAD %s : %s statut %d octets %d/%d (reprise a %d)", city, url, status, received, total, resumedAt))
}

// DownloadFailed records why a try, or the whole download, failed.
func (l Log) DownloadFailed(city string, cause error) {
	l.write(fmt.Sprintf("DOWNLOAD %s : echec %v", city, cause))
}

// Hash records a file's SHA-256, and whether it is the published one.
func (l Log) Hash(city, sum string, matches bool) {
	verdict := "ECART"
	if matches {
		verdict = "conforme"
	}
	l.write(fmt.Sprintf("SHA256 %s : %s %s", city, sum, verdict))
}

// Installed records a pose.
func (l Log) Installed(city string, files int) {
	l.write(fmt.Sprintf("INSTALL %s : %d fichiers poses (Modules puis Mods)", city, files))
}

// InstallFailed records a failed pose, and whether the game is as it was before.
func (l Log) InstallFailed(city string, cause error, undone bool) {
	verdict := "ECHEC"
	if undone {
		verdict = "ok"
	}
	l.write(fmt.Sprintf("INSTALL %s : echec %v, retour arriere %s", city, cause, verdict))
}

// write keeps an event on one line. A log that can't be written is no reason to stop an install.
func (l Log) write(event string) {
	// Only Saved and Logs are made: the folder above them may be a game that has just been moved.
	logs := filepath.Dir(string(l))
	_ = os.Mkdir(filepath.Dir(logs), 0o777)
	_ = os.Mkdir(logs, 0o777)
	f, err := os.OpenFile(string(l), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return
	}
	defer f.Close()
	_, _ = f.WriteString("[LPCity] " + strings.Join(strings.FieldsFunc(event, unicode.IsControl), " ") + "\n")
}
