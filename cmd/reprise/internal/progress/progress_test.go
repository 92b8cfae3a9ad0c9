package progress

import (
	"testing"
	"time"

	"github.com/lifeplay-revival/reprise/convert"
)

func TestTheEnginesTimeLeftFollowsItsTimedSteps(t *testing.T) {
	var shown Steps
	p := New(convert.Progress{}, nil, func(s Steps) { shown = s })
	p.Expect("Oslo", 2)
	p.Expect("Pau", 2)
	p.Expect("Riga", 1)
	for _, c := range []struct {
		city, step string
		took       time.Duration
		want       Steps
	}{
		{"Oslo", "classique", time.Minute, Steps{1, 5, 4 * time.Minute}},
		{"Oslo", "cuire", time.Hour, Steps{2, 5, 2*time.Hour + time.Minute}},
		{"Pau", "classique", 0, Steps{3, 5, 2 * time.Hour}},
	} {
		p.StepDone(c.city, c.step, c.took)
		if shown != c.want {
			t.Errorf("after %s of %s: %+v, want %+v", c.step, c.city, shown, c.want)
		}
	}
}
