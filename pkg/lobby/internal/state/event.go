package state

// Event is something that a commit did, for the metrics. It counts once the commit
// has held, however often its rule ran.
type Event struct {
	Kind    EventKind
	Subject string // a mode, or a request's type
	Outcome string
	Ms      int64
}

// EventKind says what an [Event] is.
type EventKind uint8

// The kinds of event.
const (
	Answered    EventKind = iota + 1 // a request, with "ok" or an error code
	CheckEnded                       // a ready check, with "accepted" or a notice's reason
	StartFailed                      // a start or a loading, with a notice's reason
	Fired                            // a deadline, so many Ms late
)

// Note records an event.
func (tx *Tx) Note(e Event) { tx.effects.Events = append(tx.effects.Events, e) }
