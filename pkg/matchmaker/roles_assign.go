package matchmaker

import (
	"slices"
	"time"
)

// unwanted is the rank of a role that a player does not accept. It outweighs
// any sum of other ranks.
const unwanted = 1 << 20

// An actor is a player being given a role.
type actor struct {
	id   string
	rank [maxRoles]int32 // of each role among the player's preferences
	role int
}

// assign gives a team that can be cast its roles, with the least sum of ranks,
// and returns the seats left.
func (r *rule) assign(team []Ticket, now instant, roles map[string]string) quota {
	free, actors := r.quota, make([]actor, 0, 8)
	for _, t := range team {
		insists := time.Duration(now-instantOf(t.Since)) < r.until
		for _, p := range t.Players {
			actors = append(actors, r.actor(p, insists))
			r.castLast(actors, &free)
		}
	}
	for _, a := range actors {
		roles[a.id] = r.roles[a.role]
	}
	return free
}

func (r *rule) actor(p Player, insists bool) actor {
	list, _ := asList(p.Attributes[r.attribute])
	a, rest := actor{id: p.ID}, slices.Index(list, anyRole)
	if rest >= 0 {
		list = list[:rest]
	} else if rest = len(list); insists && rest > 0 {
		rest = unwanted
	}
	for role, name := range r.roles {
		rank := slices.Index(list, name)
		if rank < 0 {
			rank = rest
		}
		if rank != unwanted {
			rank = min(rank, maxRoles)
		}
		a.rank[role] = int32(rank)
	}
	return a
}

// castLast casts the last actor by the cheapest chain of moves that ends in a
// free seat. A casting that was the cheapest stays so.
func (r *rule) castLast(actors []actor, free *quota) {
	last, roles := len(actors)-1, len(r.roles)
	cost := actors[last].rank // of getting one more player into each role
	var mover [maxRoles]int   // who that is
	for role := range roles {
		mover[role] = last
	}
	for changed := true; changed; {
		changed = false
		for i := range last {
			a := &actors[i]
			for role := range roles {
				if c := cost[a.role] - a.rank[a.role] + a.rank[role]; c < cost[role] {
					cost[role], mover[role], changed = c, i, true
				}
			}
		}
	}
	end := -1
	for role := range roles {
		if free[role] > 0 && (end < 0 || cost[role] < cost[end]) {
			end = role
		}
	}
	free[end]--
	for i := -1; i != last; {
		i = mover[end]
		actors[i].role, end = end, actors[i].role
	}
}
