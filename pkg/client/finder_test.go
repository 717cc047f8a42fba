package client_test

import (
	"fmt"
	"testing"

	"github.com/foyer/foyer/pkg/client"
	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/protocol"
)

func TestFindRoomOffersAndThenFills(t *testing.T) {
	r := newRig(t, func(c *game.Config) { c.Profiles = map[string]map[string]int64{"ranked": {"rank": 5}} })
	ann, bob := r.join("ann"), r.join("bob")
	find := func(rank int64, create *protocol.RoomCreate) protocol.RoomFind {
		return protocol.RoomFind{Profiles: []string{"ranked"}, Props: map[string]int64{"rank": rank}, Create: create}
	}
	r.ok(ann.FindRoom(r.ctx, find(1, &protocol.RoomCreate{Name: "den", MaxPlayers: new(2)})))
	r.is(bob.FindRoom(r.ctx, find(6, nil)), protocol.NotFound)
	r.ok(bob.FindRoom(r.ctx, find(5, nil)))
	r.equal(bob.State().Room.ID, ann.State().Room.ID)
	ann.hears("notice room-filled")
}

func TestAFilterOnMetaOutlastsAResume(t *testing.T) {
	r := newRig(t)
	ann, dust := r.join("ann"), map[string]string{"map": "dust"}
	r.ok(ann.WatchRooms(r.ctx, protocol.RoomFilter{Meta: dust, FreeSeats: 2, Limit: 5}))
	ann.offline()()
	r.ok(r.join("bob").CreateRoom(r.ctx, protocol.RoomCreate{Name: "elsewhere"}))
	r.ok(r.join("cy").CreateRoom(r.ctx, protocol.RoomCreate{Name: "small", Meta: dust, MaxPlayers: new(2)}))
	r.ok(r.join("dee").CreateRoom(r.ctx, protocol.RoomCreate{Name: "right", Meta: dust}))
	rooms := ann.until(func(s client.State) bool { return len(s.Rooms) > 0 }).Rooms
	r.equal(fmt.Sprintln(len(rooms), rooms[0].Name, rooms[0].Meta), "1 right map[map:dust]\n")
}

// searching returns a host whose search needs two more passes to reach the only server.
func searching(r *rig, autoAssign bool, others ...*player) *player {
	_, err := r.lobby.PutServer(r.ctx, protocol.Server{ID: "far", Region: "us", MaxPlayers: 4})
	r.ok(err)
	host := r.join("host")
	r.room(host, others...)
	r.ok(host.UpdateRoom(r.ctx, protocol.RoomUpdate{Criteria: &protocol.Criteria{OfficialOnly: true, Regions: []string{"eu"}, AutoAssign: &autoAssign}}))
	r.ok(host.StartSearch(r.ctx))
	r.equal(host.State().Room.Stage, protocol.StageSearching)
	return host
}

func searchIs(status protocol.SearchStatus) func(client.State) bool {
	return func(s client.State) bool { return s.Search != nil && s.Search.Status == status }
}

func TestASearchIsPolledAfterAResume(t *testing.T) {
	r := newRig(t)
	host := searching(r, true)
	host.offline()()
	search := host.until(searchIs(protocol.SearchAssigned)).Search
	r.equal(fmt.Sprint(search.Server.ID, search.Relaxed), "far[officialOnly regions]")
	r.equal(len(host.requests("search/poll")) <= 3, true) // one may be lost with the connection
	r.ok(host.StartRoom(r.ctx))
	r.equal(host.State().Game != nil && host.State().Search == nil, true)
}

func TestAMemberPollsWhileTheHostIsAway(t *testing.T) {
	r := newRig(t)
	bob := r.join("bob")
	host := searching(r, false, bob)
	restore := host.offline()
	bob.until(searchIs(protocol.SearchChoosing))
	restore()
	r.is(bob.PickServer(r.ctx, "far"), protocol.NotHost)
	r.ok(host.PickServer(r.ctx, host.State().Search.Candidates[0].ID))
	r.equal(host.State().Room.Stage, protocol.StageReady)
	r.ok(host.CancelSearch(r.ctx))
	r.equal(host.State().Search == nil, true)
}
