package campaign_test

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/internal/campaign"
	"github.com/lifeplay-revival/reprise/internal/catalog"
	"github.com/lifeplay-revival/reprise/internal/catalog/gallery"
	"github.com/lifeplay-revival/reprise/internal/publish"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/settings"
	"github.com/lifeplay-revival/reprise/internal/testutil/testforge"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

// teamOnFake returns a maintainer who has made the packs of some cities, and has published nothing.
func teamOnFake(t *testing.T, cities ...string) (*teammate, *testforge.Fake) {
	t.Parallel()
	host, fake := fakeTeamHost(t)
	ann := newTeam(t, host, cities...).join("ann")
	ann.night()
	return ann, fake
}

// wantPublishFailure checks that a publication fails, whole or for some city, with all those words.
func (m *teammate) wantPublishFailure(words ...string) {
	m.t.Helper()
	done, err := m.tryPublish()
	testkit.Has(m.t, fmt.Sprintln(err)+wordsOfProblems(done.Problems), words...)
}

func TestAPageIsNeitherAnUploadNorACommit(t *testing.T) {
	ann, fake := teamOnFake(t, "Lyon")
	for _, match := range []testforge.Match{testforge.IsCommit, testforge.IsUpload, testforge.IsDownload} {
		fake.Fail(testforge.Always, match, testforge.BotWall)
		ann.wantPublishFailure("web page")
		fake.Heal()
		ann.wantStates("Lyon packed")
	}
	// The upload that couldn't be read back was good, and is still there.
	if done := ann.publish("add Lyon 1.0.2"); done.Uploads[0].State != "already uploaded" || fake.Counts().Uploads != 1 {
		t.Errorf("got %+v, after %d uploads", done.Uploads, fake.Counts().Uploads)
	}

	ann.set("withdraw = ['Lyon']")
	fake.Fail(testforge.Always, testforge.IsCommit, testforge.BotWall)
	ann.wantPublishFailure("the catalog is not published", "web page")
	f, pending := ann.status()
	testkit.Has(t, f.Cities[0].Plan.Why, "players are still offered 1.0.2")
	testkit.Has(t, wordsOfChanges(pending.Changes), "withdraw Lyon 1.0.2")
}

func TestANightGoesOnFromTheLastCopy(t *testing.T) {
	ann, fake := teamOnFake(t, "Lyon", "Pau")
	ann.publish("add Lyon 1.0.2; add Pau 1.0.2")
	bob := ann.join("bob")
	bob.night()
	ann.night("--only", "Pau", "--version", "1.0.3", "--licence-text", ann.write("terms.txt", "Our own terms."))
	ann.publish("replace Pau 1.0.2 with 1.0.3; withdraw Lyon 1.0.2; share the key licence-text of Pau; share the key version of Pau", "--withdraw", "Lyon")
	settingsBefore := testkit.Read(t, bob.config())

	isText := func(r *http.Request) bool { return strings.Contains(r.URL.Path, "/texts/") }
	for _, match := range []testforge.Match{nil, testforge.IsRaw, isText} {
		for _, fault := range []testforge.Fault{testforge.BotWall, testforge.Status(503), testforge.Cut} {
			fake.Fail(testforge.Always, match, fault)
			if night := bob.night(); night.Count(campaign.ResultDone) != 2 {
				t.Errorf("got %+v", night.Outcomes)
			}
			testkit.Has(t, bob.notes, "goes by the last copy")
			if _, err := bob.tryPublish(); err == nil || testkit.Read(t, bob.config()) != settingsBefore {
				t.Fatalf("publish gave %v, and the settings are now:\n%s", err, testkit.Read(t, bob.config()))
			}
			// Without a copy, a folder can't know what is published.
			carl := ann.join("carl")
			_, err := carl.tryNight()
			testkit.Says(t, err, "has never read the repository")
			_, err = carl.tryBundle(carl.out("CityMaps.zip"))
			testkit.Says(t, err, "has never read the repository")
			fake.Heal()
		}
	}
	bob.publish("")
	bob.wantStates("Lyon withdrawn, Pau published")
	testkit.Has(t, testkit.Read(t, bob.dir, "shared", "terms.txt"), "Our own terms.")
}

