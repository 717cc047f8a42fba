package rating_test

import (
	"fmt"
	"log"

	"github.com/foyer/foyer/pkg/rating"
)

func Example() {
	system := rating.System{Algorithm: rating.OpenSkill, Initial: 1000}
	newcomer := rating.Rating{Rating: system.Initial}

	after, err := system.Rate([][]rating.Rating{{newcomer}, {newcomer}}, []int{1, 2})
	if err != nil {
		log.Fatal(err)
	}
	for _, team := range after {
		fmt.Printf("%.0f ± %.0f\n", team[0].Rating, team[0].Deviation)
	}
	// Output:
	// 1105 ± 323
	// 895 ± 323
}
