package protocol

import (
	"errors"
	"fmt"
	"time"
)

// Code says why a request was refused. It is an error itself, so that
// errors.Is(err, protocol.RoomFull) works on any [Error].
type Code string

// The error codes. Only RateLimited and Unavailable mean that the same request
// may be sent again under the same id.
const (
	BadRequest      Code = "bad-request"
	Unauthorized    Code = "unauthorized"
	ResumeExpired   Code = "resume-expired"
	VersionMismatch Code = "version-mismatch"
	RateLimited     Code = "rate-limited"
	Unavailable     Code = "unavailable"
	NotFound        Code = "not-found"
	RoomFull        Code = "room-full"
	NotInRoom       Code = "not-in-room"
	NotHost         Code = "not-host"
	NotReady        Code = "not-ready"
	Busy            Code = "busy"
	Locked          Code = "locked"
	UnknownMode     Code = "unknown-mode"
	PartyTooLarge   Code = "party-too-large"
	Conflict        Code = "conflict"
	Banned          Code = "banned"
)

// Error returns the code.
func (c Code) Error() string { return string(c) }

// Temporary reports whether the same request may succeed if sent again.
func (c Code) Temporary() bool { return c == RateLimited || c == Unavailable }

// Errorf returns a refusal with this code.
func (c Code) Errorf(format string, args ...any) *Error {
	return &Error{Code: c, Message: fmt.Sprintf(format, args...)}
}

// Error is the message that refuses a request.
type Error struct {
	ID           string `json:"id,omitempty"`
	Code         Code   `json:"code"`
	Message      string `json:"message"`
	RetryAfterMs int64  `json:"retryAfterMs,omitempty"`
}

// Error returns the code and the message.
func (e *Error) Error() string { return string(e.Code) + ": " + e.Message }

// Unwrap returns the code.
func (e *Error) Unwrap() error { return e.Code }

// RetryAfter returns a copy of e that says how long waiting helps.
func (e *Error) RetryAfter(d time.Duration) *Error {
	c := *e
	c.RetryAfterMs = max(1, d.Milliseconds())
	return &c
}

// AsError returns a copy of the refusal inside err. Any other error becomes
// [Unavailable] without its text, which is not for players to read.
func AsError(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		c := *e
		return &c
	}
	if code, ok := errors.AsType[Code](err); ok {
		return code.Errorf("the request was refused")
	}
	return Unavailable.Errorf("the lobby cannot answer right now; try again").RetryAfter(time.Second)
}