func TestAColleagueNeverReplacesALicenceTextWithAPage(t *testing.T) {
	ann, fake := teamOnFake(t, "Lyon")
	ann.publish("add Lyon 1.0.2")
	bob := ann.join("bob")
	bob.unset("licences")
	const text = "Data/Licenses/Vinfamy_License.txt"
	fake.Fail(testforge.Always, func(r *http.Request) bool { return strings.HasSuffix(r.URL.Path, text) }, testforge.BotWall)
	bob.publish("update Lyon 1.0.2 (for LifePlay up to 2027.1); share the key game-max", "--game-max", "2027.1")
	testkit.Has(t, string(fake.Files("main")[text]), "The text of lifeplay_ancienne")
	_, err := bob.tryBundle(bob.out("CityMaps.zip"))
	testkit.Says(t, err, text, "web page")
}

func TestAWithdrawalThatNamesNothingIsRefused(t *testing.T) {
	ann, _ := teamOnFake(t, "Lyon")
	ann.publish("add Lyon 1.0.2")
	for item, want := range map[string]string{"Lyons": "did you mean Lyon", "Lyon@1.0.9": "no such version"} {
		_, err := ann.tryPublish("--withdraw", item)
		testkit.Says(t, err, want)
	}
	ann.publish("")
}

func TestADeletedIndexIsNoticedAndWrittenAgain(t *testing.T) {
	ann, fake := teamOnFake(t, "Lyon")
	_, err := ann.tryPublish()
	testkit.OK(t, err)
	fake.Put("main", map[string][]byte{catalog.IndexName: nil})
	_, problems := ann.checkLinks(false)
	testkit.Has(t, problems, "it has no LPCityMaps.json")
	_, err = ann.tryPublish()
	testkit.OK(t, err)
	testkit.Has(t, string(fake.Files("main")[catalog.IndexName]), "lpm_city_lyon")
}

func TestFilesInLFSAreNoticedAndRepaired(t *testing.T) {
	for _, pattern := range []string{"*.png", "*.txt", "cities.json"} {
		t.Run(pattern, func(t *testing.T) {
			ann, fake := teamOnFake(t, "Lyon")
			fake.Configure(func(s *testforge.Settings) { s.LFS = pattern })
			ann.wantPublishFailure("Git LFS pointer", ".gitattributes")
			_, problems := ann.checkLinks(false)
			testkit.Has(t, problems, "the repository", "Git LFS pointer")
			fake.Configure(func(s *testforge.Settings) { s.LFS = "" })
			_, err := ann.tryPublish()
			testkit.OK(t, err)
			if _, problems := ann.checkLinks(false); problems != "" {
				t.Error(problems)
			}
		})
	}
}

func TestOnlyALinkThatIsGoneIsDead(t *testing.T) {
	ann, fake := teamOnFake(t, "Lyon", "Pau")
	fake.Fail(2, testforge.IsUpload, testforge.TooManyRequests(0))
	fake.Fail(2, testforge.IsDownload, testforge.CutAnswer)
	fake.Fail(2, testforge.IsCommit, testforge.Status(502))
	ann.publish("add Lyon 1.0.2; add Pau 1.0.2")
	for _, fault := range []testforge.Fault{testforge.TooManyRequests(0), testforge.Status(503), testforge.Status(403), testforge.Cut, testforge.CutAnswer, testforge.BotWall} {
		fake.Fail(testforge.Always, testforge.IsDownload, fault)
		if verdicts, problems := ann.checkLinks(false); verdicts != "Lyon unconfirmed, Pau unconfirmed" || problems == "" {
			t.Errorf("got %s, with %s", verdicts, problems)
		}
		fake.Heal()
		ann.wantStates("Lyon published, Pau published")
	}

	testkit.OK(t, os.Remove(ann.packOf("Pau", "1.0.2")))
	for tag := range fake.Releases() {
		fake.DeleteRelease(tag)
	}
	if verdicts, _ := ann.checkLinks(false); verdicts != "Lyon dead, Pau dead" {
		t.Errorf("got %s", verdicts)
	}
	ann.wantStates("Lyon packed, Pau failed")
	ann.wantSpare()
	ann.publish("withdraw Pau 1.0.2 (its links are dead); bring back Lyon 1.0.2")
	ann.wantOffered("Lyon 1.0.2")
	ann.wantSpare("Lyon")

	// Once a later version has taken its place, a lost pack fails no check.
	ann.night("--only", "Pau", "--version", "1.0.3")
	ann.publish("add Pau 1.0.3; share the key version of Pau")
	if verdicts, problems := ann.checkLinks(true); verdicts != "Lyon confirmed hash, Pau confirmed hash" || problems != "" {
		t.Errorf("got %s, with %s", verdicts, problems)
	}
}

