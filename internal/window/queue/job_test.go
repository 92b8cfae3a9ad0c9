package queue

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/testutil/testhost"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

func TestEndingTheQueueStopsADownloadAndWaitsForAPose(t *testing.T) {
	in, err := installer.Open(t.Context(), testhost.New(t, t.TempDir()).Options())
	testkit.OK(t, err)
	for stage, want := range map[string]Phase{"Downloading": Paused, installer.StageInstalling: Done} {
		synctest.Test(t, func(t *testing.T) {
			ctx, end := context.WithCancel(t.Context())
			q := New(ctx, in, Options{})
			j := q.add(Order{City: installer.City{Name: "Oslo"}, Action: Install})
			jobCtx, _ := q.begin(j)
			go q.run(jobCtx, j, func(ctx context.Context, opts installer.GetOptions) (installer.Result, error) {
				opts.Progress(stage, 1, 2)
				time.Sleep(time.Minute)
				return installer.Result{}, ctx.Err()
			}, q.conclude)
			synctest.Wait()
			end()
			q.Serve(time.Second)
			if got := q.Status(j.ID).Phase; got != want {
				t.Errorf("ended while %s: the job is %s", stage, got)
			}
		})
	}
}
