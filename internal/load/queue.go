package load

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/protocol"
)

// Matches says how the players of [Queue] play.
type Matches struct {
	Mode string
	// Together holds every accept until all of a match have their offer.
	Together bool
}

// Queue has players queue alone, accept, and queue again once their game has been
// finished, which it does at once through the admin API.
func Queue(ctx context.Context, t Target, shape Shape, how Matches) (Report, error) {
	if len(t.Admins) == 0 {
		return Report{}, errors.New("finishing games needs the admin API: pass --admin, and --admin-key or --config")
	}
	r := newRun(t)
	defer r.close()
	players, err := r.connect(ctx, shape.Players, t.Gateways)
	if err != nil {
		return Report{}, err
	}
	modes := players[0].welcome.Modes
	at := slices.IndexFunc(modes, func(m protocol.Mode) bool { return m.ID == how.Mode })
	if at < 0 {
		return Report{}, fmt.Errorf("the cluster has no mode %q", how.Mode)
	}
	q := &queue{run: r, Matches: how, mode: modes[at], free: make(chan *seat, len(players)), tables: map[string]*table{}}
	for _, p := range players {
		s := &seat{player: p, queue: q}
		q.free <- s
		p.listen(s.hear)
	}
	// A last match that could not fill would look like a failure.
	size := float64(q.mode.Teams * q.mode.TeamSize)
	shape.Duration = time.Duration((math.Ceil(shape.Rate*shape.Duration.Seconds()/size)*size - 0.5) / shape.Rate * float64(time.Second))
	join := fmt.Appendf(nil, `{"type":"queue/join","mode":%q}`, how.Mode)
	return r.measure(ctx, "queue", "tickets", func() {
		r.pace(ctx, shape, func(_ int, due time.Duration) {
			select {
			case s := <-q.free:
				s.due.Store(int64(due))
				s.busy.Store(true)
				s.send(join)
			default:
				r.fail("no player was free")
			}
		})
	})
}

type queue struct {
	*run
	Matches
	mode protocol.Mode
	free chan *seat

	mu     sync.Mutex
	tables map[string]*table // by match id
}

// table is a match, until all its players have seen it start.
type table struct {
	offered  []*seat
	lastDue  time.Duration // of its tickets
	accepted time.Duration // when its accepts began to go out together
	started  int
}

// seat is a player who queues again and again.
type seat struct {
	*player
	queue          *queue
	due            atomic.Int64 // when the ticket under way was
	busy           atomic.Bool
	offer, playing string // match ids; only the reader touches them
}

// release frees the seat once, though a ticket that was refused as unavailable may
// still be matched.
func (s *seat) release() {
	if s.busy.Swap(false) {
		s.queue.free <- s
	}
}

func (s *seat) hear(frame []byte) {
	if is(frame, "error") && s.offer == "" {
		s.release()
	}
	if !is(frame, "state") {
		return
	}
	if id := textAfter(frame, `"match":{"id":"`); len(id) > 0 && string(id) != s.offer {
		s.offered(string(id), true)
	}
	if id := textAfter(frame, `"game":{"id":"`); len(id) > 0 && string(id) != s.playing {
		if s.playing = string(id); s.offer != s.playing {
			s.offered(s.playing, false)
		}
		if bytes.Contains(frame, []byte(`"phase":"loading"`)) {
			s.send(fmt.Appendf(nil, `{"type":"game/loaded","matchId":%q}`, id))
		}
		s.started()
	}
	if s.playing != "" && string(textAfter(frame, `"result":{"matchId":"`)) == s.playing {
		s.run.observe("queued to result", s.run.now()-time.Duration(s.due.Load()))
		s.run.done.Add(1)
		s.offer, s.playing = "", ""
		s.release()
	}
}

func (s *seat) offered(id string, check bool) {
	q := s.queue
	s.offer = id
	q.mu.Lock()
	t := q.tables[id]
	if t == nil {
		t = &table{}
		q.tables[id] = t
	}
	t.offered, t.lastDue = append(t.offered, s), max(t.lastDue, time.Duration(s.due.Load()))
	accepting := []*seat{s}
	if q.Together {
		accepting = nil
	}
	if len(t.offered) == q.size() {
		// The last to queue found the others waiting.
		if q.observe("last queued to all offered", q.now()-t.lastDue); q.Together {
			accepting, t.accepted = t.offered, q.now()
		}
	}
	q.mu.Unlock()
	for _, other := range accepting {
		if check {
			other.send(fmt.Appendf(nil, `{"type":"match/accept","matchId":%q}`, id))
		}
	}
}

func (q *queue) size() int { return q.mode.Teams * q.mode.TeamSize }

// started finishes the game once all its players have seen it.
func (s *seat) started() {
	q, id := s.queue, s.playing
	q.mu.Lock()
	defer q.mu.Unlock()
	t := q.tables[id]
	if t.started++; t.started < q.size() {
		return
	}
	if delete(q.tables, id); q.Together {
		q.observe("accepts to all started", q.now()-t.accepted)
	}
	body, _ := json.Marshal(game.Outcome{Ranks: rand.Perm(q.mode.Teams)})
	q.elsewhere.Go(func() {
		if err := q.post(s.index, "/v1/matches/"+id+"/finish", body); err != nil {
			q.fail(err.Error())
		}
	})
}