// wantSpare checks which cities have a pack that is called safe to delete.
func (m *teammate) wantSpare(cities ...string) {
	m.t.Helper()
	f, _ := m.status()
	var want []string
	for _, city := range cities {
		want = append(want, m.packOf(city, "1.0.2"))
	}
	if got := f.Disk().SparePacks; !slices.EqualFunc(got, want, safefile.Same) {
		m.t.Errorf("%q are called safe to delete, want %q", got, want)
	}
}

func TestAQuotaStopsTheUploads(t *testing.T) {
	ann, fake := teamOnFake(t, "Agen", "Lyon", "Pau")
	fake.Configure(func(s *testforge.Settings) { s.Quota = int64(len(testkit.Read(t, ann.packOf("Agen", "1.0.2")))) })
	ann.wantPublishFailure("Lyon: the account's storage quota is used up", "1 more pack was not tried", "a larger quota")
	ann.wantOffered("Agen 1.0.2")
	if releases := fake.Releases(); len(releases) != 1 {
		t.Errorf("an empty release is left: %v", releases)
	}
	fake.Configure(func(s *testforge.Settings) { s.Quota = 0 })
	ann.publish("add Lyon 1.0.2; add Pau 1.0.2")
}

func TestPublishAdvisesByTheCause(t *testing.T) {
	ann, fake := teamOnFake(t, "Lyon")
	for advice, refusal := range map[string]testforge.Settings{
		"client_max_body_size":   {MaxBody: 2000},
		"Require signed commits": {SignedCommits: true},
		"let the token's owner":  {Protected: true},
		"ask for write access":   {NoPush: true},
		"archived or a mirror":   {Archived: true},
		"and its owner public":   {Private: true},
	} {
		fake.Put("main", map[string][]byte{"README.md": []byte("Maps")})
		refusal.DefaultBranch = "main"
		fake.Configure(func(s *testforge.Settings) { *s = refusal })
		ann.wantPublishFailure(advice)
	}
	fake.Configure(func(s *testforge.Settings) { *s = testforge.Settings{DefaultBranch: "main"} })
	for token, cause := range map[string]string{"": "there is no token", "wrong": "the token is refused"} {
		ann.token = token
		ann.wantPublishFailure(cause, "REPRISE_TOKEN")
	}
	ann.token = fake.Token
	testkit.OK(t, os.RemoveAll(ann.out("Data")))
	ann.unset("licences")
	ann.wantPublishFailure("players must be able to read the licence text", "set licences")
	ann.publish("add Lyon 1.0.2", "--licences", ann.path("licences"), "--to", fake.Repository+"/releases")
	fake.Down()
	ann.wantStates("Lyon published")
}

