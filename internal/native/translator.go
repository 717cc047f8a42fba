package native

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/foyer/foyer/pkg/protocol"
)

// Translator converts between one connection's binary frames and the JSON messages of its
// lobby session.
type Translator struct {
	emit func(Header, []byte)
	// prefix starts the ids of translated requests. It is random because the lobby
	// remembers a player's ids from one connection to the next.
	prefix string

	mu       sync.Mutex
	requests int
	pending  pendingCommand // a session answers each request before it takes the next

	// What the client has last been shown.
	player, room, notice, group string
	epoch                       int
}

// pendingCommand is a command of Diarkis's sample matchmaker that the lobby has not
// answered yet.
type pendingCommand struct {
	Command
	id        string
	decodeErr error // why it could not be translated
}

// NewTranslator returns a translator whose frames go to emit, which must not block.
func NewTranslator(emit func(h Header, payload []byte)) *Translator {
	return &Translator{emit: emit, prefix: rand.Text() + "-"}
}

// Request returns the message that the lobby should handle for a client's frame. For a bad
// frame it returns a message that the lobby will refuse, so that the frame still counts
// against the rate limit.
func (t *Translator) Request(command Command, payload []byte) []byte {
	if command == JSON {
		return payload
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.requests++
	id := t.prefix + strconv.Itoa(t.requests)
	message, err := translate(id, command, payload)
	t.pending = pendingCommand{command, id, err}
	if err != nil {
		return fmt.Appendf(nil, `{"id":%q}`, id)
	}
	return message
}

func translate(id string, command Command, payload []byte) ([]byte, error) {
	request, err := decode(command, payload)
	if err != nil {
		return nil, err
	}
	message, err := protocol.EncodeRequest(id, request)
	if len(message) > protocol.MaxFrameBytes { // the lobby would refuse it without its id
		return nil, fmt.Errorf("the command is larger than %d bytes as JSON", protocol.MaxFrameBytes)
	}
	return message, err
}

// Send emits the frames for one of the lobby's messages.
func (t *Translator) Send(message []byte) {
	t.mu.Lock()
	defer t.mu.Unlock()
	// The lobby writes the type first, so most messages need no parsing.
	kind, _, _ := bytes.Cut(bytes.TrimPrefix(message, []byte(`{"type":"`)), []byte(`"`))
	switch string(kind) {
	case "ok", "error":
		t.answer(message)
	case "pong":
		t.emit(Header{JSON, OK}, message)
	case "welcome":
		t.emit(Header{JSON, OK}, message)
		t.welcome(message)
	case "state":
		t.emit(Header{JSON, Push}, message)
		t.update(message)
	case "patch":
		t.emit(Header{JSON, Push}, message)
		t.patch(message)
	default:
		t.emit(Header{JSON, Push}, message)
	}
}

func (t *Translator) answer(message []byte) {
	var answer protocol.Error // an ok has only the id
	_ = json.Unmarshal(message, &answer)
	status := Refused
	switch answer.Code {
	case "":
		status = OK
	case protocol.Unavailable:
		status = Failed
	}
	if !strings.HasPrefix(answer.ID, t.prefix) {
		t.emit(Header{JSON, status}, message)
		return
	}
	if answer.ID != t.pending.id {
		return // This is the late outcome of a command that was already answered as failed.
	}
	var payload []byte
	if status != OK {
		answer.ID = ""
		if answer.Code == protocol.BadRequest && t.pending.decodeErr != nil {
			answer.Message = t.pending.decodeErr.Error()
		}
		payload, _ = protocol.EncodeMessage(&answer) // texts and a number always encode
	} else if t.pending.Command == Add || t.pending.Command == Search {
		payload = []byte(t.room) // the state has come before the answer
	}
	t.emit(Header{t.pending.Command, status}, payload)
	t.pending = pendingCommand{}
}

// welcome sends again the pushes that still apply, because a client that resumes may have
// missed them.
func (t *Translator) welcome(message []byte) {
	var welcome protocol.Welcome
	_ = json.Unmarshal(message, &welcome)
	t.player = welcome.PlayerID
	room, notice := welcome.State.Room, welcome.State.Notice
	t.showRoom(room)
	if notice != nil && room != nil && len(room.Members) < room.MaxPlayers {
		t.notice = notice.ID
	}
	t.showNotice(notice)
	t.showPeers(welcome.State.P2P)
}

func (t *Translator) update(message []byte) {
	var parts watchedParts
	_ = json.Unmarshal(message, &parts)
	t.show(parts)
}

// patch looks only at the parts that a patch replaces whole, which is how a new room, notice or
// P2P epoch always comes.
func (t *Translator) patch(message []byte) {
	var patch protocol.Patch
	_ = json.Unmarshal(message, &patch)
	byPath := map[string]json.RawMessage{}
	for _, op := range patch.Ops {
		byPath[op.Path] = op.Value
	}
	t.show(watchedParts{Room: byPath["/room"], Notice: byPath["/notice"], P2P: byPath["/p2p"]})
}

// watchedParts are the parts that answers and pushes are made from. One that was not sent is nil.
type watchedParts struct{ Room, Notice, P2P json.RawMessage }

func (t *Translator) show(parts watchedParts) {
	ifSent(parts.Room, t.showRoom)
	ifSent(parts.Notice, t.showNotice)
	ifSent(parts.P2P, t.showPeers)
}

// ifSent calls show if a state message has this part. A part that was cleared is passed as
// nil.
func ifSent[T any](part json.RawMessage, show func(*T)) {
	var value *T
	if part != nil && json.Unmarshal(part, &value) == nil {
		show(value)
	}
}

func (t *Translator) showRoom(room *protocol.Room) {
	t.room = ""
	if room != nil {
		t.room = room.ID
	}
}

func (t *Translator) showNotice(notice *protocol.Notice) {
	if notice == nil || notice.ID == t.notice {
		return
	}
	t.notice = notice.ID
	if notice.Reason == protocol.ReasonRoomFilled && t.room != "" {
		t.emit(Header{Filled, Push}, []byte(t.room))
	}
}

func (t *Translator) showPeers(group *protocol.P2P) {
	if group == nil {
		t.epoch = 0
	} else if group.ID != t.group || group.Epoch != t.epoch {
		t.group, t.epoch = group.ID, group.Epoch
		t.emit(Header{Start, Push}, addresses(group.Peers, t.player))
	}
}
