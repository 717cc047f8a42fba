package store_test

import (
	"fmt"
	"log"

	"github.com/foyer/foyer/pkg/store"
)

func ExampleDial() {
	client, err := store.Dial("redis://localhost:6379") // no I/O yet
	if err != nil {
		log.Fatal(err)
	}
	defer client.Close()

	_, err = store.Dial("localhost:6379")
	fmt.Println("a URL needs its scheme:", err != nil)
	// Output: a URL needs its scheme: true
}
