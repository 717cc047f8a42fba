package client_test

import (
	"sync/atomic"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/foyer/foyer/pkg/client"
	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/protocol"
)

func timesOutAtOnce(c *game.Config) { c.Modes[0].QueueTimeout = time.Millisecond }

func retrying(step time.Duration) func(*client.Options) {
	return func(o *client.Options) { o.RetryQueue = &client.Retry{Step: step} }
}

func TestATimedOutTicketIsRetriedThreeTimes(t *testing.T) {
	r := newRig(t, timesOutAtOnce)
	ann := r.join("ann", retrying(time.Millisecond))
	r.ok(ann.JoinQueue(r.ctx, "duel"))
	const timeout = "notice insufficient-players"
	ann.hears(timeout, timeout, timeout, timeout)
	if s := ann.State(); s.Retrying || s.Queued != nil {
		t.Errorf("after the last attempt: %+v", s)
	}
}

func TestLeavingTheQueueCallsARetryOff(t *testing.T) {
	r := newRig(t, timesOutAtOnce)
	ann := r.join("ann", retrying(time.Hour))
	r.ok(ann.JoinQueue(r.ctx, "duel"))
	ann.until(func(s client.State) bool { return s.Retrying })
	r.ok(ann.LeaveQueue(r.ctx))
	r.equal(ann.State().Retrying, false)
	r.is(ann.LeaveQueue(r.ctx), protocol.NotFound)
}

func TestARefusedRetryIsReported(t *testing.T) {
	r := newRig(t, timesOutAtOnce)
	ann := r.join("ann", retrying(time.Millisecond))
	var joins atomic.Int32
	ann.intercept(func(frame string, player *websocket.Conn) string {
		if isA("queue/join", frame) && joins.Add(1) > 1 {
			refuse(protocol.NotReady)(frame, player)
			return ""
		}
		return frame
	})
	r.ok(ann.JoinQueue(r.ctx, "duel"))
	ann.isTold(protocol.NotReady)
	r.equal(ann.State().Retrying, false)
}
