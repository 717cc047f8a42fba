// Package relay defines what the processes of a realm send each other over pub/sub.
//
// A commit publishes an [Item] on the channel of each gateway that has a connection
// concerned, and a [Change] on the channel of each mirrored index that it changes. What one
// round publishes on a channel arrives as one message, which [ReadAll] takes apart.
//
// Processes of different versions share the channels. So these types have numbered fields,
// and a receiver skips the fields and the kinds of item that it does not know.
package relay

import "github.com/foyer/foyer/pkg/lobby/internal/codec"

// ReadAll passes each of the values that were joined in a message to visit, which must not
// keep the pointer.
func ReadAll[T any](message []byte, visit func(*T) error) error {
	var zero T
	for value := new(T); len(message) > 0; *value = zero {
		rest, err := codec.UnmarshalFirst(message, value)
		if err != nil {
			return err
		}
		if err := visit(value); err != nil {
			return err
		}
		message = rest
	}
	return nil
}

// Change is the new value of an entry in a mirrored index.
type Change struct {
	codec.Unknown
	Key   string `field:"1"`
	Value []byte `field:"2"` // encoded; nil if the entry is gone
}

// ValueOf decodes the value of a change. It is nil for an entry that is gone.
func ValueOf[T any](change *Change) (*T, error) {
	if change.Value == nil {
		return nil, nil
	}
	value := new(T)
	return value, codec.Unmarshal(change.Value, value)
}
