package matchmaker_test

import (
	"fmt"
	"log"
	"time"

	"github.com/foyer/foyer/pkg/matchmaker"
)

func Example() {
	queue, err := matchmaker.NewQueue(matchmaker.Mode{
		Teams: 2, TeamSize: 1, Window: 100, WidenPerSecond: 10, MaxWindow: 400,
	})
	if err != nil {
		log.Fatal(err)
	}
	start := time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)
	for _, p := range []matchmaker.Player{{ID: "ann", Rating: 1500}, {ID: "bob", Rating: 1800}} {
		if err := queue.Add(matchmaker.Ticket{ID: p.ID, Since: start, Players: []matchmaker.Player{p}}); err != nil {
			log.Fatal(err)
		}
	}

	for _, wait := range []time.Duration{0, 20 * time.Second} {
		matches, _ := queue.Search(start.Add(wait), 0)
		fmt.Printf("after %v: %d waiting\n", wait, queue.Len())
		for _, m := range matches {
			fmt.Println(m.Teams[0][0].ID, "against", m.Teams[1][0].ID)
		}
	}
	// Output:
	// after 0s: 2 waiting
	// after 20s: 0 waiting
	// ann against bob
}

func ExampleBalance() {
	teams, err := matchmaker.Balance([]matchmaker.Ticket{
		{ID: "duo", Players: []matchmaker.Player{{ID: "ann", Rating: 1700}, {ID: "bob", Rating: 1600}}},
		{ID: "cy", Players: []matchmaker.Player{{ID: "cy", Rating: 1600}}},
		{ID: "di", Players: []matchmaker.Player{{ID: "di", Rating: 1500}}},
		{ID: "ed", Players: []matchmaker.Player{{ID: "ed", Rating: 1400}}},
		{ID: "flo", Players: []matchmaker.Player{{ID: "flo", Rating: 1200}}},
	}, 2, 3)
	if err != nil {
		log.Fatal(err)
	}
	for _, team := range teams {
		var ids []string
		for _, t := range team {
			ids = append(ids, t.ID)
		}
		fmt.Println(ids)
	}
	// Output:
	// [duo flo]
	// [cy di ed]
}
