package main

import (
	"bufio"
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/testutil/testhost"
	"github.com/lifeplay-revival/reprise/internal/window/queue"
)

func TestOnATerminalOnlyYesFetches(t *testing.T) {
	for answer, requests := range map[string]int{"": 0, "\r\n": 0, "n\n": 0, "yesterday\n": 0, "y\n": 1, "YES\r\n": 1} {
		host := testhost.New(t, t.TempDir())
		host.Add(fixtures.PackOptions{City: "Oslo"})
		in, err := installer.Open(t.Context(), host.Options())
		if err != nil {
			t.Fatal(err)
		}
		oslo, _ := in.City("Oslo")
		g := getter{app: new(app), action: queue.Download, watchDir: host.Path("Downloads"), answers: bufio.NewReader(strings.NewReader(answer))}
		if err := g.get(t.Context(), in, []installer.City{oslo}); len(host.Requests()) != requests || (err == nil) != (requests > 0) {
			t.Errorf("%q: %d requests, %v", answer, len(host.Requests()), err)
		}
	}
}
