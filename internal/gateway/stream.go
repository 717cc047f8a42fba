package gateway

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/netip"

	"github.com/gorilla/websocket"

	"github.com/foyer/foyer/internal/httpapi"
	"github.com/foyer/foyer/internal/native"
	"github.com/foyer/foyer/pkg/protocol"
)

// stream is the framing of the binary protocol, over TCP or QUIC. It uses WebSocket's
// close codes, so that a client needs only one table of them.
type stream struct {
	*socket
	in         *bufio.Reader
	translator *native.Translator
	realms     httpapi.Realms
	address    netip.Addr
	greeted    bool
}

func newStream(conn net.Conn, realms httpapi.Realms, address netip.Addr) *socket {
	s := &socket{sendQueue: sendQueue{conn: conn, closing: native.Header{Command: native.Close, Status: native.Push}}}
	s.framing = &stream{
		socket: s, in: bufio.NewReaderSize(conn, 512), realms: realms, address: address,
		translator: native.NewTranslator(func(h native.Header, payload []byte) { s.send(frame{h, payload}) }),
	}
	if wire := meterOf(conn); wire != nil {
		wire.observe = func(received []byte) { s.countReceived(int64(len(received))) }
	}
	return s
}

func (s *stream) sendMessage(message []byte) { s.translator.Send(message) }

func (s *stream) sendPing() {
	s.send(frame{header: native.Header{Command: native.Ping, Status: native.Push}})
}

func (s *stream) read() ([]byte, error) {
	for {
		command, payload, err := native.ReadFrame(s.in)
		switch {
		case err != nil:
			s.closeAfterReadError(err)
		case command == native.Ping:
			err = s.countControlFrame()
			if err == nil {
				continue
			}
		case command == native.JSON && !s.greeted:
			s.greeted, err = true, s.enterRealm(payload)
		}
		if err != nil {
			return nil, err
		}
		return s.translator.Request(command, payload), nil
	}
}

// closeAfterReadError tells a client that may still be reading why its stream has ended.
func (s *stream) closeAfterReadError(cause error) {
	switch {
	case errors.Is(cause, native.ErrTooLarge):
		_ = s.refuse(websocket.CloseMessageTooBig, protocol.BadRequest.Errorf("%v", cause))
	case errors.Is(cause, native.ErrBroken):
		_ = s.refuse(websocket.CloseProtocolError, protocol.BadRequest.Errorf("%v", cause))
	case errors.Is(cause, io.EOF):
		s.Close(websocket.CloseGoingAway, "the client has ended its stream")
	}
}

// enterRealm moves the socket to the realm that its hello names. Until then it is
// in the default realm, whose session bounds the wait for that hello.
func (s *stream) enterRealm(message []byte) error {
	var hello struct{ Realm json.RawMessage }
	if json.Unmarshal(message, &hello) != nil || hello.Realm == nil {
		return nil // The lobby names what is wrong with the message.
	}
	var name string
	if json.Unmarshal(hello.Realm, &name) != nil {
		return s.refuse(protocol.CloseRefused, protocol.BadRequest.Errorf("realm must be a string"))
	}
	realm, err := s.realms.Named(name)
	if err != nil {
		return s.refuse(protocol.CloseRefused, protocol.AsError(err))
	}
	s.session.Disconnect()
	s.session = realm.Lobby.Connect(s.socket, s.address.String())
	return nil
}

// await returns at once, so a native socket waits for its next frame in read.
func (*stream) await() error { return nil }
