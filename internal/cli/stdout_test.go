package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

func TestAFailedWriteToStdoutFailsTheCommand(t *testing.T) {
	stdout, stderr := os.Stdout, os.Stderr
	for name, run := range map[string]func(*cobra.Command, []string) error{
		"through a bar": func(*cobra.Command, []string) error { new(Bar).Print(os.Stdout, "{}"); return nil },
		"returned":      func(*cobra.Command, []string) error { _, err := fmt.Fprint(Stdout, "{}"); return err },
		"through cobra": func(cmd *cobra.Command, _ []string) error { cmd.Print("{}"); return nil },
	} {
		for want, mode := range []int{os.O_WRONLY, os.O_RDONLY} {
			dir := t.TempDir()
			out, err := os.OpenFile(testkit.Write(t, filepath.Join(dir, "out"), ""), mode, 0)
			testkit.OK(t, err)
			messages, err := os.Create(filepath.Join(dir, "messages"))
			testkit.OK(t, err)
			os.Stdout, os.Stderr, Stdout = out, messages, new(output)
			code := Main(&cobra.Command{Use: "x", RunE: run, DisableFlagParsing: true, Args: cobra.ArbitraryArgs})
			os.Stdout, os.Stderr = stdout, stderr
			_, _ = out.Close(), messages.Close()
			if said := testkit.Read(t, messages.Name()); code != want || strings.Count(said, "x: the output is incomplete") != want {
				t.Errorf("%s: exit code %d, want %d; it said %q", name, code, want, said)
			}
		}
	}
}
