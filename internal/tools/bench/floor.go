package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"
)

// floorEvery is how often the floor sends what it has to write.
const floorEvery = 4 * time.Millisecond

// The bytes of Foyer's records and events in this load.
const (
	playerBytes, ticketBytes, ratingBytes = 300, 180, 120
	matchBytes, seatBytes, eventBytes     = 80, 110, 200
)

// floor is the least that the queue scenario can cost. It is one process, which matches players in
// the order of their arrival. It sends the frames that Foyer sends, takes the same finish, calls the
// same webhook, and writes as many bytes in as many records. It reads nothing and checks nothing,
// and a frame waits only for its batch of writes.
type floor struct {
	bare
	Webhook string `arg:""`

	client *http.Client

	mu      sync.Mutex
	batch   *batch
	waiting []*member
	tables  map[string]*table // by id
}

// table is a match.
type table struct {
	id, mode, teams string // teams is JSON
	members         []*member
	accepted        int
}

func (f *floor) Run(ctx context.Context) error {
	if err := f.connect(); err != nil {
		return err
	}
	f.batch, f.tables = newBatch(), map[string]*table{}
	f.client = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64}}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /v1/matches/{id}/finish", f.finish)
	return f.serve(ctx, routes, f.handle, f.write)
}

func (f *floor) write(ctx context.Context) error {
	for ticker := time.NewTicker(floorEvery); ctx.Err() == nil; <-ticker.C {
		f.mu.Lock()
		full := f.batch
		f.batch = newBatch()
		f.mu.Unlock()
		if err := full.send(ctx, f.redis); err != nil {
			return err
		}
	}
	return nil
}

func (f *floor) handle(_ context.Context, m *member, r request) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.batch.set("player/"+m.id, playerBytes)
	if r.Type == "match/accept" {
		f.accept(m)
		return
	}
	f.batch.set("ticket/"+m.id, ticketBytes, "queue", "deadlines")
	f.batch.journal(eventBytes)
	f.batch.tell(`{"type":"state","queued":{"mode":"instant","since":1800000000000,"waiting":0,"window":10000}}`, m)
	f.waiting = append(f.waiting, m)
	if r.Mode == "instant" && len(f.waiting) == 2 || len(f.waiting) == 10 {
		f.offer(r.Mode)
	}
}

func (f *floor) offer(mode string) {
	t := &table{id: uuid.NewString(), mode: mode, members: f.waiting}
	var teams []string
	for team := range slices.Chunk(t.members, len(t.members)/2) {
		var players []string
		for _, m := range team {
			players = append(players, `{"id":"`+m.id+`","data":{"name":"Player 1000"}}`)
			m.table = t
			f.batch.set("player/"+m.id, playerBytes)
			f.batch.remove("ticket/"+m.id, "queue", "deadlines")
			f.batch.journal(eventBytes)
		}
		teams = append(teams, `{"players":[`+strings.Join(players, ",")+`]}`)
	}
	t.teams, f.waiting, f.tables[t.id] = strings.Join(teams, ","), nil, t
	if mode == "instant" {
		f.begin(t, "null")
		return
	}
	f.batch.set("match/"+t.id, t.bytes()+len(t.members)*ticketBytes, "deadlines")
	f.batch.tell(fmt.Sprintf(`{"type":"state","queued":null,"match":{"id":%q,"mode":%q,"deadline":1800000000000,"teams":[%s],"accepted":[],"quality":1}}`, t.id, mode, t.teams), t.members...)
}

func (t *table) bytes() int { return matchBytes + len(t.members)*seatBytes }

func (f *floor) accept(m *member) {
	t := m.table
	t.accepted++
	f.batch.set("match/"+t.id, t.bytes()+len(t.members)*ticketBytes)
	f.batch.tell(`{"type":"accepted","matchId":"`+t.id+`","playerId":"`+m.id+`"}`, t.members...)
	if t.accepted == len(t.members) {
		f.batch.then(func() { go f.start(t) })
	}
}

// start calls the webhook. If that fails, the load finds its tickets still in their ready check.
func (f *floor) start(t *table) {
	response, err := f.client.Post(f.Webhook, "application/json", strings.NewReader(`{"type":"match.start","match":{"id":"`+t.id+`","teams":[`+t.teams+`]}}`))
	if err != nil {
		return
	}
	defer response.Body.Close()
	answer, _ := io.ReadAll(response.Body)
	f.mu.Lock()
	defer f.mu.Unlock()
	f.begin(t, string(answer)+`,"joinToken":"`+strings.Repeat("x", 400)+`"`)
}

func (f *floor) begin(t *table, data string) {
	f.batch.set("match/"+t.id, t.bytes(), "deadlines", "games")
	f.batch.journal(2 * t.bytes())
	f.batch.tell(fmt.Sprintf(`{"type":"state","queued":null,"match":null,"game":{"id":%q,"mode":%q,"teams":[%s],"phase":"playing","quality":1,"data":%s}}`, t.id, t.mode, t.teams, data), t.members...)
}

func (f *floor) finish(w http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body)
	written := make(chan struct{})
	f.mu.Lock()
	t := f.tables[r.PathValue("id")]
	delete(f.tables, t.id)
	f.batch.remove("match/"+t.id, "deadlines", "games")
	f.batch.set("result/"+t.id, 2*t.bytes(), "deadlines")
	f.batch.journal(2 * t.bytes())
	for _, m := range t.members {
		f.batch.set("player/"+m.id, playerBytes)
		f.batch.set("rating/"+m.id, ratingBytes, "board")
	}
	f.batch.tell(`{"type":"state","match":null,"game":null,"result":{"matchId":"`+t.id+
		`","mode":"instant","team":0,"ranks":[0,1],"rating":{"before":1000.0000000000001,"after":1100.0000000000001},"at":1800000000000}}`, t.members...)
	f.batch.then(func() { close(written) })
	f.mu.Unlock()
	<-written
	_, _ = w.Write(filler[:2*t.bytes()])
}
