package dev

import "github.com/foyer/foyer/pkg/protocol"

// botSpec describes what one bot does.
type botSpec struct {
	name    string
	modes   []string             // the modes that it queues for, in turn
	room    *protocol.RoomCreate // the room that it hosts, if any
	follows bool                 // it joins the room of the nearest host above it in botSpecs
	friend  bool                 // it is on every player's list of friends, and accepts their invites
}

// botSpecs lists the bots. The first five keep both queues one player short of a match, so
// that a person who joins either is soon matched. The bot with two modes is that missing
// player in each queue in turn. The next seven keep rooms open for people to join. The friends
// play a duel now and then, which fills its leaderboard.
var botSpecs = []botSpec{
	{name: "Ace", modes: []string{duel}},
	{name: "Bolt", modes: []string{duel, doubles}},
	{name: "Cog", modes: []string{doubles}},
	{name: "Dot", modes: []string{doubles}, room: &protocol.RoomCreate{Name: "Dot and Echo", Mode: doubles, MaxPlayers: new(2), Private: true}},
	{name: "Echo", follows: true},

	{name: "Fuse", room: &protocol.RoomCreate{Name: "Friday night brawl", MaxPlayers: new(8), MaxSpectators: 4, Settings: []byte(`{"map":"Foundry"}`)}},
	{name: "Gizmo", follows: true},
	{name: "Hex", follows: true},
	{name: "Ion", room: &protocol.RoomCreate{
		Name: "Rookies welcome", MaxPlayers: new(6), MaxSpectators: 4, Settings: []byte(`{"map":"Harbor"}`),
		Offer: &protocol.Offer{Profile: byRank, Props: map[string]int64{"rank": 3}},
	}},
	{name: "Jolt", follows: true},
	{name: "Kilo", modes: []string{doubles}, room: &protocol.RoomCreate{Name: "Need one for doubles", Mode: doubles, MaxPlayers: new(2)}},
	{name: "Lux", room: &protocol.RoomCreate{
		Name: "Duel me, veterans", Mode: duel, MaxPlayers: new(2), MaxSpectators: 4, Settings: []byte(`{"map":"Glacier"}`),
		Offer: &protocol.Offer{Profile: byRank, Props: map[string]int64{"rank": 8}},
	}},

	{name: "Mica", friend: true}, {name: "Nova", friend: true}, {name: "Orb", friend: true},
	{name: "Pixel", friend: true}, {name: "Quark", friend: true}, {name: "Rivet", friend: true},
}

// showcaseSpecs lists the bots that keep the mode of [Showcase] one player short.
var showcaseSpecs = []botSpec{{name: "Spark", modes: []string{hunt}}, {name: "Torque", modes: []string{hunt}}, {name: "Uno", modes: []string{hunt}}}
