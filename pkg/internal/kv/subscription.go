package kv

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
)

// Subscription hears every message of its channels in commit order, or fails. It has one
// connection for any number of channels.
//
// Pub/sub loses messages without a word: on a link that is dead but open, or on
// a master that is one no longer. So each channel's messages are numbered, and the last
// numbers are read now and then over another connection.
type Subscription struct {
	store  *Store
	pubsub *redis.PubSub
	shard  string // the master that it listens to
	ctx    context.Context
	fail   context.CancelCauseFunc
	ended  sync.WaitGroup
	number *redis.Message // has come by itself, so the next message is its payload
	early  []*message     // heard before Subscribe returned, and not yet passed on

	mu       sync.Mutex
	channels map[string]*position // by name in Redis; messages on any other are skipped
	joining  *joining             // nil unless channels are being added
}

// position is how far a subscription has got in one channel.
type position struct {
	channel string
	first   int64 // the head when the channel was added
	heard   int64 // the last message number
	// These are the two numbers as of the last probe.
	probedHeard, probedHead int64
}

// joining is a request for channels. Whoever reads the subscription completes it.
type joining struct {
	channels []string
	// Each channel is in one of these two, by its name in Redis.
	unconfirmed, confirmed map[string]string
	done                   chan struct{}
}

// Subscribe returns once Redis has confirmed: whatever is committed from then
// on is heard. The subscription ends with ctx, and must be closed.
func (s *Store) Subscribe(ctx context.Context, channels ...string) (*Subscription, error) {
	var sub *Subscription
	err := FollowSlot(ctx, s.redis, func() (err error) {
		sub, err = s.subscribe(ctx, channels)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("subscribe to %s: %w", inBrief(channels), err)
	}
	return sub, nil
}

// inBrief names some channels for an error.
func inBrief(channels []string) string {
	if len(channels) > 2 {
		return fmt.Sprintf("%s and %d more", channels[0], len(channels)-1)
	}
	return strings.Join(channels, " and ")
}

func (s *Store) subscribe(ctx context.Context, channels []string) (*Subscription, error) {
	node, err := s.master(ctx)
	if err == nil {
		err = node.Ping(ctx).Err() // so that its address is known
	}
	if err != nil {
		return nil, err
	}
	sub := &Subscription{store: s, shard: addressOf(node), pubsub: node.Subscribe(ctx), channels: map[string]*position{}}
	sub.ctx, sub.fail = context.WithCancelCause(ctx)
	sub.ended.Go(func() {
		<-sub.ctx.Done()
		_ = sub.pubsub.Close() // only a close interrupts a read
	})
	done, err := sub.request(channels)
	for err == nil && !isClosed(done) {
		var early *message
		early, err = sub.receive(Timeout)
		if early != nil {
			sub.early = append(sub.early, early)
		}
	}
	if err != nil {
		sub.Close()
		return nil, err
	}
	sub.ended.Go(func() { sub.fail(sub.probe()) })
	return sub, nil
}

func isClosed(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	default:
		return false
	}
}

// Add is [Store.Subscribe] for more channels on the same connection. Another goroutine
// must be listening meanwhile. Calls of Add and [Subscription.Remove] must not overlap. After
// an error the subscription has failed.
func (sub *Subscription) Add(channels ...string) error {
	done, err := sub.request(channels)
	if err == nil {
		select {
		case <-done:
			return nil
		case <-sub.ctx.Done():
		case <-time.After(2 * Timeout): // for the confirmation, and then for the heads
			err = errors.New("no confirmation came")
		}
	}
	sub.fail(err)
	return fmt.Errorf("subscribe to %s: %w", inBrief(channels), context.Cause(sub.ctx))
}

// Remove stops hearing some channels. After an error the subscription has failed.
func (sub *Subscription) Remove(channels ...string) error {
	names := sub.store.keys.channels(channels)
	sub.mu.Lock()
	for _, name := range names {
		delete(sub.channels, name)
	}
	sub.mu.Unlock()
	return sub.send(names, sub.pubsub.Unsubscribe, sub.pubsub.SUnsubscribe)
}

// request asks Redis for channels. The result is closed once they are heard.
func (sub *Subscription) request(channels []string) (<-chan struct{}, error) {
	join := &joining{channels: channels, unconfirmed: map[string]string{}, confirmed: map[string]string{}, done: make(chan struct{})}
	if len(channels) == 0 {
		close(join.done)
		return join.done, nil
	}
	names := sub.store.keys.channels(channels)
	for i, name := range names {
		join.unconfirmed[name] = channels[i]
	}
	sub.mu.Lock()
	sub.joining = join
	sub.mu.Unlock()
	return join.done, sub.send(names, sub.pubsub.Subscribe, sub.pubsub.SSubscribe)
}

// send writes a command for some channels. They are all in the realm's slot, which the
// sharded commands demand.
func (sub *Subscription) send(names []string, plain, sharded func(context.Context, ...string) error) error {
	command := plain
	if sub.store.sharded() {
		command = sharded
	}
	for page := range slices.Chunk(names, pageSize) {
		if err := command(sub.ctx, page...); err != nil {
			sub.fail(err)
			return err
		}
	}
	return nil
}

