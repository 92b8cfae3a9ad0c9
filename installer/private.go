package installer

import "github.com/lifeplay-revival/reprise/internal/privateapi"

// private has the methods of an Installer that only our commands may call.
type private struct{ *Installer }

func init() {
	privateapi.Of = func(in interface{ IndexPaths() []string }) privateapi.Installer { return private{in.(*Installer)} }
	privateapi.DetailsOf = func(c interface{ IsInstalled() bool }) privateapi.Details { return c.(City).details }
}

func (in private) CheckPresent() error { return in.game.CheckPresent() }
