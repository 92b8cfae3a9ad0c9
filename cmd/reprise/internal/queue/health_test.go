package queue

import (
	"errors"
	"testing"

	"github.com/lifeplay-revival/reprise/internal/pack/cook"
)

func TestTheEngineIsDownAfterThreeLikeFailuresInARow(t *testing.T) {
	outcomes := map[rune]error{
		'.': nil, 'x': errors.New("no base"),
		'a': &cook.Failure{Step: "cuire", Cause: "a"}, 'b': &cook.Failure{Step: "cuire", Cause: "b"}, 'A': &cook.Failure{Step: "classique", Cause: "a"},
	}
	for night, down := range map[string]bool{"aa": false, "aaa": true, "aa.a": false, "aaba": false, "aaA": false, "axaxa": true, "xxx": false, "baaa": true} {
		var h EngineHealth
		for _, city := range night {
			h.Ended(outcomes[city])
		}
		if err := h.Down(); (err != nil) != down {
			t.Errorf("after %s: %v", night, err)
		}
	}
}
