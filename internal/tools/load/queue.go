package load

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/protocol"
)

// The latencies that [Queue] reports.
const (
	UntilOffer   = "last queued to all offered"
	UntilResult  = "queued to result"
	UntilRefusal = "queued to refused"
)

// Matches says how the players of [Queue] play.
type Matches struct {
	Mode string
	// Together holds every accept until all of a match have their offer.
	Together bool
	// AcceptWithin has each player take a random part of this time to accept, as people do.
	AcceptWithin time.Duration
	// Parties has the attributes of each player of each party, which may be nil. The run's players
	// form these parties in turn. Without any, each queues alone.
	Parties [][]game.Attributes
}

// Queue has parties queue, accept, and queue again once their game has been finished, which it
// does at once through the admin API. The report accounts for every ticket.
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
	q := &queue{run: r, Matches: how, seats: seatsOf(modes[at]), free: make(chan *party, len(players)), matches: map[string]*match{}}
	if err := q.formParties(ctx, players); err != nil {
		return Report{}, err
	}
	// Solos come in whole matches, so that none is left over.
	seats := float64(q.seats)
	shape.Duration = time.Duration((math.Ceil(shape.Rate*shape.Duration.Seconds()/seats)*seats - 0.5) / shape.Rate * float64(time.Second))
	join := fmt.Appendf(nil, `{"type":"queue/join","mode":%q}`, how.Mode)
	return r.measure(ctx, "queue", "tickets", func() {
		r.pace(ctx, shape, func(_ int, due time.Duration) {
			select {
			case p := <-q.free:
				p.open(due)
				p.members[0].send(join)
			default:
				r.fail("no player was free")
			}
		})
		q.settle(ctx)
	})
}

func seatsOf(mode protocol.Mode) (seats int) {
	for _, side := range mode.Sides {
		seats += side.Count * side.Size
	}
	return cmp.Or(seats, mode.Teams*mode.TeamSize)
}

// queue is a run of [Queue].
type queue struct {
	*run
	Matches
	seats   int // of a full match
	parties []*party
	free    chan *party // those with no ticket

	mu      sync.Mutex
	matches map[string]*match // by id
}

// match is kept until all its players have seen it start.
type match struct {
	teams, players int
	offered        []*player
	lastDue        time.Duration // of its tickets
	accepted       time.Duration // when its accepts began to go out together
	started        int
}

// formParties gives the players their parties and attributes, and has them listen. Those
// who are too few for the next party stay idle.
func (q *queue) formParties(ctx context.Context, players []*player) error {
	for i := 0; len(players) > 0; i++ {
		attributes := []game.Attributes{nil}
		if len(q.Parties) > 0 {
			attributes = q.Parties[i%len(q.Parties)]
		}
		if len(attributes) > len(players) {
			break
		}
		q.parties = append(q.parties, &party{queue: q, members: players[:len(attributes)], attributes: attributes})
		players = players[len(attributes):]
	}
	for _, p := range players {
		p.listen(func([]byte) {})
	}
	return setUp(ctx, q.run, "forming parties", q.parties, func(p *party) error {
		for i, member := range p.members {
			if err := q.setAttributes(member, p.attributes[i]); err != nil {
				return err
			}
		}
		if len(p.members) > 1 {
			if err := formParty(p.members); err != nil {
				return err
			}
		}
		p.listen()
		q.free <- p
		return nil
	})
}

// setAttributes acts as the backend, which may set any attribute.
func (q *queue) setAttributes(p *player, attributes game.Attributes) error {
	if len(attributes) == 0 {
		return nil
	}
	body, err := json.Marshal(attributes)
	if err != nil {
		return err
	}
	return q.call(p.index, http.MethodPut, "/v1/players/"+url.PathEscape(p.welcome.PlayerID)+"/attributes", body)
}

// matchOf returns the match of a match or game part. The caller holds mu.
func (q *queue) matchOf(id string, part gjson.Result) *match {
	m := q.matches[id]
	if m == nil {
		m = &match{}
		for _, size := range part.Get("teams.#.players.#").Array() {
			m.teams, m.players = m.teams+1, m.players+int(size.Int())
		}
		q.matches[id] = m
	}
	return m
}

// offered notes that a player has first seen a match, and returns those who accept it now.
func (q *queue) offered(p *player, due time.Duration, id string, part gjson.Result) (accepting []*player) {
	q.mu.Lock()
	defer q.mu.Unlock()
	m := q.matchOf(id, part)
	m.offered, m.lastDue = append(m.offered, p), max(m.lastDue, due)
	whole := len(m.offered) == m.players
	if whole {
		q.observe(UntilOffer, q.now()-m.lastDue) // the last to queue found the others waiting
	}
	switch {
	case !q.Together:
		return []*player{p}
	case whole:
		m.accepted = q.now()
		return m.offered
	}
	return nil
}

// started finishes a game once all its players have seen it.
func (q *queue) started(p *player, id string, part gjson.Result) {
	q.mu.Lock()
	defer q.mu.Unlock()
	m := q.matchOf(id, part)
	m.started++
	if m.started < m.players {
		return
	}
	delete(q.matches, id)
	if q.Together {
		q.observe("accepts to all started", q.now()-m.accepted)
	}
	body, _ := json.Marshal(game.Outcome{Ranks: rand.Perm(m.teams)})
	q.backendRequests.Go(func() {
		if err := q.call(p.index, http.MethodPost, "/v1/matches/"+id+"/finish", body); err != nil {
			q.note(err.Error()) // its tickets are counted by where they are at the end
		}
	})
}

// settle gives every ticket an ending. It waits for those that can still have a game. Of each that
// is left in the queue it then asks the cluster, which must still have it.
func (q *queue) settle(ctx context.Context) {
	await(ctx, settleTimeout, func() bool {
		waiting := 0
		for _, p := range q.parties {
			switch p.stage() {
			case stageFree:
			case stageQueued:
				waiting += len(p.members)
			default:
				return false
			}
		}
		return waiting < q.seats
	})
	for _, p := range q.parties {
		p.withdraw()
	}
	await(ctx, settleTimeout, func() bool { return !slices.ContainsFunc(q.parties, (*party).isWithdrawing) })
	for _, p := range q.parties {
		p.abandon()
	}
}
