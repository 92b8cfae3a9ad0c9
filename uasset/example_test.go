package uasset_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log"

	"github.com/paulmach/orb"

	"github.com/lifeplay-revival/reprise/fixtures"
	"github.com/lifeplay-revival/reprise/uasset"
)

func Example() {
	// The content of Oslo.uasset and Oslo.uexp.
	head, body := fixtures.Asset(fixtures.Map{
		Roads: []fixtures.Road{{Name: "Storgata", Points: []orb.Point{{0, 0}, {2500, -800}}}},
		Parks: []fixtures.Area{{Name: "Slottsparken", Points: []orb.Point{{0, 0}, {900, 0}, {0, 900}}}},
	}, fixtures.AssetOptions{Name: "Oslo"})

	pkg, err := uasset.ReadHeader(bytes.NewReader(head), int64(len(head)))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("engine:", pkg.Engine, "- split:", pkg.Split)

	both := io.MultiReader(bytes.NewReader(head), bytes.NewReader(body))
	m, err := pkg.ReadMap(context.Background(), both, uasset.ReadOptions{
		Visit: func(f *uasset.Feature) error {
			fmt.Println(f.Kind, f.Name, f.Points)
			return nil
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("roads:", m.Totals[uasset.Road])
	// Output:
	// engine: 4.16 to 4.27 - split: true
	// road Storgata [[0 0] [2500 -800]]
	// park Slottsparken [[0 0] [900 0] [0 900]]
	// roads: 1
}
