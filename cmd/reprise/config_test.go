package main

import (
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/settings"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

// parsed returns cmd as its PreRunE would get it.
func parsed(t *testing.T, cmd *cobra.Command, args ...string) *cobra.Command {
	t.Helper()
	if cmd.Flag("config") == nil {
		configFlag(cmd)
	}
	cmd.SetErr(io.Discard)
	testkit.OK(t, cmd.ParseFlags(args))
	return cmd
}

func TestInitWritesWhatProduceAndBundleRead(t *testing.T) {
	t.Chdir(t.TempDir())
	cmd := initCommand()
	cmd.SetArgs([]string{"maps", "-o", "out", "--only", "Oslo,Pau", "--only", "Riga", "--jobs", "2", "--config", "c/my.toml"})
	testkit.OK(t, cmd.Execute())

	produce := parsed(t, produceCommand(), "--config", "c/my.toml")
	inputs, err := loadSettings(produce, nil)
	testkit.OK(t, err)
	testkit.OK(t, produce.ValidateRequiredFlags())
	if !slices.Equal(inputs, []string{"maps"}) || !produce.Flags().Changed("only") {
		t.Errorf("got %q from %s", inputs, testkit.Read(t, "c/my.toml"))
	}
	bundle := parsed(t, bundleCommand(), "--config", filepath.Join("c", "my.toml"))
	if dir, err := loadSettingsDir(bundle, nil); dir != "out" || err != nil || bundle.Flags().Changed("output") {
		t.Errorf("got %q, %v", dir, err)
	}
	testkit.Write(t, settings.FileName, "jobs = 0")
	_, err = loadSettingsDir(parsed(t, bundleCommand()), nil)
	testkit.Says(t, err, "reprise.toml, line 1", "1 or more")
}

func TestGroupedHelpShowsEachFlagOnce(t *testing.T) {
	cmd := produceCommand()
	groupHelp(cmd, "The end.", flagGroup{"Cities", []string{"only", "lot", "nothing"}}, flagGroup{"Empty", nil})
	help := cmd.UsageString()
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		if n := strings.Count(help, "  --"+f.Name+" ") + strings.Count(help, ", --"+f.Name+" "); n == 0 && !f.Hidden {
			t.Errorf("--%s is missing", f.Name)
		}
	})
	if testkit.Has(t, help, "Cities:\n      --only", "Other flags:", "\nThe end.\n"); strings.Contains(help, "Empty") || strings.Count(help, "--only A,B") != 1 {
		t.Errorf("got %s", help)
	}
}
