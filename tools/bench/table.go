package main

import (
	"fmt"
	"slices"
	"strings"
)

// table gives the results in Markdown, as the manual has them.
func table(results []result) string {
	var text strings.Builder
	text.WriteString("| Work | Against | Pairs | Time | Ratio (range) | CPU ratio | MiB | Baseline's MiB |\n|---|---|--:|--:|--:|--:|--:|--:|\n")
	for _, r := range results {
		var seconds []float64
		for _, c := range r.ours {
			seconds = append(seconds, wallSeconds(c))
		}
		ratios := r.ratios(wallSeconds)
		ratio := fmt.Sprintf("%.3g", median(ratios))
		if len(ratios) > 1 {
			ratio += fmt.Sprintf(" (%.3g to %.3g)", slices.Min(ratios), slices.Max(ratios))
		}
		fmt.Fprintf(&text, "| %s | %s | %d | %.2f s | %s | %.3g | %.0f | %.0f |\n",
			r.work, r.baseline, len(ratios), median(seconds), ratio, median(r.ratios(cpuSeconds)), peakMiB(r.ours), peakMiB(r.theirs))
	}
	return text.String()
}

// missedTargets has a line for each figure that is over its target.
func missedTargets(results []result) string {
	var text strings.Builder
	for _, r := range results {
		judge := func(figure string, got, limit float64) {
			if limit != 0 && got > limit {
				fmt.Fprintf(&text, "%s: %s is %.3g, over its target of %g\n", r.name, figure, got, limit)
			}
		}
		judge("the ratio", median(r.ratios(wallSeconds)), r.target.ratio)
		judge("the peak in MiB", peakMiB(r.ours), r.target.peakMiB)
	}
	return text.String()
}

func wallSeconds(c cost) float64 { return c.Wall.Seconds() }

func cpuSeconds(c cost) float64 { return c.CPU.Seconds() }

// ratios returns ours to the baseline's, for each pair.
func (r result) ratios(seconds func(cost) float64) []float64 {
	var ratios []float64
	for i := range r.ours {
		ratios = append(ratios, seconds(r.ours[i])/seconds(r.theirs[i]))
	}
	return ratios
}

func peakMiB(costs []cost) float64 {
	var peak int64
	for _, c := range costs {
		peak = max(peak, c.PeakBytes)
	}
	return float64(peak) / mib
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
