package main

import (
	"fmt"
	"math"
	"time"
)

// traffic is a steady load on one realm. Its tickets are for 5v5 with a ready check and a start webhook.
type traffic struct {
	gateways          int
	commands, tickets float64 // a second
}

// trafficOf returns the traffic of so many players, if each sends a room command every minute and
// has a ticket every ten.
func trafficOf(players float64, gateways int) traffic {
	return traffic{gateways, players / 60, players / 600}
}

// The things that cost Redis CPU.
const (
	perGateway = iota // its background work
	perRound
	perMessage // to a subscriber
	perCommand
	perTicket
	costs
)

var costNames = [costs]string{"a gateway's second", "a round", "a message", "a room command", "a ticket"}

// counts are how many of each there are in a second, or else what one of each costs in cores.
type counts [costs]float64

func (c counts) times(prices counts) (cores float64) {
	for i := range c {
		cores += c[i] * prices[i]
	}
	return cores
}

// observation is what Redis did in a run, and the cores that it took.
type observation struct {
	counts
	cores float64
}

func (o observation) String() string {
	return fmt.Sprintf("%.0f rounds, %.0f messages, %.3f cores", o.counts[perRound], o.counts[perMessage], o.cores)
}

// fit returns the prices that explain the runs best, with no price below zero. It makes the squares of the
// relative errors least, for one price at a time.
func fit(runs []observation) (prices counts) {
	for range 100_000 {
		for i := range prices {
			var slope, curvature float64
			for _, run := range runs {
				share := run.counts[i] / run.cores
				slope += share * (1 - run.times(prices)/run.cores)
				curvature += share * share
			}
			prices[i] = max(0, prices[i]+slope/curvature)
		}
	}
	return prices
}

// expected returns the counts of traffic that keeps its gateways busy, and so their rounds spaced.
func (t traffic) expected() counts {
	const (
		searches, claims = 50, 4 // a second: the matcher's rounds, and each gateway's calls for due deadlines
		// How many players are told of a room command, and in all of the steps of a ticket.
		toldOfCommand, toldOfTicket = 4, 13
		jobsOfTicket                = 2.3
	)
	gateways := float64(t.gateways)
	spacing := min(time.Duration(t.gateways*t.gateways)*50*time.Microsecond, 25*time.Millisecond).Seconds()
	rounds := min(gateways/spacing, t.commands+jobsOfTicket*t.tickets) + searches
	told := (toldOfCommand*t.commands + toldOfTicket*t.tickets) / rounds
	// A round sends one message to each gateway that has any of its players, and one to the matcher if it has a new ticket.
	messages := gateways*(1-math.Pow(1-1/gateways, told)) + 1 - math.Exp(-t.tickets/rounds)
	return counts{perGateway: gateways, perRound: rounds + claims*gateways, perMessage: rounds * messages, perCommand: t.commands, perTicket: t.tickets}
}
