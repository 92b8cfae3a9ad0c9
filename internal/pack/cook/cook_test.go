package cook

import (
	"fmt"
	"testing"

	"github.com/lifeplay-revival/reprise/internal/cli/hint"
)

func TestCitiesThatFailAlikeHaveOneCause(t *testing.T) {
	fail := func(city, id, what string, line int) *Failure {
		said := fmt.Sprintf(`[%d] %s paused: %s in D:\work\MAPDL1-%[2]s\engine\a.log (%[4]s.pak, 0a%[1]dff)`, line, city, what, id)
		return Fail("cuire", hint.Wrap(fmt.Errorf("saying %q", said), "read "+city), `D:\work\MAPDL1-`+city, id, city)
	}
	pau := fail("Pau", "lpm_city_pau", "no licence", 7)
	if other := fail("Hong Kong", "lpm_city_hong_kong", "no licence", 1234); other.Cause != pau.Cause {
		t.Errorf("%q is not %q", other.Cause, pau.Cause)
	}
	if other := fail("Pau", "lpm_city_pau", "no disk", 7); other.Cause == pau.Cause {
		t.Errorf("both are %q", pau.Cause)
	}
	if _, next := hint.Split(&Pending{Err: pau}); next != "read Pau" {
		t.Errorf("the next step is %q", next)
	}
}
