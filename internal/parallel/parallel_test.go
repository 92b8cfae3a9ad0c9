package parallel

import (
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

func TestResultsKeepTheirOrderThoughTheLargestStartsFirst(t *testing.T) {
	var finished []int
	opts := Options[int, int]{
		Jobs:     1,
		Size:     func(n int) int64 { return int64(n) },
		Finished: func(n int) { finished = append(finished, n) },
	}
	got, err := Map(t.Context(), []int{1, 3, 2}, opts, func(_ context.Context, n int) (int, error) { return 10 * n, nil })
	if want := []int{10, 30, 20}; err != nil || !slices.Equal(got, want) || !slices.Equal(finished, []int{30, 20, 10}) {
		t.Errorf("got %v, %v; finished %v", got, err, finished)
	}
}

func TestAnErrorStopsTheRunAndKeepsWhatWasReady(t *testing.T) {
	stop := errors.New("stop")
	opts := Options[int, int]{Jobs: 1, Size: func(n int) int64 { return int64(n) }}
	got, err := Map(t.Context(), []int{1, 2, 3}, opts, func(_ context.Context, n int) (int, error) {
		if n == 2 {
			return 0, stop
		}
		return n, nil
	})
	if !errors.Is(err, stop) || !slices.Equal(got, []int{3}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestJobsIsHowManyRunAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		_, err := Map(t.Context(), make([]int, 12), Options[int, int]{Jobs: 3}, func(context.Context, int) (int, error) {
			time.Sleep(time.Second)
			return 0, nil
		})
		if took := time.Since(start); err != nil || took != 4*time.Second {
			t.Errorf("12 items of a second took %v on the fake clock, %v", took, err)
		}
	})
}