func TestTwoMaintainersCommitAtOnce(t *testing.T) {
	t.Parallel()
	host, fake := fakeTeamHost(t)
	w := newTeam(t, host, "Agen", "Lyon", "Pau")
	ann, bob := w.join("ann"), w.join("bob")
	ann.night("--only", "Agen,Lyon")
	// Bob's Lyon is another file of the same version.
	w.writeZip("Lyon", 2)
	bob.night("--only", "Lyon,Pau")
	bobsLyon := safefile.HashBytes([]byte(testkit.Read(t, bob.packOf("Lyon", "1.0.2"))))
	fake.Put("main", map[string][]byte{"README.md": []byte("Maps")})
	fake.Fail(1, testforge.IsCommit, func(rw http.ResponseWriter, r *http.Request, forge http.Handler) {
		w.writeZip("Lyon", 1)
		if _, err := ann.tryPublish("--game-max", "2027.1"); err != nil {
			t.Error(err)
		}
		forge.ServeHTTP(rw, r)
	})
	done, err := bob.tryPublish()
	testkit.OK(t, err)
	if got := wordsOfChanges(done.Changes); got != "add Pau 1.0.2" {
		t.Errorf("Bob's publication says %q", got)
	}
	w.wantOffered("Agen 1.0.2, Lyon 1.0.2, Pau 1.0.2")
	for _, e := range w.hostedList(catalog.FileName).Entries {
		if e.SHA256 == bobsLyon || e.GameMax != "2027.1" {
			t.Errorf("Bob has undone Ann's work: %+v", e)
		}
	}
	// Each has drawn one of the cities, and the gallery has them all.
	cards, err := gallery.Parse(fake.Files("main")[gallery.FactsFile])
	testkit.OK(t, err)
	for _, id := range []string{"lpm_city_agen", "lpm_city_lyon", "lpm_city_pau"} {
		if cards[id].Picture.File == "" {
			t.Errorf("%s has no picture", id)
		}
	}
	bob.publish("withdraw Agen 1.0.2", "--withdraw", "Agen")
	bob.publish("bring back Agen 1.0.2", "--withdraw=")
	if cards, _ := gallery.Parse(fake.Files("main")[gallery.FactsFile]); cards["lpm_city_agen"].Picture.File == "" {
		t.Error("Agen has come back without its picture")
	}
}

func TestAKeyThatBothSidesChangedStopsTheRun(t *testing.T) {
	ann, fake := teamOnFake(t, "Lyon")
	ann.publish("add Lyon 1.0.2")
	bob := ann.join("bob")
	bob.night("--game-max", "2027.2")
	ann.publish("update Lyon 1.0.2 (for LifePlay up to 2027.1); share the key game-max", "--game-max", "2027.1")
	commits := fake.Counts().Commits
	bob.wantPublishFailure("game-max was changed both here and in the repository", "2027.1", "2027.2")
	_, err := bob.tryNight()
	testkit.Says(t, err, "2027.1", "2027.2")
	if f, _ := bob.status(); len(f.Problems) != 1 || fake.Counts().Commits != commits {
		t.Errorf("status has %v, after %d more commits", f.Problems, fake.Counts().Commits-commits)
	}
	bob.publish("update Lyon 1.0.2 (for LifePlay up to 2027.2); share the key game-max", "--game-max", "2027.2")
	ann.publish("")
}

