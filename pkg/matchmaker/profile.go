package matchmaker

import (
	"math"
	"slices"
	"strings"
)

// Profile returns what, besides rating and party size, sets apart tickets that wait for different
// times. Either is "" where the mode has no such rule, or the ticket says nothing.
//
// role is what a solo asks for in a side rule and in a roles rule, as in "hunters damage+tank".
// region is the home of the first player in a region rule, or their best region in a ping rule.
func (m Mode) Profile(t Ticket) (role, region string) {
	if len(t.Players) == 0 {
		return "", ""
	}
	var side string
	for _, r := range m.AllRules() {
		name, _ := r.Reads()
		switch value := t.Players[0].Attributes[name]; {
		case r.Kind == "region":
			region, _ = value.(string)
		case r.Kind == "ping":
			region = nearest(value)
		case r.Kind == "roles" && len(t.Players) == 1:
			role = nameOfChoice(value, anyRole)
		case r.Kind == "side" && len(t.Players) == 1:
			side = nameOfChoice(value, "any")
		}
	}
	return strings.TrimSpace(side + " " + role), region
}

// nameOfChoice names a list of roles or sides, whatever their order. anything is the name of one that takes all.
func nameOfChoice(value any, anything string) string {
	list, _ := asList(value)
	if len(list) == 0 || anything == anyRole && slices.Contains(list, anyRole) {
		return anything
	}
	return strings.Join(sortedSet(slices.Clone(list)), "+")
}

func nearest(value any) (best string) {
	pings, _ := asTable(value)
	least := math.Inf(1)
	for region, ping := range pings {
		if ping >= 0 && (ping < least || ping == least && region < best) {
			best, least = region, ping
		}
	}
	return best
}
