// Package js holds the JavaScript client, so that a gateway can serve it.
package js

import "embed"

// Files has the client's modules under src/. The entry is src/index.js.
//
//go:embed src/*.js
var Files embed.FS
