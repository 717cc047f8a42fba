package game_test

import (
	"encoding/json"
	"fmt"
	"log"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/protocol"
)

func ExampleConfig_Validate() {
	config := game.DefaultConfig()
	config.Modes = []game.Mode{game.NewMode("ranked", 2, 5)}
	fmt.Println(config.Validate())

	config.Modes = append(config.Modes, game.NewMode("ranked", 2, 1))
	fmt.Println(config.Validate())
	// Output:
	// <nil>
	// modes[1].id must be unique, but "ranked" comes twice
}

// A match in JSON is what the start webhook receives.
func ExampleMatch() {
	ann := game.Player{ID: "ann", Data: protocol.PlayerData{Name: "Ann"}, Rating: 1000}
	text, err := json.Marshal(game.Match{ID: "m1", Realm: "main", Mode: "solo", Teams: []game.Team{{Players: []game.Player{ann}}}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(string(text))
	// Output: {"id":"m1","realm":"main","mode":"solo","teams":[{"players":[{"id":"ann","data":{"name":"Ann"},"rating":1000}]}]}
}
