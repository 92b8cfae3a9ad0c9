package main

import (
	"path/filepath"
	"testing"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
	"github.com/lifeplay-revival/reprise/internal/testutil/testmega"
)

func TestMegaLinksAreConfirmedOrFoundWrong(t *testing.T) {
	t.Parallel()
	w := newMaintainer(t, "Oslo", "Pau")
	w.produce(0)
	linkOf := func(city string) string { return testmega.Link(city, []byte(w.read(packOf(city)))) }
	w.write("links.txt", linkOf("Oslo")+"\nPau;"+testmega.Link("other", []byte("another file")))
	testkit.Has(t, w.produce(0, "--links", "links.txt"), "Pau: warning: its link is unconfirmed")
	testkit.Has(t, w.run(0, "status", "night"), "LINK Oslo: confirmed by key on 20", "LINK Pau: unconfirmed (its key fits no pack)")
	w.is("Pau", state.Published)
	if spare, want := w.folderStatus().Disk.PublishedPacks, len(w.read(packOf("Oslo"))); spare != int64(want) {
		t.Errorf("%d bytes of packs may be deleted, want %d", spare, want)
	}

	w.remove(packOf("Oslo"))
	testkit.Has(t, w.run(1, "publish", "night", "--check"), "CHECK Oslo: confirmed by key", "CHECK Pau: dead", "its key doesn't fit the pack")
	testkit.Has(t, w.produce(0, "--links", "links.txt"), "INDEX Pau: dead link", "1 published, 1 to upload")
	if w.exists(packOf("Oslo")) {
		t.Error("a confirmed pack was made again")
	}
	w.is("Oslo", state.Published)
	w.is("Pau", state.Packed, "its link is dead")
	testkit.Has(t, w.read("night/report.html"), "its key doesn&#39;t fit the pack", "confirmed by key on 20")

	w.write("links.txt", w.read("links.txt")+"\n"+linkOf("Pau"))
	w.produce(0, "--links", "links.txt")
	w.run(0, "publish", "night", "--check")
	w.is("Pau", state.Published)
}

func TestAWithdrawnCityFailsNoNight(t *testing.T) {
	t.Parallel()
	w := newMaintainer(t, "Oslo", "Pau", "Riga")
	w.write("maps/Riga.zip", "damaged")
	w.produce(1, "--base-url", "https://packs.example")
	made := w.made()
	w.city("Pau.zip", "Pau", 4)

	w.write("reprise.toml", "withdraw = ['pau', 'Riga']\n")
	testkit.Has(t, w.folderStatus().Next, "the index still has Pau, which is withdrawn: run reprise produce")
	testkit.Has(t, w.produce(0, "--redo"), "Pau: it is withdrawn")
	w.remove("reprise.toml")
	w.produce(0)
	w.run(0, "index", "--packs", filepath.Dir(packOf("Pau")), "--base-url", "https://packs.example", "-o", "night/LPCityMaps.json")
	w.is("Pau", state.Withdrawn)
	w.is("Riga", state.Withdrawn)
	w.lostNothingOf(made)
	if w.entry("Pau").Zip != "" || w.entry("Oslo").Zip == "" || w.reportStates()["Pau"] != "withdrawn" || w.exists("night/_ancien") {
		t.Errorf("the index has %+v, and the report %v", w.entry("Pau"), w.reportStates())
	}
	testkit.Has(t, w.folderStatus().Next, "nothing is left")

	w.city("Pau.zip", "Pau", 3)
	w.produce(0, "--withdraw", "Riga")
	w.is("Pau", state.Published)
}
