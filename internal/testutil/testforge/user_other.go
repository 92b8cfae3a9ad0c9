//go:build !linux

package testforge

import "os/exec"

func giveToGitea(string) error { return nil }

func runAsGitea(*exec.Cmd) {}
