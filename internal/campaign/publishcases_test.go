package campaign_test

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/campaign"
	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/publish/forgejo"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/testutil/testforge"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

// teamCases are what must work on any forge.
var teamCases = map[string]func(*testing.T, teamHost){
	"a dead disk":            aNewFolderGoesOnFromTheRepository,
	"two builds of the game": playersOfAnOlderBuildKeepTheirPack,
	"a faulty release":       aWithdrawalBringsBackTheVersionBefore,
	"the entries alone":      gameMaxReachesEveryCity,
	"no surprise":            everyKindOfChangeIsAnnounced,
	"the players' address":   theBundlesKeepReading,
}

func TestPublishingToTheFake(t *testing.T) {
	t.Parallel()
	for name, run := range teamCases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			host, _ := fakeTeamHost(t)
			run(t, host)
		})
	}
}

func TestPublishingToGitea(t *testing.T) {
	if testing.Short() {
		t.Skip("Gitea takes seconds")
	}
	t.Parallel()
	gitea := testforge.New(t)
	var count atomic.Int32
	for name, run := range teamCases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			newRepository := func() (string, http.RoundTripper) {
				to, err := gitea.NewRepository(fmt.Sprint("maps", count.Add(1)))
				testkit.OK(t, err)
				return to, gitea.Client.Transport
			}
			host := teamHost{token: gitea.Token, newRepository: newRepository}
			host.to, host.transport = newRepository()
			host.newDefaultBranch = func() {
				api := "/repos" + strings.TrimPrefix(host.to, gitea.URL)
				testkit.OK(t, gitea.API(http.MethodPost, api+"/branches", `{"new_branch_name": "next"}`, nil))
				testkit.OK(t, gitea.API(http.MethodPatch, api, `{"default_branch": "next"}`, nil))
			}
			run(t, host)
		})
	}
}

func aNewFolderGoesOnFromTheRepository(t *testing.T, host teamHost) {
	w := newTeam(t, host, "Lyon", "Oslo", "Pau")
	ann := w.join("ann")
	ann.night("--only", "Lyon,Oslo")
	// Lyon's zip is corrected, and then both are cooked for a later game, with the team's own terms.
	w.writeZip("Lyon", 2)
	ann.night("--withdraw", "Pau", "--redo", "--for-game", teamNewGame, "--licence-text", w.write("terms.txt", "Our own terms."))
	cookOf := func(m *teammate, city, version string) string {
		return memberOfPack(t, []byte(testkit.Read(t, m.packOf(city, version))), ".ucas")
	}
	cooked := map[string]string{"Lyon": cookOf(ann, "Lyon", "1.0.2"), "Oslo": cookOf(ann, "Oslo", "1.0.2")}
	ann.publish("add Lyon 1.0.2; add Oslo 1.0.2; share the withdrawal of Pau; share the key for-game; share the key licence-text")

	testkit.OK(t, os.Remove(w.path("terms.txt")))
	ann = w.join("ann")
	ann.wantStates("Lyon published, Oslo published, Pau withdrawn")
	if night := ann.night(); night.Count(campaign.ResultMade) > 0 {
		t.Errorf("published packs were made again: %+v", night.Outcomes)
	}
	ann.night("--version", "1.0.3")
	if len(ann.cooked) > 0 {
		t.Errorf("%q were cooked again", ann.cooked)
	}
	for city, cook := range cooked {
		path := ann.packOf(city, "1.0.3")
		testkit.Has(t, path, teamNewGame)
		testkit.Has(t, memberOfPack(t, []byte(testkit.Read(t, path)), "LICENCE.txt"), "Our own terms.")
		if cookOf(ann, city, "1.0.3") != cook {
			t.Errorf("%s has other cooked files than those that were published", city)
		}
	}
	ann.publish("replace Lyon 1.0.2 with 1.0.3; replace Oslo 1.0.2 with 1.0.3; share the key version")
}

func playersOfAnOlderBuildKeepTheirPack(t *testing.T, host teamHost) {
	w := newTeam(t, host, "Lyon")
	ann := w.join("ann")
	ann.night()
	ann.publish("add Lyon 1.0.2")
	older, newer := ann.newPlayer(teamOldGame), ann.newPlayer(teamNewGame)
	ann.night("--version", "1.0.3", "--for-game", teamNewGame)
	ann.publish("replace Lyon 1.0.2 with 1.0.3; share the key for-game; share the key version")
	older.wantUpdate("Lyon 1.0.2")
	newer.wantUpdate("Lyon 1.0.3")
	w.wantOffered("Lyon 1.0.3")

	// A build of the next year has only its own pack, which replaces none and has none to go back to.
	// Not even game-max offers it a pack that was cooked for an older game.
	ann.night("--version", "1.0.4", "--for-game", "2027.1", "--game-max", "2028.1")
	ann.publish("add Lyon 1.0.4 (for LifePlay 2027.1); share the key for-game; share the key game-max; share the key version")
	ann.publish("withdraw Lyon 1.0.4 (no other version fits LifePlay 2027.1)", "--withdraw", "Lyon@1.0.4")

	// A build that is past game-max gets no pack, and not the older one.
	ann.publish("update Lyon 1.0.3 (for LifePlay up to 2026.11.5); update Lyon 1.0.2 (for LifePlay up to 2026.11.5); share the key game-max", "--game-max", "2026.11.5")
	ann.newPlayer("2026.12.1").wantUpdate("")
}

