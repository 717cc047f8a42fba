// Package matchmaker turns a queue of tickets into matches with balanced teams,
// under the rules and in the shapes that a [Mode] declares.
//
// It reads no clock and does no I/O: the same calls give the same matches. A
// [Queue] remembers which tickets have no match and when that can next change,
// so a search costs what has changed, not what is waiting. [Balance] is the
// step that splits a match into teams.
//
// docs/matchmaking.md gives the search in steps, with its limits.
package matchmaker