func TestARepositoryNamesNoProgramAndNoPath(t *testing.T) {
	ann, fake := teamOnFake(t, "Lyon")
	ann.publish("add Lyon 1.0.2")
	c, terms := ann.hostedList(catalog.FileName), []byte("Terms")
	sum := safefile.HashBytes(terms)
	c.Settings = map[string]string{
		"engine": "stray.exe", "city.Lyon.engine": "stray.exe", "output": "../stray", "program": "stray.exe",
		"version": "1.0.4", "licence-text": settings.TextValue("../../stray.txt", terms), "inherited-text": settings.TextValue("stray.bat", terms),
	}
	c.SetFile("Data/../../stray.txt", sum)
	// This entry is a sound pack of Lyon in all but its names.
	stray := c.Entries[0]
	stray.Version, stray.GameMin, stray.Pack = "1.0.3", "1/../../../stray", "lpm_city_lyon"
	c.Entries = append(c.Entries, stray)
	stray.City, stray.Pack = "../../../stray", "../../stray"
	c.Entries = append(c.Entries, stray)
	files, err := publish.Lists(c)
	testkit.OK(t, err)
	files[settings.TextPath(sum)] = terms
	fake.Put("main", files)

	bob := ann.join("bob")
	bob.night()
	_, err = bob.tryPublish()
	testkit.OK(t, err)
	_, err = bob.tryBundle(bob.path("CityMaps.zip"))
	testkit.OK(t, err)
	bob.wantStates("Lyon published")
	written := slices.Concat(slices.Collect(maps.Keys(testkit.Tree(t, bob.root))), slices.Collect(maps.Keys(testkit.Unzip(t, bob.path("CityMaps.zip")))))
	for _, text := range append(written, testkit.Read(t, bob.config())) {
		if strings.Contains(text, "stray") {
			t.Errorf("the repository has named %s", text)
		}
	}

	c.Settings["sources"] = "/etc/sources.csv"
	files, err = publish.Lists(c)
	testkit.OK(t, err)
	fake.Put("main", files)
	bob.wantPublishFailure("the repository's sources can't be used")
}

func TestNoPackIsUploadedWithoutItsData(t *testing.T) {
	t.Parallel()
	host, fake := fakeTeamHost(t)
	w := newTeam(t, host, "Agen", "Lyon", "Pau")
	// Agen has only its earlier pack. Someone has made Pau's 1.0.2 by hand, without the data.
	byHand := fixtures.PackOptions{City: "Pau", Version: "1.0.2"}
	testkit.OK(t, cmp.Or(os.Remove(w.path("maps/Agen.zip")), fixtures.WritePack(w.path("old-packs/"+byHand.ZipName()), byHand)))
	ann := w.join("ann")
	ann.night("--only", "Lyon")
	ann.publish("add Lyon 1.0.2")
	ann.wantStates("Agen not started, Lyon published, Pau failed")
	if fake.Counts().Uploads != 1 {
		t.Errorf("got %v", fake.Releases())
	}
}

func TestANewFolderHearsThatThePlayersBranchIsGone(t *testing.T) {
	ann, fake := teamOnFake(t, "Lyon")
	ann.publish("add Lyon 1.0.2")
	ann.newDefaultBranch()
	fake.DeleteBranch("main")
	bob := ann.join("bob")
	bob.night()
	bob.publish("share the players' new address")
	testkit.Has(t, bob.notes, "/raw/branch/main/", "give them a new bundle")
}

func TestAnotherRepositorysCopyDoesNotCount(t *testing.T) {
	ann, _ := teamOnFake(t, "Lyon")
	ann.publish("add Lyon 1.0.2")
	other := testforge.NewFake(t)
	other.Down()
	ann.unset("to")
	ann.set("to = '" + other.Repository + "'")
	ann.wantStates("Lyon packed")
}

func TestBuildsAreSharedOnce(t *testing.T) {
	ann, _ := teamOnFake(t, "Lyon")
	testkit.OK(t, fixtures.WriteGame(ann.path("game")))
	addLine := func(line string) { testkit.Write(t, ann.config(), testkit.Read(t, ann.config())+line+"\n") }
	addLine("[builds]\n'" + teamOldGame + "' = '../game'")
	ann.publish("add Lyon 1.0.2; share the game's build " + teamOldGame)
	// The player has the same files, so nobody asks for their version.
	ann.newPlayer("").wantUpdate("Lyon 1.0.2")

	addLine("'" + teamNewGame + "' = '../game'")
	ann.publish("")
	testkit.Has(t, ann.notes, "holds the build "+teamOldGame+", so it is not used for "+teamNewGame)
	ann.write("game/LifePlay/Binaries/Win64/LifePlay.exe", "MZ, updated")
	ann.publish("share the game's build " + teamNewGame)
	if builds := ann.hostedList(catalog.FileName).Builds; len(builds) != 2 || builds[0].Version != teamOldGame {
		t.Errorf("got %v", builds)
	}
}
