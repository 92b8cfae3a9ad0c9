package installer

import "github.com/lifeplay-revival/reprise/internal/privateapi"

// private has the methods of an Installer that only our commands may call.
type private struct{ *Installer }

func init() {
	privateapi.Of = func(in interface{ IndexPaths() []string }) privateapi.Installer { return private{in.(*Installer)} }
}
