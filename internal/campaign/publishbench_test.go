package campaign_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

// A publishCost is what one publication has taken.
type publishCost struct{ seconds, requests, diskBytes, hostBytes float64 }

// BenchmarkPublishTenTimesThePacks reports what 2,790 packs cost, as a multiple of what 279 cost. Each ratio should be about 10.
func BenchmarkPublishTenTimesThePacks(b *testing.B) {
	for b.Loop() {
		few, many := measurePublish(b, 279), measurePublish(b, 2790)
		b.Logf("279 packs: %+v; 2,790 packs: %+v", few, many)
		b.ReportMetric(many.seconds/few.seconds, "time-ratio")
		b.ReportMetric(many.requests/few.requests, "requests-ratio")
		b.ReportMetric(many.diskBytes/few.diskBytes, "disk-ratio")
		b.ReportMetric(many.hostBytes/few.hostBytes, "host-ratio")
	}
}

func measurePublish(b *testing.B, count int) publishCost {
	host, fake := fakeTeamHost(b)
	ann := newTeam(b, host).join("ann")
	ann.unset("inputs")
	// These packs are ready as they are, which saves a long night.
	for i := range count {
		p := fixtures.PackOptions{City: fmt.Sprintf("Town%04d", i), Version: "1.0.2", PayloadSize: 2048, Data: true}
		testkit.OK(b, fixtures.WritePack(ann.path("old-packs/"+p.ZipName()), p))
	}
	requests, written, start := fake.Counts().Requests, bytesWrittenToDisk(b), time.Now()
	done, err := ann.tryPublish()
	seconds := time.Since(start).Seconds()
	if err != nil || done.Cities != count {
		b.Fatalf("%d cities are published: %v, %v", done.Cities, err, done.Problems)
	}
	written = bytesWrittenToDisk(b) - written
	return publishCost{seconds, float64(fake.Counts().Requests - requests), float64(written), float64(fake.Counts().BytesIn)}
}

// bytesWrittenToDisk returns Linux's count for this process, which includes the files that were replaced since.
func bytesWrittenToDisk(b *testing.B) (count int64) {
	text, _ := os.ReadFile("/proc/self/io")
	_, rest, _ := strings.Cut(string(text), "\nwrite_bytes:")
	if _, err := fmt.Sscan(rest, &count); err != nil {
		b.Skip("this system doesn't count the bytes that a process writes")
	}
	return count
}
