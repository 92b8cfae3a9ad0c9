package testforge

import (
	"os"
	"os/exec"
	"syscall"
)

// Gitea refuses to run as root, so a test that is root runs it as the user nobody.
const nobody = 65534

func giveToGitea(path string) error {
	if os.Getuid() != 0 {
		return nil
	}
	return os.Chown(path, nobody, nobody)
}

// runAsGitea also has the command end with this process, even if a test times out.
func runAsGitea(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	if os.Getuid() == 0 {
		cmd.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	}
}
