//go:build unix

package engine

import (
	"os"
	"os/exec"
	"syscall"
)

// runTree runs cmd in a process group that ends with it, or with this program.
func runTree(cmd *exec.Cmd) error {
	// The group's leader is a watchdog that waits on a pipe. The pipe closes however this
	// program ends, kill -9 included, and the watchdog then kills its group.
	hangup, hold, err := os.Pipe()
	if err != nil {
		return err
	}
	defer hold.Close()
	watchdog := exec.Command("/bin/sh", "-c", "read _; kill -KILL 0")
	watchdog.Stdin, watchdog.SysProcAttr = hangup, &syscall.SysProcAttr{Setpgid: true}
	err = watchdog.Start()
	_ = hangup.Close()
	if err != nil {
		return err
	}
	defer func() {
		_ = syscall.Kill(-watchdog.Process.Pid, syscall.SIGKILL)
		_ = watchdog.Wait()
	}()
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: watchdog.Process.Pid}
	return cmd.Run()
}
