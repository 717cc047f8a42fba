package state

import (
	"cmp"
	"time"

	"github.com/foyer/foyer/pkg/game"
)

// Gateway is one incarnation of a gateway process. It lives while it keeps
// moving its timer. Its key also names its lease and its channel.
type Gateway struct {
	ID      string `cbor:"1,keyasint"`
	Revoked bool   `cbor:"2,keyasint,omitempty"` // its lease is gone and its players are being dropped
	Timer   `cbor:"3,keyasint"`

	Name     string   `cbor:"4,keyasint,omitempty"`
	Config   string   `cbor:"5,keyasint,omitempty"` // a digest
	Modes    []string `cbor:"6,keyasint,omitempty"`
	Draining bool     `cbor:"7,keyasint,omitempty"`
}

// Key implements [Record].
func (g *Gateway) Key() string { return GatewayKey(g.ID) }

// GatewayKey is the key of the gateway with this id.
func GatewayKey(id string) string { return gatewayKind + id }

// FindGateway returns a gateway, or nil.
func (tx *Tx) FindGateway(id string) *Gateway { return find[*Gateway](tx, GatewayKey(id)) }

// IfAlive returns id, or "" if that gateway is gone. Mail to one that is gone would
// leave its channel's numbering behind for good.
func (tx *Tx) IfAlive(id string) string {
	if g := tx.FindGateway(id); g == nil || g.Revoked {
		return ""
	}
	return id
}

// Faltering reports whether a route leads through a gateway that has missed two
// renewals, and so may be dead though it is not reaped yet.
func (tx *Tx) Faltering(route Route) bool {
	if !route.Connected() {
		return false
	}
	g := tx.FindGateway(route.Gateway)
	return g == nil || tx.Now-g.Set >= 2*RenewEvery.Milliseconds()
}

// RenewEvery is how often a gateway moves its timer.
const RenewEvery = time.Second

// TaskCheck is how often a task is checked for having a live gateway.
const TaskCheck = 2 * time.Second

// Task is a call of a hook that one gateway makes, outside any commit.
type Task struct {
	Gateway string `cbor:"1,keyasint,omitempty"`
	Tries   int    `cbor:"2,keyasint,omitempty"` // how often it was given to a gateway
}

// Assign gives the task of a record to a live gateway, and sets the record's
// timer for [Tx.Reassign].
func (tx *Tx) Assign(record Timed, task *Task, gateway string) {
	if task.Gateway != gateway {
		task.Gateway = gateway
		task.Tries++
	}
	*record.Clock() = tx.After(TaskCheck)
	tx.Mail(Item{Kind: TaskItem, Name: record.Key()}, Route{Gateway: gateway})
}

// Reassign reminds the task's gateway, which may have missed it. If there is
// none, or it is dead, this gateway takes over.
func (tx *Tx) Reassign(record Timed, task *Task) {
	tx.Assign(record, task, cmp.Or(tx.IfAlive(task.Gateway), tx.Gateway))
}

// Report is news for the game's backend that has not been delivered yet.
type Report struct {
	ID        string      `cbor:"1,keyasint"`
	Cancelled bool        `cbor:"2,keyasint,omitempty"` // a start was called off; else a game ended
	Result    game.Result `cbor:"3,keyasint"`
	Task      Task        `cbor:"4,keyasint,omitzero"`
	Timer     `cbor:"5,keyasint"`
}

// Key implements [Record].
func (r *Report) Key() string { return reportKind + r.ID }

// IsReport reports whether key is that of a [Report].
func IsReport(key string) bool { return kindOf(key) == reportKind }
