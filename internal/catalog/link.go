package catalog

import (
	"net/url"
	"slices"
	"time"

	"github.com/lifeplay-revival/reprise/internal/web"
)

// A Link is an address of a pack, and what is known of it.
type Link struct {
	URL string `json:"url"`
	// Page is set for an address that only a browser may open, such as Mega's.
	Page  bool  `json:"page,omitempty"`
	Proof Proof `json:"proof,omitempty"`
	// Dead says why the link doesn't give the pack. A temporary fault of the host never sets it.
	Dead string `json:"dead,omitempty"`
	// Since is when the link was added, or when Proof or Dead last changed. In a merge, the later one wins.
	Since time.Time `json:"since,omitzero"`
}

// A Proof is what showed that a link gives its pack.
type Proof string

// The proofs, from the weakest. Only ProofHash shows that the host has the whole pack.
const (
	ProofSize Proof = "size"          // the host gave the right size
	ProofEnds Proof = "size and ends" // and the right first and last bytes
	ProofKey  Proof = "key"           // the checksum in a Mega key fits the pack
	ProofHash Proof = "hash"          // the pack was downloaded, and its hash was right
)

// LiveLinks returns the links that are not known to be dead. The proved ones come first, and then the others from the latest.
func (e Entry) LiveLinks() []Link {
	live := slices.DeleteFunc(slices.Clone(e.Links), func(l Link) bool { return l.Dead != "" })
	slices.SortStableFunc(live, func(a, b Link) int {
		switch {
		case a.Proof != "" && b.Proof == "":
			return -1
		case a.Proof == "" && b.Proof != "":
			return 1
		case a.Proof == "":
			return b.Since.Compare(a.Since)
		}
		return 0
	})
	return live
}

// URLs returns the addresses that a program may download the pack from, in the order to try them.
func (e Entry) URLs() []string {
	var urls []string
	for _, l := range e.LiveLinks() {
		if !l.Page && !web.IsMega(l.URL) && scheme(l.URL) == "https" {
			urls = append(urls, l.URL)
		}
	}
	return urls
}

// Page returns the best of the addresses that only a browser may open, or "".
// It is always a web address, because the system would run anything else as a program.
func (e Entry) Page() string {
	for _, l := range e.LiveLinks() {
		if (l.Page || web.IsMega(l.URL)) && scheme(l.URL) != "" {
			return l.URL
		}
	}
	return ""
}

// BrowserLink returns the address to give a player who downloads the pack by hand, or "".
func (e Entry) BrowserLink() string {
	if page := e.Page(); page != "" {
		return page
	}
	if urls := e.URLs(); len(urls) > 0 {
		return urls[0]
	}
	return ""
}

// Link returns the entry's link with that address, or nil.
func (e Entry) Link(address string) *Link {
	i := slices.IndexFunc(e.Links, func(l Link) bool { return l.URL == address })
	if i < 0 {
		return nil
	}
	return &e.Links[i]
}

// SetLink adds a link, or records what is now known of it. It reports whether anything changed.
func (e *Entry) SetLink(l Link, now time.Time) bool {
	l.Since = now.UTC().Truncate(time.Second)
	known := e.Link(l.URL)
	switch {
	case known == nil:
		e.Links = append(e.Links, l)
		return true
	case known.Proof == l.Proof && known.Dead == l.Dead && known.Page == l.Page:
		return false
	}
	// The new verdict must win a merge, even if a colleague's clock is ahead of this one.
	if !l.Since.After(known.Since) {
		l.Since = known.Since.Add(time.Second)
	}
	*known = l
	return true
}

// scheme returns "https" or "http" for a web address, and "" for anything else.
func scheme(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.Hostname() == "" || u.Scheme != "https" && u.Scheme != "http" {
		return ""
	}
	return u.Scheme
}