// message is what was published on a channel.
type message struct {
	channel string
	payload []byte
}

// receive reads one reply, and returns nil if it is not a message to pass on. With a
// timeout of 0 it waits for good.
func (sub *Subscription) receive(timeout time.Duration) (*message, error) {
	received, err := sub.pubsub.ReceiveTimeout(sub.ctx, timeout)
	if redis.IsPermissionError(err) && strings.Contains(err.Error(), "unsubscribe'") {
		return nil, nil // the channel's messages go on coming, and are skipped
	}
	if err != nil {
		sub.fail(err)
		return nil, context.Cause(sub.ctx)
	}
	switch received := received.(type) {
	case *redis.Message:
		return sub.inOrder(received)
	case *redis.Subscription:
		complete, err := sub.confirm(received)
		if complete != nil {
			err = sub.begin(complete)
		}
		return nil, err
	}
	return nil, fmt.Errorf("the subscription got %v", received)
}

// confirm takes Redis's word that a channel was added or removed, and returns the request
// that this completes, if any.
func (sub *Subscription) confirm(change *redis.Subscription) (complete *joining, err error) {
	sub.mu.Lock()
	defer sub.mu.Unlock()
	if sub.channels[change.Channel] != nil {
		return nil, fmt.Errorf("the subscription changed: %v", change)
	}
	join := sub.joining
	if join == nil || join.unconfirmed[change.Channel] == "" || strings.HasSuffix(change.Kind, "unsubscribe") {
		return nil, nil
	}
	join.confirmed[change.Channel] = join.unconfirmed[change.Channel]
	delete(join.unconfirmed, change.Channel)
	if len(join.unconfirmed) > 0 {
		return nil, nil
	}
	sub.joining = nil
	return join, nil
}

// begin starts to check the numbers of confirmed channels, from their heads. The messages
// that they have brought so far are no newer than that.
func (sub *Subscription) begin(join *joining) error {
	heads, err := sub.store.Heads(sub.ctx, join.channels...)
	if err != nil {
		return err
	}
	sub.mu.Lock()
	defer sub.mu.Unlock()
	for i, channel := range join.channels {
		sub.channels[sub.store.keys.channel(channel)] = &position{channel: channel, first: heads[i], heard: heads[i]}
	}
	close(join.done)
	return nil
}

// inOrder checks a message's number, and returns nil for one that is to be skipped. The number
// comes before the payload and a space, or else in a message of its own just before it.
func (sub *Subscription) inOrder(received *redis.Message) (*message, error) {
	digits, payload, joined := strings.Cut(received.Payload, " ")
	switch before := sub.number; {
	case before != nil && before.Channel != received.Channel:
		return nil, fmt.Errorf("message %s came without its payload", before.Payload)
	case before != nil:
		digits, payload, sub.number = before.Payload, received.Payload, nil
	case !joined && digits != "":
		sub.number = received
		return nil, nil
	}
	number, _ := strconv.ParseInt(digits, 10, 64)
	sub.mu.Lock()
	defer sub.mu.Unlock()
	at := sub.channels[received.Channel]
	switch {
	case at == nil && sub.joining != nil && sub.joining.confirmed[received.Channel] != "":
		return &message{sub.joining.confirmed[received.Channel], []byte(payload)}, nil
	case at == nil: // the channel has been removed
		return nil, nil
	case number == at.heard+1:
		at.heard = number
	case number > at.heard || at.heard != at.first: // or else it came before the head was read
		return nil, fmt.Errorf("message %d came after message %d", number, at.heard)
	}
	return &message{at.channel, []byte(payload)}, nil
}

func (sub *Subscription) next() (next *message, err error) {
	if len(sub.early) > 0 {
		next, sub.early = sub.early[0], sub.early[1:]
	}
	for next == nil && err == nil {
		next, err = sub.receive(0)
	}
	return next, err
}

// Next waits for a message. After an error some may have been missed: subscribe
// afresh, then read the state again.
func (sub *Subscription) Next() ([]byte, error) {
	next, err := sub.next()
	if err != nil {
		return nil, err
	}
	return next.payload, nil
}

// Listen passes each message to hear, until [Subscription.Next] or hear fails.
func (sub *Subscription) Listen(hear func(message []byte) error) error {
	return sub.ListenByChannel(func(_ string, message []byte) error { return hear(message) })
}

// ListenByChannel is [Subscription.Listen] that also tells each message's channel.
func (sub *Subscription) ListenByChannel(hear func(channel string, message []byte) error) error {
	for {
		next, err := sub.next()
		if err != nil {
			return err
		}
		if err := hear(next.channel, next.payload); err != nil {
			return err
		}
	}
}

// Close ends the subscription and waits for its goroutines.
func (sub *Subscription) Close() {
	sub.fail(nil)
	sub.ended.Wait()
}
