package sim

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"github.com/foyer/foyer/pkg/matchmaker"
)

const (
	// refillEvery is how often games with open seats look again, when nothing else has happened.
	refillEvery = time.Second
	// gamesPerSearch is how many such games are tried before one search, as in a cluster.
	gamesPerSearch = 256
)

// Games says how the games of a mode with autoBackfill go. Other modes' games are not played.
type Games struct {
	Length time.Duration `yaml:"gameLength"`
	// Leavers is the chance that a player leaves, at any time in what is left of their game.
	Leavers float64 `yaml:"leavers"`
}

// A runningGame is a game that fills itself.
type runningGame struct {
	matchmaker.Vacancy
	measured Match
	endsAt   time.Time
	luck     *rand.Rand
	offered  int // seats that are in a ready check
}

func (s *simulation) start(q *modeQueue, m matchmaker.Match, tickets []*ticket) {
	measured := measure(q.Mode.Mode, m)
	if slices.ContainsFunc(tickets, (*ticket).isMeasured) {
		q.result.Matches = append(q.result.Matches, measured)
		if s.Started != nil {
			s.Started(q.Mode.ID, s.now, m)
		}
	}
	for _, t := range tickets {
		s.play(t, q, measured, m.Region, false)
	}
	s.started++
	if slices.ContainsFunc(q.Mode.Rules, func(r matchmaker.Rule) bool { return r.Kind == "rematch" }) {
		for team, tickets := range m.Teams {
			for _, t := range tickets {
				for _, p := range t.Players {
					s.lastGames[p.ID] = &matchmaker.LastGame{ID: strconv.Itoa(s.started), Team: team}
				}
			}
		}
	}
	if q.Mode.AutoBackfill && s.Games.Length > 0 {
		s.runGame(q, m, measured)
	}
}

func (s *simulation) runGame(q *modeQueue, m matchmaker.Match, measured Match) {
	g := &runningGame{
		Vacancy:  matchmaker.Vacancy{Teams: map[string]int{}, Region: m.Region, Choices: m.Choices},
		measured: measured, endsAt: s.now.Add(s.Games.Length), luck: rand.New(rand.NewPCG(^s.Seed, uint64(s.started))),
	}
	for team, tickets := range m.Teams {
		for _, t := range tickets {
			g.seat(t, team)
			s.drawLeavers(q, g, t, team, m.Roles)
		}
	}
	s.open(q, g, m.EmptySeats...)
	s.at(g.endsAt, func() { g.Open = nil })
}

func (g *runningGame) seat(t matchmaker.Ticket, team int) {
	g.Players = append(g.Players, t.Players...)
	for _, p := range t.Players {
		g.Teams[p.ID] = team
	}
}

func (g *runningGame) unseat(id string) {
	g.Players = slices.DeleteFunc(g.Players, func(p matchmaker.Player) bool { return p.ID == id })
}

func (s *simulation) drawLeavers(q *modeQueue, g *runningGame, t matchmaker.Ticket, team int, roles map[string]string) {
	for _, p := range t.Players {
		leaves, after := g.luck.Float64() < s.Games.Leavers, g.luck.Float64()*float64(g.endsAt.Sub(s.now))
		if !leaves {
			continue
		}
		s.at(s.now.Add(time.Duration(after)), func() {
			g.unseat(p.ID)
			g.Exclude = append(g.Exclude, p.ID)
			if len(g.Players) == g.offered { // nobody is left, so the game is over
				g.Open, g.endsAt = nil, s.now
			} else if !t.NoFill {
				s.open(q, g, matchmaker.Seat{Team: team, Role: roles[p.ID]})
			}
		})
	}
}

// open has a game ask for more seats, unless it is over.
func (s *simulation) open(q *modeQueue, g *runningGame, seats ...matchmaker.Seat) {
	if len(seats) == 0 || !s.now.Before(g.endsAt) {
		return
	}
	if len(g.Open) == 0 && g.offered == 0 {
		g.Since = s.now
	}
	if !slices.Contains(q.vacancies, g) {
		q.vacancies = append(q.vacancies, g)
	}
	g.Open, s.searchDue = append(slices.Clip(g.Open), seats...), true
}

// fill lets the running games choose before the search does.
func (s *simulation) fill(q *modeQueue) {
	q.vacancies = slices.DeleteFunc(q.vacancies, func(g *runningGame) bool { return len(g.Open) == 0 })
	for i := range min(len(q.vacancies), gamesPerSearch) {
		g := q.vacancies[i]
		if len(q.vacancies) > gamesPerSearch {
			g = q.vacancies[(s.searches*gamesPerSearch+i)%len(q.vacancies)]
		}
		for _, f := range q.queue.Fill(s.now, g.Vacancy) {
			s.offerSeats(q, g, f)
		}
	}
}

func (s *simulation) offerSeats(q *modeQueue, g *runningGame, f matchmaker.Filling) {
	var seats []matchmaker.Seat
	for _, p := range f.Ticket.Players {
		seat := matchmaker.Seat{Team: f.Team, Role: f.Roles[p.ID]}
		i := slices.Index(g.Open, seat)
		g.Open, seats = slices.Delete(g.Open, i, i+1), append(seats, seat)
	}
	g.seat(f.Ticket, f.Team)
	g.offered += len(seats)
	passed := func(tickets []*ticket) {
		g.offered -= len(seats)
		if !s.now.Before(g.endsAt) {
			s.enqueue(tickets[0])
			return
		}
		s.play(tickets[0], q, g.measured, g.Region, true)
		s.drawLeavers(q, g, f.Ticket, f.Team, f.Roles)
	}
	failed := func() {
		for _, p := range f.Ticket.Players {
			g.unseat(p.ID)
		}
		s.open(q, g, seats...)
		g.offered -= len(seats)
	}
	s.runReadyCheck(q, []matchmaker.Ticket{f.Ticket}, passed, failed)
}
