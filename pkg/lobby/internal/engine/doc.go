// Package engine runs rules as transactions against the store, and does all that a
// process needs around them.
//
// A request goes from [Conn.Command] (conn.go) to the committer (committer.go), which
// plays it in a round with others (round*.go). Its state and its answer come back on
// the gateway's channel (link.go), and are handed to the connection (delivery.go).
//
// The matcher*.go files are a [Matcher]: its election, and a leader's search. Most of
// the others are each one background job of a [Gateway]. Both stand on a [Realm].
package engine
