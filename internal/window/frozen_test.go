package window

import (
	"encoding/json"
	"net/http"
	"path/filepath"
	"testing"
	"testing/synctest"

	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/testutil/frozen"
	"github.com/lifeplay-revival/reprise/internal/testutil/testhost"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/internal/window/status"
)

// tools/guard tests the commands on the same files. Only the window reads the queue and shows the gallery.
func TestWhatAnEarlierWindowStored(t *testing.T) {
	dir := frozen.Release("f627dde").Unpack(t)
	synctest.Test(t, func(t *testing.T) {
		d := drive(t, &testhost.Host{Dir: dir})
		d.options = installer.Options{Saved: filepath.Join(dir, "game/LifePlay/Saved"), Transport: d}
		testkit.Write(t, filepath.Join(dir, "config/citymaps.json"), testkit.Read(t, dir, "config/LifePlay-Revival/citymaps.json"))
		d.serve(respond(http.StatusServiceUnavailable, ""))
		for range 2 { // the second start reads what the first has converted
			d.restart()
			if st := d.state(); st.Version.Known != testhost.GameVersion || st.Queue.Summary != "0 of 1 done, 1 left from last time" {
				t.Errorf("%+v, %s, %+v", st.Version, st.Queue.Summary, st.Prompt)
			}
			var terms []installer.Terms
			testkit.OK(t, json.Unmarshal(d.get("terms?city=Nice"), &terms))
			for _, text := range terms {
				if !text.Found {
					t.Errorf("of a city that only the live copy lists: %+v", text)
				}
			}
			if d.city("Oslo").Country == "" {
				t.Error("the gallery of the live copy is lost")
			}
		}
		d.click(d.status("Cork").Actions, "Resume")
		d.expect("Cork", status.Waiting, "Save this file")
	})
}
