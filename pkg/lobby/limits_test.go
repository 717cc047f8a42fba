package lobby_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby"
	"github.com/foyer/foyer/pkg/protocol"
)

func TestTooManyMessagesAreRefusedAndThenClose(t *testing.T) {
	onBoth(t, func(t *testing.T, c *cluster) {
		c.config.RatePerSecond, c.realTime = 2, true
		ann := c.start(1).signIn("ann", 0)
		answers := map[string]int{}
		for answers["closed"] == 0 {
			answers[ann.ask(`"ping"`)]++
		}
		if answers["ok"] < 2 || answers["rate-limited"] < 4 || ann.closeCode() != protocol.CloseFlooding {
			t.Errorf("answers: %v, close: %d", answers, ann.closeCode())
		}
		if refusal := received[*protocol.Error](ann)[0]; refusal.RetryAfterMs != 500 {
			t.Errorf("the refusal is %+v", refusal)
		}
	})
}

func TestNoHelloInTime(t *testing.T) {
	onBoth(t, func(t *testing.T, c *cluster) {
		c.config.HelloTimeout = time.Millisecond
		l, err := lobby.New(c.options(c.url))
		c.must(err)
		mute := &player{c: c}
		defer l.Connect(mute, "").Disconnect()
		c.until("the close", func() bool { return mute.closeCode() == protocol.CloseRefused })
		if got := received[*protocol.Error](mute)[0].Message; got != "no hello within 1ms" {
			t.Errorf("the error says %q", got)
		}
	})
}

func TestOversizedSettingsAreRefused(t *testing.T) {
	onBoth(t, func(_ *testing.T, c *cluster) {
		ann := c.start(1).signIn("ann", 0)
		ann.expect("bad-request", `"room/create","name":"den","settings":%q`, strings.Repeat("x", protocol.MaxSettingsBytes-1))
		ann.do(`"room/create","name":"den","settings":%q`, strings.Repeat("x", protocol.MaxSettingsBytes-2))
	})
}

func TestNewGuestsDoNotResetWrongGuesses(t *testing.T) {
	onBoth(t, func(_ *testing.T, c *cluster) {
		c.start(1)
		guess := func(want string) {
			guest := c.connect("guest", 0)
			guest.do(`"hello","protocol":1`)
			guest.expect(want, `"room/join","code":"WRONG"`)
		}
		for range 60 {
			guess("not-found")
		}
		guess("rate-limited")
		c.signIn("member", 0).expect("not-found", `"room/join","code":"WRONG"`)
	})
}

func TestThirtyTwoRequestsAreSafeToRepeat(t *testing.T) {
	onBoth(t, func(t *testing.T, c *cluster) {
		ann := c.start(1).signIn("ann", 0)
		gather(ann)
		for range 2 {
			for i := range 32 {
				ann.askAs(fmt.Sprint(i), `"room/chat","text":%q`, strings.Repeat("x", i%2)) // every other is refused
			}
		}
		if chats, refusals := len(received[*protocol.Chat](ann)), len(received[*protocol.Error](ann)); chats != 16 || refusals != 32 {
			t.Errorf("%d chats and %d refusals", chats, refusals)
		}
	})
}

func TestRealmsShareNothing(t *testing.T) {
	onBoth(t, func(t *testing.T, c *cluster) {
		c.must(c.start(1).gateways[0].SetRating(t.Context(), "ann", "duel", game.Rating{Rating: 1500, Deviation: 80, Games: 3}))
		o := c.options(c.url)
		o.Realm = "other"
		other, err := lobby.New(o)
		c.must(err)
		c.background(other.Run)
		<-other.Started()
		for l, want := range map[*lobby.Lobby]game.Rating{c.gateways[0].Lobby: {Rating: 1500, Deviation: 80, Games: 3}, other: {Rating: 1000}} {
			if got, err := l.Rating(t.Context(), "ann", "duel"); got != want || err != nil {
				t.Errorf("Rating = %v, %v; want %v", got, err, want)
			}
		}
	})
}
