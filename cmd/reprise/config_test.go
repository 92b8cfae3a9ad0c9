package main

import (
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/settings"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

func TestInitWritesWhatProduceAndBundleRead(t *testing.T) {
	t.Chdir(t.TempDir())
	cmd := initCommand()
	cmd.SetErr(io.Discard)
	cmd.SetArgs([]string{"maps", "-o", "out", "--only", "Oslo,Pau", "--only", "Riga", "--jobs", "2", "--config", "c/my.toml"})
	testkit.OK(t, cmd.Execute())

	call, err := withSettings(cmd, options.Values{"config": {filepath.Join("c", "my.toml")}})
	testkit.OK(t, err)
	given := call.Given()
	if got := slices.Concat(given.List(options.Inputs), given.List(options.Only), []string{folderOf(call, nil)}); strings.Join(got, " ") != "maps Oslo Pau Riga out" {
		t.Errorf("got %q from %s", got, testkit.Read(t, "c/my.toml"))
	}
	testkit.Write(t, settings.FileName, "jobs = 0")
	_, err = withSettings(cmd, nil)
	testkit.Says(t, err, "reprise.toml, line 1", "1 or more")
}

func TestGroupedHelpShowsEachFlagOnce(t *testing.T) {
	cmd := produceCommand()
	help := cmd.UsageString()
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		if n := strings.Count(help, "  --"+f.Name+" ") + strings.Count(help, ", --"+f.Name+" "); n == 0 && !f.Hidden {
			t.Errorf("--%s is missing", f.Name)
		}
	})
	testkit.Has(t, help, "how long:\n      --only", "Other flags:", "work folder\n")
	if strings.Count(help, "--only A,B") != 1 {
		t.Errorf("got %s", help)
	}
}
