// Package backendticket holds the rules of the tickets that the backend makes.
package backendticket

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"slices"

	"github.com/fxamacker/cbor/v2"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/internal/text"
	"github.com/foyer/foyer/pkg/lobby/internal/record"
	"github.com/foyer/foyer/pkg/lobby/internal/rules/party"
	"github.com/foyer/foyer/pkg/lobby/internal/rules/queue"
	"github.com/foyer/foyer/pkg/protocol"
	"github.com/foyer/foyer/pkg/rating"
)

// Place queues a party under id, unless the same request already has.
func Place(tx *record.Tx, id string, request game.TicketRequest) error {
	digest := digestOf(request)
	if b := tx.FindBackendTicket(id); b != nil {
		if !bytes.Equal(b.Request, digest[:]) {
			return protocol.Conflict.Errorf("the idempotency key was used for another request")
		}
		return nil
	}
	modes, err := queue.OpenModes(tx, request.Mode, request.Modes)
	if err != nil {
		return err
	}
	mode := modes[0]
	ids, err := checkTicket(modes, request)
	if err := cmp.Or(err, tx.Config.CheckVersion(request.Version)); err != nil {
		return err
	}
	tx.PrefetchBans(ids)
	for _, wanted := range request.Players {
		if err := Enrol(tx, wanted, request.Version); err != nil {
			return err
		}
	}
	t := &record.Ticket{ID: id, NoFill: request.NoFill, NoBackfill: request.NoBackfill, Version: request.Version, Since: tx.Now, FromBackend: true}
	t.Entrants, err = Entrants(tx, mode, request.Players)
	if err != nil {
		return err
	}
	tx.Create(&record.BackendTicket{ID: id, Request: digest[:], Mode: mode.ID, Modes: request.Modes, Players: ids, Since: tx.Now, Timer: tx.After(tx.Config.KeepResults)})
	return queue.Enter(tx, nil, modes, t)
}

// Entrants returns players who have been enrolled, with the attributes that the backend gives them.
func Entrants(tx *record.Tx, mode *game.Mode, players []game.TicketPlayer) ([]record.Entrant, error) {
	var ids []string
	for _, p := range players {
		ids = append(ids, p.ID)
	}
	entrants, err := tx.Entrants(mode, ids)
	if err != nil {
		return nil, err
	}
	for i, p := range players {
		given, err := tx.Config.CheckAttributes(p.Attributes)
		if err != nil {
			return nil, err
		}
		entrants[i].Attributes = record.Overlay(entrants[i].Attributes, given)
	}
	return entrants, nil
}

// sorted encodes equal values to equal bytes.
var sorted, _ = cbor.EncOptions{Sort: cbor.SortBytewiseLexical}.EncMode()

// digestOf tells a repeat of a request from another one. Digests are stored, so a request's
// must never change: a new field of a request has to be left out while it is empty.
func digestOf(request game.TicketRequest) [sha256.Size]byte {
	encoded, err := sorted.Marshal(request)
	if err != nil {
		panic(err)
	}
	return sha256.Sum256(encoded)
}

// checkTicket checks who a request is for.
func checkTicket(modes []*game.Mode, request game.TicketRequest) (ids []string, err error) {
	if len(request.Players) == 0 {
		return nil, protocol.BadRequest.Errorf("players must not be empty")
	}
	err = queue.Fits(modes, "ticket", len(request.Players), "players")
	for i := 0; i < len(modes) && err == nil; i++ {
		ids, err = CheckPlayers(modes[i], request.Players)
	}
	return ids, err
}

// CheckPlayers returns the ids of the players that the backend names, if they are valid and distinct.
func CheckPlayers(mode *game.Mode, players []game.TicketPlayer) (ids []string, err error) {
	for _, p := range players {
		switch err := game.CheckPlayerID(p.ID); {
		case err != nil:
			return nil, err
		case slices.Contains(ids, p.ID):
			return nil, protocol.BadRequest.Errorf("player %q comes twice", p.ID)
		case p.Rating != nil && mode.Rating.Algorithm != rating.Custom:
			return nil, protocol.BadRequest.Errorf("a ticket can give ratings only where the algorithm is custom, and that of %s is %s", mode.ID, mode.Rating.Algorithm)
		}
		ids = append(ids, p.ID)
	}
	return ids, nil
}

