package lobby

import (
	"encoding/binary"
	"errors"
	"hash/fnv"
	"math/rand/v2"
	"time"

	"github.com/foyer/foyer/pkg/lobby/internal/gateway"
	"github.com/foyer/foyer/pkg/lobby/internal/record"
	"github.com/foyer/foyer/pkg/lobby/internal/relay"
	"github.com/foyer/foyer/pkg/lobby/internal/rules"
	"github.com/foyer/foyer/pkg/protocol"
)

// unstoredDebt is how far a connection's debt for its messages may run ahead of the stored one.
const unstoredDebt = 200 * time.Millisecond

// Transport carries messages to one client. Its methods must not block or call
// into the [Session]. One that cannot keep up should close its socket with
// [protocol.CloseTooSlow]: the client resumes and gets its state.
//
// A transport may also have the method Backlogged() bool. While that returns true, changes
// of large parts of the state wait, and only the latest is sent.
type Transport interface {
	// Send queues one JSON message. The frame is shared, and must not be changed.
	Send(frame []byte)
	// Close ends the connection after the frames already sent.
	Close(code int, reason string)
}

// Session is one client's connection to a [Lobby].
type Session struct {
	lobby      *Lobby
	conn       *gateway.Conn
	address    string
	client     string // the address, as limits count it
	helloTimer *time.Timer
	pace       pace
	storedDebt int64 // until when the player's record says that they owe for messages

	// mayRepeat says that the client may lack the answer to a request that has been committed,
	// because it has resumed or was told to try again. knownNew is the last request that was
	// found to be no repeat, so that Redis is not asked about it twice.
	mayRepeat bool
	knownNew  record.RequestKey
}

// Connect adds a connection from address, which is used for limits and passed
// to the Admit hook. Limits ignore its port, and count an IPv6 address by its /64.
// Call [Session.Disconnect] when the connection is gone.
func (l *Lobby) Connect(t Transport, address string) *Session {
	config := l.gateway.Config()
	s := &Session{lobby: l, conn: l.gateway.Open(t), address: address, client: clientOf(address)}
	s.helloTimer = time.AfterFunc(config.HelloTimeout, func() {
		s.answer("", nil, protocol.BadRequest.Errorf("no hello within %v", config.HelloTimeout))
		s.turnAway(protocol.BadRequest)
	})
	return s
}

// Disconnect says that the connection is gone, and starts its player's reconnect
// window. It does not block, and is safe to repeat.
func (s *Session) Disconnect() {
	s.helloTimer.Stop()
	s.conn.Close(0, "")
}

// Handle takes one message from the client, trusting nothing in it, and returns
// when it has been answered. Call it from one goroutine at a time.
func (s *Session) Handle(frame []byte) {
	if s.conn.Closed() {
		return
	}
	id, request, err := protocol.DecodeRequest(frame)
	if err == nil {
		err = s.lobby.spelling.Check(protocol.TypeOf(request), frame, request, s.lobby.gateway.Config().Strict)
	}
	limit := s.lobby.gateway.Config().RatePerSecond
	s.pace.setRate(limit)
	switch {
	case !s.conn.Welcomed():
		s.helloTimer.Stop()
		if err == nil {
			err = s.hello(request)
		}
		s.answer(id, request, err)
		if err != nil {
			s.turnAway(protocol.AsError(err).Code)
		}
	case !s.pace.tolerated.Allow():
		s.conn.Close(protocol.CloseFlooding, "far too many messages")
	case !s.pace.allowed.Allow():
		s.answer(id, request, protocol.RateLimited.Errorf("more than %d messages a second", limit).RetryAfter(time.Second/time.Duration(limit)))
	case err != nil:
		s.answer(id, request, err)
	default:
		s.serve(id, request, frame)
	}
	// Pings, watches and bad requests have no commit to carry their debt.
	if debt, now := s.pace.debt(), s.lobby.gateway.Now(); debt > unstoredDebt && now+(debt-unstoredDebt).Milliseconds() > s.storedDebt {
		s.conn.StoreDebt(s.debtToStore())
	}
}

