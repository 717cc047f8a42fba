package rules

import (
	"reflect"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby/internal/record"
	"github.com/foyer/foyer/pkg/protocol"
)

// Demand is new work that a request would begin. A gateway turns such a request away when
// it is overloaded, or the realm is full.
type Demand struct {
	Room   bool     // it may open a room
	Game   bool     // it starts a game
	Queues []string // the modes in which it would make a ticket
}

// row is how the requests of the type R are handled.
type row[R protocol.Request] struct {
	rule     func(*record.Tx, *record.Player, R) error
	subject  func(record.Place) record.Place
	prefetch func(config *game.Config, player string, req R) []string
	demand   func(R) Demand
	stores   bool
	patient  bool
}

func on[R protocol.Request](rule func(*record.Tx, *record.Player, R) error) row[R] {
	return row[R]{rule: rule, subject: theRoom}
}

// about says which of the player's places the rule reads, if that is not just their room. Like
// prefetching, it only saves a trip to Redis.
func (r row[R]) about(subject func(record.Place) record.Place) row[R] {
	r.subject = subject
	return r
}

func theRoom(p record.Place) record.Place    { return record.Place{Room: p.Room} }
func theParty(p record.Place) record.Place   { return record.Place{Party: p.Party} }
func theMatch(p record.Place) record.Place   { return record.Place{Match: p.Match} }
func theRosters(p record.Place) record.Place { return record.Place{Room: p.Room, Party: p.Party} }

// prefetching names the keys that the rule reads besides its player and their places. That
// saves a trip to Redis, and changes nothing else.
func (r row[R]) prefetching(keys func(config *game.Config, player string, req R) []string) row[R] {
	r.prefetch = keys
	return r
}

// demanding marks a request that begins new work.
func (r row[R]) demanding(demand func(R) Demand) row[R] {
	r.demand = demand
	return r
}

// storing marks a request that begins no new work, but makes Redis hold much more. A gateway
// turns it away while Redis is full.
func (r row[R]) storing() row[R] {
	r.stores = true
	return r
}

// unhurried marks a step on the way to a game, whose commit may wait for others to share its round.
func (r row[R]) unhurried() row[R] {
	r.patient = true
	return r
}

// handler is a row of any type.
type handler interface {
	requestType() reflect.Type
	apply(*record.Tx, *record.Player, protocol.Request) error
	keys(config *game.Config, player string, at record.Place, req protocol.Request) []string
	demandOf(protocol.Request) (Demand, bool)
	storesMore() bool
	isPatient() bool
}

func tableOf(rows ...handler) map[reflect.Type]handler {
	table := map[reflect.Type]handler{}
	for _, r := range rows {
		table[r.requestType()] = r
	}
	return table
}

func (row[R]) requestType() reflect.Type { return reflect.TypeFor[R]() }

func (r row[R]) apply(tx *record.Tx, p *record.Player, req protocol.Request) error {
	return r.rule(tx, p, req.(R))
}

func (r row[R]) keys(config *game.Config, player string, at record.Place, req protocol.Request) []string {
	keys := append(r.subject(at).Keys(), record.PlayerKey(player))
	if r.prefetch == nil {
		return keys
	}
	return append(keys, r.prefetch(config, player, req.(R))...)
}

func (r row[R]) storesMore() bool { return r.stores }

func (r row[R]) isPatient() bool { return r.patient }

func (r row[R]) demandOf(req protocol.Request) (Demand, bool) {
	if r.demand == nil {
		return Demand{}, false
	}
	return r.demand(req.(R)), true
}
