package rules

import (
	"github.com/foyer/foyer/pkg/lobby/internal/rules/finder"
	"github.com/foyer/foyer/pkg/lobby/internal/rules/invite"
	"github.com/foyer/foyer/pkg/lobby/internal/rules/match"
	"github.com/foyer/foyer/pkg/lobby/internal/rules/p2p"
	"github.com/foyer/foyer/pkg/lobby/internal/rules/party"
	"github.com/foyer/foyer/pkg/lobby/internal/rules/player"
	"github.com/foyer/foyer/pkg/lobby/internal/rules/queue"
	"github.com/foyer/foyer/pkg/lobby/internal/rules/room"
	"github.com/foyer/foyer/pkg/protocol"
)

// commands has a row for each request that is committed. The type of a rule's last
// parameter says which request it is for, and package protocol has that request's name.
var commands = tableOf(
	on(player.SayBye),
	on(player.Update).storing(),

	on(room.Create).about(theParty).demanding(func(*protocol.RoomCreate) Demand { return Demand{Room: true} }),
	on(room.Find).about(theRosters).demanding(func(req *protocol.RoomFind) Demand { return Demand{Room: req.Create != nil} }),
	on(room.Join).about(theParty),
	on(room.Leave),
	on(room.Update).storing(),
	on(room.Ready),
	on(room.Team),
	on(room.Spectate),
	on(room.AsHost(room.Swap)),
	on(room.Balance),
	on(room.Chat),
	on(room.Kick),
	on(room.Promote),
	on(room.Start).demanding(func(*protocol.RoomStart) Demand { return Demand{Game: true} }),

	on(party.Create).demanding(func(*protocol.PartyCreate) Demand { return Demand{} }),
	on(party.Join),
	on(party.Leave).about(theParty),
	on(party.Kick).about(theParty),
	on(party.Promote).about(theParty),
	on(party.Chat).about(theParty),
	on(room.Recall).about(theRosters),

	on(invite.Send).about(theRosters).prefetching(invite.SendKeys).storing(),
	on(invite.Accept).about(theRosters).prefetching(invite.InboxKeys),
	on(invite.Decline).prefetching(invite.InboxKeys),

	on(room.AsHost(finder.Start)).storing(),
	on(room.AsMember(finder.Poll)),
	on(room.AsHost(finder.Pick)),
	on(room.AsHost(finder.Cancel)),

	on(p2p.Report),
	on(room.AsHost(p2p.Start)),
	on(p2p.Host).storing(),
	on(p2p.Signal),
	on(p2p.Relay),

	on(queue.Join).unhurried().about(theRosters).prefetching(queue.JoinKeys).demanding(func(req *protocol.QueueJoin) Demand { return Demand{Queues: queue.Named(req.Mode, req.Modes.All())} }),
	on(queue.Leave),

	on(match.Accept).unhurried().prefetching(match.AcceptKeys),
	on(match.Decline),
	on(match.Loaded).about(theMatch).unhurried(),
	on(match.Rejoin),
	on(match.Chat).about(theMatch),
	on(room.AskStrangers).storing(),
	on(match.LeaveGame),
	on(match.HostFinish),
	on(match.Report),
)
