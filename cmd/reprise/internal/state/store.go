package state

import (
	"context"
	"errors"
	"maps"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/records"
	"github.com/lifeplay-revival/reprise/convert"
)

// A Store is a folder's records, as one command reads and plans it.
type Store struct {
	*records.Store
	// KeepCompressed is for the builders of a run that packs each recipe as soon as it is built.
	KeepCompressed bool

	call   options.Call
	recook map[string]bool          // the cities that the call asks to cook again, by folded name
	plans  map[string]*convert.Plan // by inputsKey
	reader *reader                  // of the last Read
}

// Open reads what a folder remembers, for a command that was told call. The folder need not exist.
func Open(f records.Folder, call options.Call) (*Store, error) {
	stored, err := records.Open(f)
	return &Store{Store: stored, call: call, plans: map[string]*convert.Plan{}}, err
}

// Ended records how a city's stage ended.
func (s *Store) Ended(ctx context.Context, c *City, stage records.Stage, err error) {
	if errors.Is(err, convert.ErrExists) || IsOutOfDate(err) || c.unknown {
		return // the disk and the inputs tell these
	}
	name, inputs := c.Name, ""
	if err != nil {
		inputs = s.inputsHash(ctx, c, stage)
	}
	s.Remember(func(m *records.Memory) {
		was := m.City(name)
		switch {
		case err != nil:
			was.Stage, was.Failure, was.FailedWith = stage, records.NewFailure(err), inputs
		case stage == records.Packing:
			was.Stage, was.Failure, was.FailedWith, was.Recook = "", records.Failure{}, "", ""
		case stage == was.Stage:
			was.Stage, was.Failure, was.FailedWith = "", records.Failure{}, ""
		}
	})
}

// BeginRecooks records that some cities are to be cooked again, so that a plain run goes on with them.
func (s *Store) BeginRecooks(cities []*City) {
	s.recook = nil
	for _, c := range cities {
		c.recook, c.recookVersion = recookBegun, c.Target.Version
		s.Remember(func(m *records.Memory) { m.City(c.Name).Recook = c.recookVersion })
	}
}

// ServedLinks returns the hash of the pack that each link was last published for, those of today's index included.
func (s *Store) ServedLinks(v *View) map[string]string {
	served := map[string]string{}
	for _, c := range v.Cities {
		for _, link := range append([]string{c.Entry.Page}, c.Entry.URLs...) {
			served[link] = c.Entry.SHA256
		}
	}
	delete(served, "")
	s.Remember(func(m *records.Memory) { maps.Copy(m.Links, served) })
	return s.Memory.Links
}

// EarlierPacks returns the folder's --packs that exist.
func (s *Store) EarlierPacks() []string { return existing(s.Memory.Options.List(options.Packs)) }
