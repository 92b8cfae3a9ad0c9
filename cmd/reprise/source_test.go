package main

import (
	"path"
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/internal/testutil/testengine"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

func TestNewDataIsNeverPublishedWithTheOldCook(t *testing.T) {
	copyToBases := func(w world) { w.write("old/"+path.Base(packOf("Pau")), w.read(packOf("Pau"))) }
	for name, change := range map[string]func(world){
		"pack moved to the bases":  func(w world) { copyToBases(w); w.remove(packOf("Pau")) },
		"pack copied to the bases": copyToBases,
		"work deleted":             func(w world) { w.remove("night/work") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, map[string]string{"Pau": "1.0.0"})
			w.run(0, night()...)
			w.city("Pau.zip", "Pau", 50)
			change(w)
			w.run(0, night("--version", "1.0.3", "--redo")...)
			w.is("Pau", state.Published)
			w.hasOneSource("Pau", packAt("Pau", "1.0.3"))
			testkit.Has(t, w.run(0, night()...), "0 made, 1 already done")
		})
	}
}

func TestABaseThatStatesAnotherSourceIsCookedAgain(t *testing.T) {
	for name, packedBefore := range map[string]bool{"packed before": true, "never packed": false} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, map[string]string{"Oslo": ""})
			w.citingBase("Oslo")
			if packedBefore {
				w.run(0, night()...)
			}
			w.city("Oslo.zip", "Oslo", 50)
			w.run(1, night()...)
			w.wantCalls("Oslo", 0)
			w.is("Oslo", state.OutOfDate)
			w.agreesWithDryRun(w.status())

			w.follow(w.status()["Oslo"].Next)
			w.wantCalls("Oslo", 2)
			w.hasOneSource("Oslo", packOf("Oslo"))
			testkit.Has(t, w.memberOf(packOf("Oslo"), "CREDITS.txt"), w.hash("maps/Oslo.zip"))
			testkit.Has(t, w.run(0, night()...), "0 made, 1 already done")
		})
	}
}

func TestAChangedMapOnABaseThatStatesNoSourceWarnsUntilItIsRecooked(t *testing.T) {
	t.Parallel()
	w := newWorld(t, map[string]string{"Oslo": "1.0.1"})
	lacks(t, w.run(0, night()...), "--recook")
	w.city("Oslo.zip", "Oslo", 50)
	testkit.Has(t, w.run(0, night("--redo")...), "--recook")
	w.wantCalls("Oslo", 0)
	testkit.Has(t, strings.Join(w.status()["Oslo"].Warnings, "\n"), "--recook")

	w.run(0, night("--recook")...)
	w.wantCalls("Oslo", 2)
	w.is("Oslo", state.Published)
	testkit.Has(t, w.memberOf(packOf("Oslo"), ".pak"), w.hash("maps/Oslo.zip"))
	lacks(t, strings.Join(w.status()["Oslo"].Warnings, "\n"), "--recook")
}

func TestAPlainRunGoesOnWithAKilledRecook(t *testing.T) {
	t.Parallel()
	w := newWorld(t, map[string]string{"Oslo": "1.0.1", "Pau": "1.0.0", "Riga": "1.0.0"})
	w.run(0, night()...)
	w.write(script, "second")
	cmd := w.startUntilCook("Oslo", night("--only", "Oslo,Pau", "--recook")...)
	testkit.OK(t, cmd.Process.Kill())
	_ = cmd.Wait()
	w.remove(workOf("Oslo", testengine.FaultFile))
	w.run(0, plain()...)
	for city, cookedBy := range map[string]string{"Oslo": "second", "Pau": "second", "Riga": "first"} {
		testkit.Has(t, w.memberOf(packOf(city), ".pak"), cookedBy+testengine.ScriptEnd)
	}
}
