package record

// settler is a record with fields that follow from others.
type settler interface {
	// settle is called after each rule that has loaded the record. It may delete it.
	settle(tx *Tx)
}

// visible is a record that players see.
type visible interface {
	// show sends what has changed to those who see it. Was is nil for a new record.
	show(tx *Tx, was Record)
}

// hider is a record whose deletion is shown by no change of another record.
type hider interface{ hide(tx *Tx) }

// Finish works out everything that follows from the rule's changes.
//
// Of two values for one part of a player's state, the later one counts. So the players' own
// records go first: they clear the parts of what a player has left, and then whatever the
// player has entered shows itself.
func (tx *Tx) Finish() {
	for record := range tx.Records() {
		if r, ok := record.(settler); ok {
			r.settle(tx)
		}
	}
	changes := tx.Changes()
	for _, c := range changes {
		tx.reindex(c.Key, c.Was, c.Now)
		if was, ok := c.Was.(*Player); ok {
			tx.showChangedParts(was, c.Last.(*Player))
		}
	}
	for _, c := range changes {
		if r, ok := c.Now.(visible); ok {
			r.show(tx, c.Was)
		}
		if r, ok := c.Was.(hider); ok && c.Now == nil {
			r.hide(tx)
		}
		if tx.Watched {
			tx.publishPresence(c)
		}
	}
	for _, c := range changes {
		tx.showGroup(groupOf(c.Was), groupOf(c.Now))
	}
	for _, p := range tx.resends {
		tx.showAllParts(p)
	}
	for _, o := range tx.outbox {
		tx.sendNow(o.item, o.to...)
	}
}
