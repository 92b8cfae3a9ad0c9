//go:build !windows

package web

func systemProxy() (servers, exceptions string) { return "", "" }
