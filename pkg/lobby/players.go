package lobby

import (
	"cmp"
	"context"
	"slices"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby/internal/realm"
	"github.com/foyer/foyer/pkg/lobby/internal/record"
	"github.com/foyer/foyer/pkg/lobby/internal/rules/player"
	"github.com/foyer/foyer/pkg/protocol"
)

// Player returns where a player is. One whom the lobby does not know is offline.
func (l *Lobby) Player(ctx context.Context, id string) (game.PlayerStatus, error) {
	if err := game.CheckPlayerID(id); err != nil {
		return game.PlayerStatus{}, err
	}
	return realm.Query(ctx, l.gateway.Do, func(tx *record.Tx) (game.PlayerStatus, error) {
		tx.Prefetch(slices.Concat(record.SignInKeys(id), []string{record.AttributesKey(id)}, record.RatingKeys(record.PoolsOf(tx.Config), id))...)
		ban, p := tx.FindBan(id), cmp.Or(tx.FindPlayer(id), &record.Player{Contact: record.Contact{ID: id}})
		status := game.PlayerStatus{
			ID: id, Connection: "offline", Data: p.Data(), Version: p.Version, RoomID: p.Room, PartyID: p.Party, MatchID: p.Match,
			Attributes: tx.AttributesOf(p), Ratings: map[string]game.Rating{},
		}
		if p.Route.Connected() {
			status.Connection = "connected"
		} else if !p.Gone() {
			status.Connection = "reconnecting"
		}
		if p.Ticket != "" {
			status.QueuedFor = tx.Ticket(p.Ticket).Mode
		}
		if p.LockedUntil > tx.Now {
			status.LockedUntil = p.LockedUntil
		}
		if ban != nil {
			status.Ban = &game.Ban{Reason: ban.Reason, Until: ban.Until}
		}
		if mute := tx.FindMute(id); mute != nil {
			status.Mute = &game.Mute{Reason: mute.Reason, Until: mute.Until}
		}
		for _, mode := range tx.Config.Modes {
			status.Ratings[mode.ID] = tx.Ratings(&mode, id)[0]
		}
		return status, nil
	})
}

// Records returns all that Redis holds on a player, once the history has all their events.
func (l *Lobby) Records(ctx context.Context, id string) (game.PlayerRecords, error) {
	status, err := l.Player(ctx, id)
	if err != nil {
		return game.PlayerRecords{}, err
	}
	records, err := realm.Query(ctx, l.gateway.Do, func(tx *record.Tx) (game.PlayerRecords, error) { return player.Records(tx, id), nil })
	if err != nil {
		return records, err
	}
	records.PlayerStatus = status
	return records, l.awaitHistory(ctx, "the history is behind; repeat the call")
}

// Erase signs a player out, and deletes their ratings, standings, attributes, invites, locks, ban and
// mute. It returns once the history has erased them too, so after an error it must be repeated.
func (l *Lobby) Erase(ctx context.Context, id string) error {
	if err := game.CheckPlayerID(id); err != nil {
		return err
	}
	err := l.gateway.DoDurably(ctx, func(tx *record.Tx) error {
		player.Erase(tx, id)
		return nil
	})
	if err != nil {
		return err
	}
	return l.awaitHistory(ctx, "the player is erased from Redis, but the history is behind; repeat the call")
}

// Party returns any party, as its members see it.
func (l *Lobby) Party(ctx context.Context, id string) (protocol.Party, error) {
	return realm.Query(ctx, l.gateway.Do, func(tx *record.Tx) (protocol.Party, error) {
		party := tx.FindParty(id)
		if party == nil {
			return protocol.Party{}, protocol.NotFound.Errorf("there is no party %.64q", id)
		}
		return *party.View(), nil
	})
}

// Attributes returns what the backend has set for a player.
func (l *Lobby) Attributes(ctx context.Context, playerID string) (game.Attributes, error) {
	return realm.Query(ctx, l.gateway.Do, func(tx *record.Tx) (game.Attributes, error) {
		return tx.StoredAttributes(playerID), game.CheckPlayerID(playerID)
	})
}

// SetAttributes replaces what the backend has set for a player. The values are
// kept for good, override those from the sign-in and the client, and count from
// the player's next ticket. Those that are shown change at once.
func (l *Lobby) SetAttributes(ctx context.Context, playerID string, values game.Attributes) error {
	checked, err := l.gateway.Config().CheckAttributes(values)
	err = cmp.Or(game.CheckPlayerID(playerID), err)
	if err != nil {
		return err
	}
	if err := l.gateway.Space(); err != nil && len(checked) > 0 {
		return err
	}
	return l.gateway.Do(ctx, func(tx *record.Tx) error {
		tx.Prefetch(record.AttributesKey(playerID), record.PlayerKey(playerID))
		tx.StoreAttributes(playerID, checked)
		tx.JournalPlayer(game.EventPlayerUpdate, playerID)
		if p := tx.FindPlayer(playerID); p != nil {
			tx.CopyShown(p)
		}
		return nil
	})
}
