package engine

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/foyer/foyer/pkg/lobby/internal/state"
	"github.com/foyer/foyer/pkg/protocol"
)

// listing keeps watchers' room lists live from one mirror, so Redis does the
// same work for any number of them.
type listing struct {
	mirror *mirror[state.Listing]

	mu       sync.Mutex
	rooms    map[string]*state.Listing
	lists    map[filter]*list
	watching map[*Conn]filter
}

// filter is all that decides which rooms a watcher sees.
type filter struct {
	protocol.RoomFilter
	version string
}

// list is what all the watchers with one filter were last sent.
type list struct {
	frame    []byte
	watchers map[*Conn]bool
}

func newListing(realm Realm) *listing {
	return &listing{
		mirror: newMirror[state.Listing](realm, state.Listed),
		rooms:  map[string]*state.Listing{}, lists: map[filter]*list{}, watching: map[*Conn]filter{},
	}
}

// Watch sends the connection its list of rooms, now and as it changes.
func (c *Conn) Watch(wanted protocol.RoomFilter) {
	c.mu.Lock()
	filter := filter{wanted, c.version}
	c.mu.Unlock()
	l := c.gateway.listing
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.remove(c); c.Closed() {
		return
	}
	if len(l.lists) == 0 {
		l.catchUp() // free while nobody else has to be told
	}
	if l.lists[filter] == nil {
		l.lists[filter] = &list{frame: l.render(filter), watchers: map[*Conn]bool{}}
	}
	l.lists[filter].watchers[c], l.watching[c] = true, filter
	c.Send(l.lists[filter].frame)
}

// Unwatch ends [Conn.Watch].
func (c *Conn) Unwatch() { c.gateway.listing.unwatch(c) }

func (l *listing) unwatch(c *Conn) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.remove(c)
}

func (l *listing) remove(c *Conn) {
	filter, ok := l.watching[c]
	if !ok {
		return
	}
	delete(l.watching, c)
	if delete(l.lists[filter].watchers, c); len(l.lists[filter].watchers) == 0 {
		delete(l.lists, filter)
	}
}

// refresh works out each distinct list once, and sends those that changed.
func (l *listing) refresh(context.Context) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.catchUp() {
		return
	}
	for filter, list := range l.lists {
		if frame := l.render(filter); !bytes.Equal(frame, list.frame) {
			list.frame = frame
			for c := range list.watchers {
				c.Send(frame)
			}
		}
	}
}

// catchUp applies the mirror's changes, and reports whether there were any.
func (l *listing) catchUp() bool {
	changes, whole := l.mirror.take()
	if whole {
		clear(l.rooms)
	}
	for key, room := range changes {
		if l.rooms[key] = room; room == nil {
			delete(l.rooms, key)
		}
	}
	return changes != nil
}

func (l *listing) render(filter filter) []byte {
	limit := l.mirror.Config().ListLimit
	top := make([]protocol.ListedRoom, 0, limit+1)
	for _, listed := range l.rooms {
		room := &listed.Room
		if listed.Version != filter.version || filter.Mode != "" && filter.Mode != room.Mode || len(top) == limit && fullestFirst(*room, top[limit-1]) > 0 {
			continue
		}
		at, _ := slices.BinarySearchFunc(top, *room, fullestFirst)
		top = slices.Insert(top, at, *room)
		top = top[:min(len(top), limit)]
	}
	return state.Frame(&protocol.Rooms{Rooms: top})
}

func fullestFirst(a, b protocol.ListedRoom) int {
	return cmp.Or(b.Players-a.Players, a.MaxPlayers-b.MaxPlayers, cmp.Compare(a.ID, b.ID))
}