// Enrol sees that a player is free, and gives one who has no session a record.
func Enrol(tx *record.Tx, wanted game.TicketPlayer, version string) error {
	if tx.FindBan(wanted.ID) != nil {
		return protocol.Banned.Errorf("player %q is banned", wanted.ID)
	}
	switch p := tx.EnsurePlayer(wanted.ID); {
	case p.Room != "" || p.Occupied() != nil:
		return protocol.Busy.Errorf("player %q is in a room, a queue or a match", p.ID)
	case p.Gone():
		if p.Version != version { // a party may still be waiting for them
			party.Remove(tx, p)
		}
		p.Version, p.Name = version, cmp.Or(text.Clean(wanted.Data.Name, tx.Config.NameMax), p.Name)
		tx.CopyContact(p)
	case p.Version != version:
		return protocol.VersionMismatch.Errorf("player %q is signed in with version %q", p.ID, p.Version)
	}
	return nil
}

// Status returns what has become of a backend ticket and, once it has a game, the passes
// of its players.
func Status(tx *record.Tx, id string) (game.TicketStatus, []game.Pass, error) {
	b := tx.FindBackendTicket(id)
	if b == nil {
		return game.TicketStatus{}, nil, protocol.NotFound.Errorf("there is no ticket %.64q: it was never made, or ended more than %v ago", id, tx.Config.KeepResults)
	}
	status := game.TicketStatus{ID: b.ID, Mode: b.Mode, Modes: b.Modes, Players: b.Players, Since: b.Since, Stage: game.StageCancelled}
	var passes []game.Pass
	switch m := matchOf(tx, b); {
	case tx.FindTicket(id) != nil:
		status.Stage = game.StageQueued
	case m != nil:
		now := m.Status(tx.Realm)
		status.Stage, status.Match = now.Stage, &now.Match
		if m.Running() {
			status.Admissions, passes = admissions(tx, m, b)
		}
	case b.Played:
		status.Stage = game.StageEnded
		if r := tx.FindResult(b.Match); r != nil {
			status.Match = new(r.Match(tx.Realm))
		}
	case b.TimedOut:
		status.Stage = game.StageTimedOut
	}
	return status, passes, nil
}

// matchOf returns the match that any of a backend ticket's players is still in, or nil.
func matchOf(tx *record.Tx, b *record.BackendTicket) *record.Match {
	m := tx.FindMatch(b.Match)
	if m == nil || !slices.ContainsFunc(m.Present(), func(s *record.Seat) bool { return slices.Contains(b.Players, s.ID) }) {
		return nil
	}
	return m
}

func admissions(tx *record.Tx, m *record.Match, b *record.BackendTicket) (all map[string]game.Admission, passes []game.Pass) {
	all = map[string]game.Admission{}
	for _, id := range b.Players {
		if seat := m.Seat(id); !seat.Left {
			all[id] = game.Admission{Data: tx.Payload(m, seat.Payload)}
			if m.Hooked {
				passes = append(passes, m.Pass(seat).View(tx.Realm))
			}
		}
	}
	return all, passes
}

// Cancel withdraws a backend ticket's ticket, unless it has found its match.
func Cancel(tx *record.Tx, id string) error {
	switch b := tx.FindBackendTicket(id); {
	case b == nil:
	case tx.FindTicket(id) != nil:
		queue.Withdraw(tx, id, queue.Cancelled)
	case b.Played || matchOf(tx, b) != nil:
		return protocol.Busy.Errorf("the ticket already has a match")
	}
	return nil
}

// Expire deletes a backend ticket that was already over when its timer was last due. So it
// stays for at least one whole period after its end, and the backend can ask what became of it.
func Expire(tx *record.Tx, b *record.BackendTicket) {
	if b.Over {
		tx.Delete(b)
		return
	}
	b.Over, b.Timer = tx.FindTicket(b.ID) == nil && matchOf(tx, b) == nil, tx.After(tx.Config.KeepResults)
}
