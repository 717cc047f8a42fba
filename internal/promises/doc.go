// Package promises has only tests. They hold the exported API to its listing, and the
// docs to the code.
package promises
