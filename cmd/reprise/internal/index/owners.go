package index

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/linkrecord"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/mega"
	installer "github.com/lifeplay-revival/reprise/cmd/reprise/internal/oldindex"
	"github.com/lifeplay-revival/reprise/internal/cli/hint"
	"github.com/lifeplay-revival/reprise/internal/lists"
	"github.com/lifeplay-revival/reprise/internal/pack"
)

// A claim is a row or an entry that gives a link to a city. A bare link has neither a city nor a pack.
type claim struct {
	link      string
	city, key string     // the city's name, and its pack.IDKey
	pack      *candidate // nil if the city has none here
	sha256    string     // of the file that the link is said to serve, or ""
}

// prove holds each Mega link of the lists and of the index against the packs, unless that is on record.
func (u *update) prove(ctx context.Context, packs []*candidate, claims []claim) error {
	byKey, linked := map[string]*candidate{}, map[string]bool{}
	for _, c := range packs {
		byKey[pack.IDKey(c.ID)] = c
	}
	claims = slices.Clone(claims)
	for _, e := range u.index.Entries {
		linked[e.SHA256] = true
		for _, link := range Links(e) {
			claims = append(claims, claim{link: link, pack: byKey[pack.IDKey(e.Pack)], sha256: e.SHA256})
		}
	}
	claims = slices.DeleteFunc(claims, func(c claim) bool {
		_, err := mega.ParseLink(c.link)
		return err != nil || u.record.Keys[c.link].Fits != ""
	})
	if len(claims) == 0 {
		return nil
	}
	files, here := u.readable(ctx, packs)
	prover := u.record.NewProver(files)
	for i, c := range claims {
		guess := linkrecord.Guess{Linked: linked}
		if c.pack != nil {
			guess.Likely = c.pack.sha256
		}
		// The links of an earlier version would each cost a pass over every pack.
		gone := func(sha256 string) bool { return sha256 != "" && !here[sha256] }
		guess.Only = gone(c.sha256) || gone(u.Served[c.link])
		if u.Steps != nil {
			prover.Trying = func(string) { u.Steps("proving links", i, len(claims)) }
		}
		if _, err := prover.Prove(ctx, c.link, guess); err != nil {
			return errors.Join(err, u.record.Save(ctx))
		}
	}
	return nil
}

// readable returns the packs that a link may be for, and their hashes. A pack that gets no entry counts too.
func (u *update) readable(ctx context.Context, packs []*candidate) (files []linkrecord.Pack, hashes map[string]bool) {
	hashes = map[string]bool{}
	for _, c := range packs {
		if c.sha256 == "" {
			c.sha256, _ = u.Hashes.Hash(ctx, c.Path) // its own outcome tells of one that can't be read
		}
		if c.sha256 != "" && c.info != nil {
			files = append(files, linkrecord.Pack{Path: c.Path, SHA256: c.sha256, Info: c.info})
			hashes[c.sha256] = true
		}
	}
	return files, hashes
}

// findOwners settles which city each listed link is for: the one that it is proved or confirmed
// for, else the one that it is given for, and none if it is given for several. It adds a row for
// each link that goes to another pack than its own row's.
func (u *update) findOwners(packs []*candidate, claims []claim, rows map[*candidate][]lists.CityLinks) {
	bySum, confirmed := map[string]*candidate{}, map[string]string{}
	u.present = map[string]string{}
	for _, c := range packs {
		bySum[c.sha256], u.present[c.sha256] = c, pack.IDKey(c.ID)
	}
	delete(bySum, "")
	for _, e := range u.index.Entries {
		u.present[e.SHA256] = pack.IDKey(e.Pack)
		for _, link := range u.record.Links(e.SHA256, linkrecord.Confirmed) {
			confirmed[link] = pack.IDKey(e.Pack)
		}
	}
	for _, e := range u.index.Entries {
		for _, link := range Links(e) {
			if u.isOfAnotherFile(link, e) {
				claims = append(claims, claim{link: link})
			}
		}
	}
	byLink := map[string][]claim{}
	for _, c := range claims {
		byLink[c.link] = append(byLink[c.link], c)
	}
	u.owners = map[string]string{}
	for _, c := range claims {
		given, first := byLink[c.link]
		delete(byLink, c.link)
		proved := u.record.Keys[c.link].Fits
		switch owner := bySum[proved]; {
		case !first:
		case owner != nil:
			u.owners[c.link] = pack.IDKey(owner.ID)
			rows[owner] = append(rows[owner], lists.CityLinks{URLs: []string{c.link}, Zip: owner.zip()})
			u.noteMoved(given, owner)
		case proved == "":
			u.settle(c.link, given, confirmed[c.link])
		}
	}
}

