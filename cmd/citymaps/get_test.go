package main

import (
	"bufio"
	"strings"
	"testing"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/testshop"
)

func TestOnATerminalOnlyYesFetches(t *testing.T) {
	for answer, requests := range map[string]int{"": 0, "\r\n": 0, "n\n": 0, "yesterday\n": 0, "y\n": 1, "YES\r\n": 1} {
		shop := testshop.New(t, t.TempDir())
		shop.Add(fixtures.PackOptions{City: "Oslo"})
		in, err := installer.Open(t.Context(), shop.Options())
		if err != nil {
			t.Fatal(err)
		}
		oslo, _ := in.City("Oslo")
		g := getter{answers: bufio.NewReader(strings.NewReader(answer))}
		if _, err := g.get(t.Context(), in, oslo); len(shop.Requests()) != requests || (err == nil) != (requests > 0) {
			t.Errorf("%q: %d requests, %v", answer, len(shop.Requests()), err)
		}
	}
}
