package migrate_test

import (
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/lifeplay-revival/reprise/internal/campaign"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

// rootVariable makes the test binary migrate the folder that it names, and exit.
const rootVariable = "REPRISE_TEST_MIGRATE"

func TestMain(m *testing.M) {
	root := os.Getenv(rootVariable)
	if root == "" {
		os.Exit(m.Run())
	}
	opened, err := campaign.Open(context.Background(), folder{root: root}.options(true))
	if err == nil {
		err = opened.Close()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// migrateInProcess kills the process after a time, and reports whether it had finished by then.
func (f folder) migrateInProcess(limit time.Duration) (finished bool) {
	f.Helper()
	program, err := os.Executable()
	testkit.OK(f, err)
	ctx, cancel := context.WithTimeout(f.Context(), limit)
	defer cancel()
	cmd := exec.CommandContext(ctx, program)
	cmd.Env = append(os.Environ(), rootVariable+"="+f.root, "GORACE=atexit_sleep_ms=0")
	output, err := cmd.CombinedOutput()
	if err != nil && (ctx.Err() == nil || len(output) > 0) {
		f.Fatalf("%v\n%s", err, output)
	}
	return err == nil
}

// Unlike a cancelled migration, a killed one leaves its lock and its drafts, and may stop inside a step.
func TestAKilledMigrationIsFinishedByTheNextCommand(t *testing.T) {
	if testing.Short() {
		t.Skip("it starts dozens of processes")
	}
	whole, f := unpack(t, "f627dde"), unpack(t, "f627dde")
	start := time.Now()
	whole.migrateInProcess(time.Hour)
	step := time.Since(start) / 40
	plans, _ := whole.open(whole.options(false))

	kills, whileSaving := 0, 0
	for limit := step; !f.migrateInProcess(limit); limit += step {
		kills++
		if safefile.Exists(f.path("night/work/migration.json")) {
			whileSaving++
		}
		status, _ := f.open(f.options(false))
		same(t, fmt.Sprint("killed after ", limit), status, plans)
	}
	t.Logf("killed %d times, %d of them while the records were being saved", kills, whileSaving)
	files := f.files()
	// The lock doesn't cover the folder of the settings, so no run may remove a draft there.
	maps.DeleteFunc(files, func(name, _ string) bool {
		return strings.Contains(name, ".reprise-draft-") && !strings.HasPrefix(name, "night/")
	})
	same(t, "the finished folder", files, whole.files())
}
