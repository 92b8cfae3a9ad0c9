package main

import (
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/testutil/testenv"
)

func TestAWholeCampaignFromOneFileOfSettings(t *testing.T) {
	t.Parallel()
	citymaps := filepath.Join(t.TempDir(), "citymaps.exe")
	succeeds(t, testenv.Program(t, "go"), "build", "-o", citymaps, "../citymaps")
	params := scriptParams
	params.Files, params.Dir = []string{filepath.Join("testdata", "campaign.txtar")}, ""
	params.Setup = func(env *testscript.Env) error {
		env.Setenv("CITYMAPS", citymaps)
		return fixtures.WriteGame(filepath.Join(env.WorkDir, "game"))
	}
	testscript.Run(t, params)
}
