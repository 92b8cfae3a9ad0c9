package main

import (
	"fmt"
	"slices"
	"strings"
)

// table spells the results in Markdown. Times and ratios are medians over the pairs, and memory the highest peak.
func table(results []result) string {
	text := "| Work | Against | Pairs | Measure | Ours | Baseline | Ratio (range) | Target | Met |\n" +
		"|---|---|--:|---|--:|--:|--:|--:|---|\n"
	for _, r := range results {
		wall := r.timeCells(func(c cost) float64 { return c.Wall.Seconds() }, r.target.wall)
		cpu := r.timeCells(func(c cost) float64 { return c.CPU.Seconds() }, r.target.cpu)
		text += fmt.Sprintf("| %s | %s | %d | wall | %s |\n| | | | CPU | %s |\n| | | | memory | %s |\n",
			r.work, r.baseline, len(r.ours), strings.Join(wall, " | "), strings.Join(cpu, " | "), strings.Join(r.memoryCells(), " | "))
	}
	return text
}

func (r result) timeCells(seconds func(cost) float64, limit float64) []string {
	var ours, theirs, ratios []float64
	for i := range r.ours {
		ours, theirs = append(ours, seconds(r.ours[i])), append(theirs, seconds(r.theirs[i]))
		ratios = append(ratios, ours[i]/theirs[i])
	}
	ratio := fmt.Sprintf("%.3g", median(ratios))
	if len(ratios) > 1 {
		ratio += fmt.Sprintf(" (%.3g to %.3g)", slices.Min(ratios), slices.Max(ratios))
	}
	cells := []string{fmt.Sprintf("%.2f s", median(ours)), fmt.Sprintf("%.2f s", median(theirs)), ratio}
	return append(cells, verdict(median(ratios), limit, "")...)
}

func (r result) memoryCells() []string {
	peak := func(costs []cost) (peakMiB float64) {
		for _, c := range costs {
			peakMiB = max(peakMiB, float64(c.PeakBytes)/mib)
		}
		return peakMiB
	}
	cells := []string{fmt.Sprintf("%.0f MiB", peak(r.ours)), fmt.Sprintf("%.0f MiB", peak(r.theirs)), ""}
	return append(cells, verdict(peak(r.ours), r.target.peakMiB, " MiB")...)
}

func verdict(got, limit float64, unit string) []string {
	if limit == 0 {
		return []string{"", ""}
	}
	met := "yes"
	if got > limit {
		met = "**no**"
	}
	return []string{fmt.Sprintf("≤ %g%s", limit, unit), met}
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
