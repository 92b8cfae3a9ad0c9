package settings

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/odbl"
)

// DefaultVersion is the version of a pack unless the settings give another.
const DefaultVersion = pack.DataVersion

const (
	defaultEngineVersion = pack.EngineVersion
	maxWordingBytes      = 64 << 10
	// MaxTextSize is the most bytes that a file named by a shared key may have.
	MaxTextSize = 1 << 20
)

// A Spec says what one city's pack must be. Its defaults are filled in, and its texts are read.
type Spec struct {
	Collection, CollectionURL string
	Template                  []byte // the wording of ODbL.txt, or nil for the built-in one

	Version               string
	New, AllowPlaceholder bool
	GameVersion, ForGame  string
	EngineVersion         string
	Bytes                 [2]int64 // zeros for the default range
	ClassicLine           string
	InheritedText         string
	LicenceText           string
}

// Spec returns what a city's pack must be. It fails if a text that a key names can't be read.
func (s *Settings) Spec(city string) (Spec, error) {
	o := s.OptionsOf(city)
	inherited, inheritedErr := s.wording(InheritedText, o.InheritedText)
	licence, licenceErr := s.wording(LicenceText, o.LicenceText)
	template, templateErr := s.ReadText(Template, o.Template)
	return Spec{
		Collection:       o.Collection,
		CollectionURL:    o.CollectionURL,
		Template:         template,
		Version:          cmp.Or(o.Version, DefaultVersion),
		New:              o.New,
		AllowPlaceholder: o.AllowPlaceholder,
		GameVersion:      o.GameVersion,
		ForGame:          o.ForGame,
		EngineVersion:    cmp.Or(o.EngineVersion, defaultEngineVersion),
		Bytes:            o.Bytes,
		ClassicLine:      cmp.Or(o.ClassicLine, odbl.ClassicLine),
		InheritedText:    cmp.Or(inherited, odbl.InheritedMap),
		LicenceText:      cmp.Or(licence, odbl.PackLicence),
	}, cmp.Or(inheritedErr, licenceErr, templateErr)
}

// wording returns the text of a file, trimmed and with \n for its line ends. It returns "" if there is no path.
func (s *Settings) wording(k *Key, path string) (string, error) {
	data, err := s.ReadText(k, path)
	text := NormalizeText(strings.TrimPrefix(string(data), byteOrderMark))
	switch {
	case path == "" || err != nil:
		return "", err
	case len(data) > maxWordingBytes:
		return "", hint.Wrap(fmt.Errorf("%s is over the limit of %d KiB", path, maxWordingBytes>>10), "check that it is the right file")
	case !utf8.ValidString(text) || strings.ContainsRune(text, 0):
		return "", hint.Wrap(fmt.Errorf("%s is not UTF-8 text", path), "in Notepad, choose Save as, and UTF-8 as its encoding")
	case text == "":
		return "", hint.Wrap(fmt.Errorf("%s is empty", path), "write the wording in it")
	}
	return text, nil
}

// NormalizeText trims a text and gives it \n line ends. A Spec holds its texts in this form.
func NormalizeText(text string) string {
	return strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n"))
}

// ReadText returns the file that a key names, or nil if there is no path.
func (s *Settings) ReadText(k *Key, path string) ([]byte, error) { return s.texts.read(k, path) }

// texts reads each file once, so that every city of a run gets the same wording.
type texts struct {
	mu    sync.Mutex
	files map[string][]byte
}

func newTexts(pending map[string][]byte) *texts {
	t := &texts{files: map[string][]byte{}}
	for path, data := range pending {
		t.files[path] = data
	}
	return t
}

func (t *texts) read(k *Key, path string) ([]byte, error) {
	if path == "" {
		return nil, nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if data, known := t.files[filepath.Clean(path)]; known {
		return data, nil
	}
	data, err := safefile.ReadSmall(path, MaxTextSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, hint.Wrapf(fmt.Errorf("%s names %s, which is not there", k.Name, path), "put the file back, or correct %s in the settings", k.Name)
	} else if err != nil {
		return nil, err
	}
	t.files[filepath.Clean(path)] = data
	return data, nil
}
