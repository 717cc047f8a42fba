package client_test

import (
	"fmt"
	"testing"

	"github.com/foyer/foyer/pkg/client"
	"github.com/foyer/foyer/pkg/protocol"
)

func TestPeersHearEachOtherAndOutlastTheirHost(t *testing.T) {
	r, heard := newRig(t), make(chan string, 3)
	ann, bob := r.join("ann"), r.join("bob", func(o *client.Options) {
		o.On.Signal = func(s protocol.Signal) { heard <- fmt.Sprintf("signal %s %s", s.From, s.Data) }
		o.On.Relay = func(s protocol.Relay) { heard <- fmt.Sprintf("relay %s %s", s.From, s.Data) }
	})
	r.room(ann, bob)
	r.ok(ann.ReportAddress(r.ctx, "192.0.2.1:7"))
	r.is(ann.Signal(r.ctx, "bob", []byte(`0`)), protocol.NotReady)
	r.ok(ann.StartP2P(r.ctx))
	r.ok(ann.PublishHost(r.ctx, []byte(`"code"`)))
	r.ok(ann.Signal(r.ctx, "bob", []byte(`1`)))
	r.ok(ann.Relay(r.ctx, "", []byte(`2`)))
	r.ok(ann.Relay(r.ctx, "bob", []byte(`3`)))
	for _, want := range []string{"signal ann 1", "relay ann 2", "relay ann 3"} {
		r.equal(receive(r, heard), want)
	}
	bob.offline()()
	group := bob.until(connected).P2P
	r.equal(fmt.Sprintf("%s %s %v", group.Host, group.Details, group.Peers), `ann "code" [{ann 192.0.2.1:7} {bob }]`)
	r.ok(ann.LeaveRoom(r.ctx))
	r.equal(ann.State().P2P == nil, true)
	r.equal(bob.until(func(s client.State) bool { return s.P2P.Host == "bob" }).P2P.Epoch, group.Epoch+1)
}