func aWithdrawalBringsBackTheVersionBefore(t *testing.T, host teamHost) {
	w := newTeam(t, host, "Lyon")
	ann := w.join("ann")
	ann.night()
	ann.publish("add Lyon 1.0.2")
	ann.night("--version", "1.0.3")
	ann.publish("replace Lyon 1.0.2 with 1.0.3; share the key version")
	player := ann.newPlayer(teamOldGame)
	player.wantUpdate("Lyon 1.0.3")

	ann.deletePacks()
	ann.publish("withdraw Lyon 1.0.3; bring back Lyon 1.0.2", "--withdraw", "Lyon@1.0.3")
	w.wantOffered("Lyon 1.0.2")
	player.wantUpdate("Lyon 1.0.2")

	// An earlier reprise has published a pack that fails today's check.
	faulty := fixtures.PackOptions{City: "Lyon", Version: "1.0.4", Data: true, Fault: fixtures.NoCookedFiles}
	path := w.path("old-packs/" + faulty.ZipName())
	testkit.OK(t, fixtures.WritePack(path, faulty))
	w.addToHostedIndex(path, faulty)
	w.wantOffered("Lyon 1.0.4")
	ann.publish("withdraw Lyon 1.0.4 (it fails its check); bring back Lyon 1.0.2")
	w.wantOffered("Lyon 1.0.2")
	player.wantUpdate("Lyon 1.0.2")
}

// addToHostedIndex commits an LPCityMaps.json that has only that pack, and leaves the catalog alone.
func (w *team) addToHostedIndex(path string, p fixtures.PackOptions) {
	ctx, data := w.t.Context(), testkit.Read(w.t, path)
	index := fmt.Sprintf(`{"villes": [{"ville": %q, "pack": "lpm_city_%s", "version": %q, "jeu_min": %q, "zip": %q, "octets": %d, "sha256": %q, "urls": ["https://packs.invalid/1"]}]}`,
		p.City, strings.ToLower(p.City), p.Version, teamOldGame, p.ZipName(), len(data), safefile.HashBytes([]byte(data)))
	address, err := forgejo.ParseAddress(w.to)
	testkit.OK(w.t, err)
	repository, err := forgejo.Open(ctx, w.client(), address, w.token)
	testkit.OK(w.t, err)
	tree, err := repository.Head(ctx, "main")
	testkit.OK(w.t, err)
	_, err = repository.Commit(ctx, tree, "Add a city", map[string][]byte{catalog.IndexName: []byte(index)})
	testkit.OK(w.t, err)
}

func gameMaxReachesEveryCity(t *testing.T, host teamHost) {
	w := newTeam(t, host, "Lyon", "Pau")
	ann, bob := w.join("ann"), w.join("bob")
	ann.night("--game-max", "2026.10.9")
	ann.publish("add Lyon 1.0.2; add Pau 1.0.2; share the key game-max")
	ann.deletePacks()
	wantRange := func(want string) {
		t.Helper()
		for _, e := range w.hostedList(catalog.IndexName).Entries {
			if e.GameMax != want {
				t.Errorf("%s is for LifePlay up to %s, want %s", e.City, e.GameMax, want)
			}
		}
	}
	wantRange("2026.10.9")
	bob.publish("update Lyon 1.0.2 (for LifePlay up to 2027.6); update Pau 1.0.2 (for LifePlay up to 2027.6); share the key game-max", "--game-max", "2027.6")
	ann.publish("")
	wantRange("2027.6")
	ann.unset("game-max")
	ann.publish("update Lyon 1.0.2 (for LifePlay up to 2026.12.99); update Pau 1.0.2 (for LifePlay up to 2026.12.99); share the key game-max")
	wantRange("2026.12.99")
}

// The method publish compares status, the dry run and the publication, here and in every other case.
func everyKindOfChangeIsAnnounced(t *testing.T, host teamHost) {
	w := newTeam(t, host, "Agen", "Lyon", "Pau", "Riga")
	ann := w.join("ann")
	ann.night("--only", "Agen,Lyon,Pau")
	ann.publish("add Agen 1.0.2; add Lyon 1.0.2; add Pau 1.0.2")
	ann.publish("withdraw Agen 1.0.2", "--withdraw", "Agen")
	ann.unset("withdraw")
	ann.set("withdraw = ['Pau']")
	ann.night("--only", "Lyon,Riga", "--version", "1.0.3")
	w.write("licences/Vinfamy_License.txt", "A corrected text")
	ann.publish("add Riga 1.0.3; replace Lyon 1.0.2 with 1.0.3; withdraw Pau 1.0.2; bring back Agen 1.0.2; share the licence text Vinfamy_License.txt; share the key version of 2 cities")
	w.wantOffered("Agen 1.0.2, Lyon 1.0.3, Riga 1.0.3")
	if done := ann.publish(""); done.Committed {
		t.Error("a publication that changes nothing made a commit")
	}
}

func theBundlesKeepReading(t *testing.T, host teamHost) {
	w := newTeam(t, host, "Lyon", "Pau")
	ann := w.join("ann")
	ann.night("--only", "Lyon")
	ann.publish("add Lyon 1.0.2")
	player := ann.newPlayer(teamOldGame)

	host.newDefaultBranch()
	bob := w.join("bob")
	bob.night()
	bob.publish("add Pau 1.0.2")
	player.wantUpdate("Lyon 1.0.2, Pau 1.0.2")

	// A night comes between the change of address and the publication, and the warning must outlast it.
	bob.unset("to")
	w.to, w.transport = host.newRepository()
	bob.set("to = '" + w.to + "'")
	bob.night()
	bob.publish("add Lyon 1.0.2; add Pau 1.0.2; share the players' new address")
	testkit.Has(t, bob.notes, host.to+"/raw/branch/main/LPCityMaps.json", "give them a new bundle")
	bob.publish("")
	if strings.Contains(bob.notes, "new bundle") {
		t.Errorf("the warning stays: %s", bob.notes)
	}
}
