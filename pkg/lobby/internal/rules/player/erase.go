package player

import (
	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby/internal/record"
	"github.com/foyer/foyer/pkg/protocol"
)

// Erase signs a player out and deletes their records. All that stays is that their id was erased, so
// that a game which they have left does not rate them, and readers of the journal do not see their name.
func Erase(tx *record.Tx, id string) {
	kept := keysOf(tx, id)
	tx.Prefetch(kept...)
	match := tx.EnsurePlayer(id).Match
	Kick(tx, id, protocol.CloseKicked, "erased")
	if m := tx.FindMatch(match); m != nil {
		seat := m.Seat(id)
		seat.Name, seat.Attributes = "", nil
	}
	for _, key := range kept {
		if rec := tx.Load(key); rec != nil {
			tx.Delete(rec)
		}
	}
	*tx.Player(id) = record.Player{Contact: record.Contact{ID: id}, Erased: tx.Now}
	tx.JournalPlayer(game.EventPlayerErase, id)
}

// keysOf returns the keys of a player's records, other than their [record.Player].
func keysOf(tx *record.Tx, id string) []string {
	keys := []string{record.InboxKey(id), record.AttributesKey(id), record.BanKey(id), record.MuteKey(id)}
	for _, pool := range tx.AllPools() {
		keys = append(keys, record.RatingKey(pool, id))
	}
	return keys
}

// Records returns what is held on a player, but for their status.
func Records(tx *record.Tx, id string) game.PlayerRecords {
	tx.Prefetch(append(keysOf(tx, id), record.RatingKeys(tx.AllPools(), id)...)...)
	records := game.PlayerRecords{Pools: map[string]game.PoolRecords{}, Invites: tx.FindInbox(id).View(), StoredAttributes: tx.StoredAttributes(id)}
	if p := tx.FindPlayer(id); p != nil {
		records.Result = p.Result.View()
	}
	for _, name := range tx.AllPools() {
		r, rated := tx.Load(record.RatingKey(name, id)).(*record.Rating)
		if !rated {
			continue
		}
		pool, seasons := tx.FindPool(name), map[int]float64{}
		for _, s := range r.Standings() {
			seasons[s.Season] = s.Rating
		}
		delete(seasons, pool.Season())
		records.Pools[name] = game.PoolRecords{Rating: pool.Current(r), Name: r.Name, Seasons: seasons}
	}
	return records
}