func (u *update) noteMoved(given []claim, owner *candidate) {
	for _, c := range given {
		if c.key != "" && c.pack != owner {
			u.note(c.city, fmt.Sprintf("its row has the link of %s, which goes to that pack: %s", owner.zip(), c.link))
		}
	}
}

// settle finds the owner of a link that has no proof.
func (u *update) settle(link string, given []claim, confirmedFor string) {
	var keys, cities []string
	for _, c := range given {
		if c.key != "" && !slices.Contains(keys, c.key) {
			keys, cities = append(keys, c.key), append(cities, c.city)
		}
	}
	const next = "give each city its own link"
	switch {
	case confirmedFor != "":
		u.owners[link] = confirmedFor
		if i := slices.IndexFunc(keys, func(key string) bool { return key != confirmedFor }); i >= 0 {
			u.warn(cities[i], hint.New("left out "+link+", which is confirmed for another city", next))
		}
	case len(keys) == 1:
		u.owners[link] = keys[0]
	case len(keys) > 1:
		u.owners[link] = ""
		u.warn(strings.Join(cities, ", "), hint.New("warning: left out "+link+", which is given for each of them", next))
	case given[0].city == "":
		u.warnOfBareLink(link)
	}
}

func (u *update) warnOfBareLink(link string) {
	_, err := mega.ParseLink(link)
	switch {
	case CheckLink(link) != nil:
		err = CheckLink(link)
	case err == nil:
		err = hint.New("its key fits no pack", "if it is a city's all the same, put the city before it")
	case errors.Is(err, mega.ErrNoFileLink):
		err = hint.Wrap(err, "put its city before it")
	default:
		err = hint.Wrap(err, "copy the link again")
	}
	u.warn(link, fmt.Errorf("warning: it goes to no city: %w", err))
}

// isOfAnotherCity reports whether the lists give a link to another city than an entry's, or to none.
func (u *update) isOfAnotherCity(link string, e installer.Entry) bool {
	owner, listed := u.owners[link]
	return listed && owner != pack.IDKey(e.Pack)
}

// isOfAnotherFile reports whether a link's key is proved for another file than an entry's.
func (u *update) isOfAnotherFile(link string, e installer.Entry) bool {
	proved := u.record.Keys[link].Fits
	return proved != "" && proved != e.SHA256
}

// correctEntries gives every entry the links that publish has uploaded, and takes away those that
// can't be its own. An entry that is left without any is removed.
func (u *update) correctEntries() {
	var kept []installer.Entry
	for _, e := range u.index.Entries {
		had := Links(e)
		u.addUploads(&e, e)
		for _, link := range had {
			if u.isOfAnotherCity(link, e) || u.isOfAnotherFile(link, e) {
				removeLink(&e, link)
			}
		}
		if len(had) > 0 && !isLinked(e) {
			u.note(e.City, "warning: it is taken out of the index, since "+had[0]+" is not its own link")
			continue
		}
		u.leaveOutDead(&e)
		u.warnOfDoubts(e)
		kept = append(kept, e)
	}
	u.index.Entries = kept
}

// leaveOutDead takes away the dead links of an entry whose pack publish has uploaded since.
func (u *update) leaveOutDead(e *installer.Entry) {
	isDead := func(link string) bool { return u.record.Of(link, e.SHA256).Verdict == linkrecord.Dead }
	if !slices.ContainsFunc(e.URLs, func(link string) bool { return isUpload(link, *e) && !isDead(link) }) {
		return
	}
	for _, link := range Links(*e) {
		if isDead(link) {
			removeLink(e, link)
			u.note(e.City, "left out "+link+", which is dead; it comes back if it is listed and publish --check finds it whole")
		}
	}
}

func (u *update) warnOfDoubts(e installer.Entry) {
	for _, link := range Links(e) {
		check := u.record.Of(link, e.SHA256)
		if check.Verdict == linkrecord.Unconfirmed && check.Cause != "" && !namesCity(u.withdrawn, e) {
			u.result.Doubts = append(u.result.Doubts, e.City+": "+Link{link, check}.Doubt())
		}
	}
}
