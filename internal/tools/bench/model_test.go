package main

import (
	"math"
	"testing"
)

func TestFitFindsThePricesThatMadeTheRuns(t *testing.T) {
	want := counts{perGateway: 400e-6, perRound: 40e-6, perMessage: 8e-6, perCommand: 7e-6, perTicket: 70e-6}
	var runs []observation
	for _, c := range []counts{{20, 100}, {5, 4500, 13_500, 5000}, {20, 1500, 7500, 2500}, {20, 1100, 17_000, 14_000}, {20, 1200, 11_000, 0, 1700}} {
		runs = append(runs, observation{c, c.times(want)})
	}
	for i, got := range fit(runs) {
		if math.Abs(got/want[i]-1) > 0.001 {
			t.Errorf("%s costs %g, and not %g", costNames[i], want[i], got)
		}
	}
}