// debtToStore returns until when the connection owes for its messages, or 0. The caller stores that.
func (s *Session) debtToStore() int64 {
	debt := s.pace.debt().Milliseconds()
	if debt == 0 {
		return 0
	}
	s.storedDebt = s.lobby.gateway.Now() + debt
	return s.storedDebt
}

// serve asks the permit hook about a request, and carries it out.
func (s *Session) serve(id string, request protocol.Request, frame []byte) {
	command := rules.Command{Address: s.client, ID: id, Key: requestKey(id), Request: request}
	answered, err := s.vet(&command, frame)
	if !answered && err == nil {
		answered, err = s.carryOut(command)
	}
	if !answered && !errors.Is(err, gateway.ErrClosed) {
		s.answer(id, request, err)
	}
}

// carryOut does what concerns only this connection, and commits the rest. The answer to a commit
// comes through Redis, in order with the state that it caused.
func (s *Session) carryOut(command rules.Command) (answered bool, err error) {
	switch req := command.Request.(type) {
	case *protocol.Ping:
		s.conn.Send(relay.Frame(&protocol.Pong{Now: s.lobby.gateway.Now()}))
	case *protocol.RoomsWatch:
		err = s.conn.Watch(req.Filter)
	case *protocol.RoomsUnwatch:
		s.conn.Unwatch()
	case *protocol.PresenceWatch:
		err = s.conn.WatchPresence(req, s.client)
	case *protocol.RatingGet, *protocol.GamesGet, *protocol.LeaderboardGet:
		err = s.query(command.ID, req)
		answered = err == nil
	default:
		err = s.commit(command)
		answered = err == nil
	}
	return answered, err
}

// commit commits a command if there is room for it, and waits until it has been answered.
func (s *Session) commit(command rules.Command) error {
	var shed error
	if demand, isNewWork := rules.DemandOf(command.Request); isNewWork {
		shed = s.lobby.gateway.Capacity(demand)
	} else if rules.StoresMore(command.Request) {
		shed = s.lobby.gateway.Space()
	}
	if shed != nil && command.Veto == nil {
		// A repeat begins nothing. Turned away, its client would go on repeating it, and might
		// not get to accept the match that it has led to.
		if !s.mayRepeat {
			return shed
		}
		if err := s.answerIfRepeat(command); !errors.Is(err, rules.ErrNew) {
			return err
		}
		return shed
	}
	s.knownNew, command.PaidUpAt = record.RequestKey{}, s.debtToStore()
	err := s.conn.Command(command)
	s.mayRepeat = s.mayRepeat || err != nil
	return err
}

// answerIfRepeat answers a command that has been committed before, or returns [rules.ErrNew].
func (s *Session) answerIfRepeat(command rules.Command) error {
	if !rules.IsCommand(command.Request) || command.ID == "" || command.Key == s.knownNew {
		return rules.ErrNew
	}
	command.OnlyRepeat = true
	err := s.conn.Command(command)
	if errors.Is(err, rules.ErrNew) {
		s.knownNew = command.Key
	}
	return err
}

// answer answers a request that no commit has.
func (s *Session) answer(id string, request protocol.Request, err error) {
	var refusal *protocol.Error
	if err != nil {
		refusal = protocol.AsError(err)
	}
	s.lobby.gateway.Metrics.Answered(request, refusal)
	s.conn.Send(rules.Answer(id, refusal))
}

// turnAway ends a connection that was not admitted.
func (s *Session) turnAway(why protocol.Code) {
	code := protocol.CloseRefused
	if why.Temporary() {
		code = protocol.CloseOverloaded
	} else if why == protocol.Banned {
		code = protocol.CloseBanned
	}
	s.conn.Close(code, string(why))
}

func requestKey(id string) (key record.RequestKey) {
	sum := rand.Uint64()
	if id != "" {
		hash := fnv.New64a()
		hash.Write([]byte(id))
		sum = hash.Sum64()
	}
	binary.BigEndian.PutUint64(key[:], sum)
	return key
}
