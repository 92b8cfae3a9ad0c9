package cli

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

func TestTheBarOnANarrowTerminal(t *testing.T) {
	const child, columns = "REPRISE_TEST_BAR", 40
	if os.Getenv(child) != "" {
		printAroundTheBar(new(Bar), os.Stdout)
		_ = os.Stdout.Close() // the test's own verdict is not for the terminal
		return
	}
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	testkit.OK(t, err)
	defer screen.Close()
	fd := int(screen.Fd())
	testkit.OK(t, unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0))
	testkit.OK(t, unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Row: 24, Col: columns}))
	number, err := unix.IoctlGetInt(fd, unix.TIOCGPTN)
	testkit.OK(t, err)
	terminal, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	testkit.OK(t, err)

	cmd := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), child+"=1"), terminal, terminal
	testkit.OK(t, cmd.Start())
	testkit.OK(t, terminal.Close())
	output, _ := io.ReadAll(screen) // it ends with EIO, once the program has gone
	testkit.OK(t, cmd.Wait())
	want := printAroundTheBar(new(Bar), io.Discard)
	if got := rowsOf(string(output), columns); !slices.Equal(got, want) || !strings.Contains(string(output), "(1/4)") {
		t.Errorf("the terminal shows %q after %q", got, output)
	}
}
