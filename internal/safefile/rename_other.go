//go:build unix && !linux

package safefile

func renameNoReplace(from, to string) error { return lookThenRename(from, to) }
