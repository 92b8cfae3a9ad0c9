package main

import (
	"math"
	"strings"
	"testing"
	"time"
)

func TestResultsAreTheMedianRatioAndTheHighestPeak(t *testing.T) {
	seconds := func(wall, cpu time.Duration, peakMiB int64) cost {
		return cost{wall * time.Second, cpu * time.Second, peakMiB * mib}
	}
	results := []result{{
		benchCase: benchCase{name: "case", work: "work", baseline: "floor", target: target{ratio: 0.85, peakMiB: 32}},
		ours:      []cost{seconds(1, 2, 20), seconds(9, 2, 33), seconds(4, 2, 20)},
		theirs:    []cost{seconds(2, 1, 5), seconds(3, 1, 5), seconds(5, 1, 6)},
	}}
	if got, want := table(results), "| work | floor | 3 | 4.00 s | 0.8 (0.5 to 3) | 2 | 33 | 6 |\n"; !strings.HasSuffix(got, want) {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	if got, want := missedTargets(results), "case: the peak in MiB is 33, over its target of 32\n"; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestTheFolderIsSizedLikeTheRealOne(t *testing.T) {
	total := 0.0
	for rank := range folderCities {
		total += folderZipBytes(rank)
	}
	if math.Abs(total-12e9) > 0.05e9 || folderZipBytes(0) != 113<<10 || folderZipBytes(folderCities-1) != 171<<20 {
		t.Errorf("%.0f bytes in all, from %.0f to %.0f", total, folderZipBytes(0), folderZipBytes(folderCities-1))
	}
}
