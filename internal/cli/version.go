package cli

import "runtime/debug"

// commit is set by the release build, which doesn't depend on Go's own stamping.
var commit string

func version() string {
	if commit != "" {
		return "commit " + commit
	}
	settings := map[string]string{}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, s := range info.Settings {
			settings[s.Key] = s.Value
		}
	}
	switch {
	case settings["vcs.revision"] == "":
		return "commit unknown (build with -buildvcs=true to record it)"
	case settings["vcs.modified"] == "true":
		return "commit " + settings["vcs.revision"] + "-dirty"
	}
	return "commit " + settings["vcs.revision"]
}
