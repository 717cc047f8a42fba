// Package dashboard is the operator's page. Its files hold no data, so they need no
// key: the page reads every figure from the admin API.
//
// main.js signs in and makes a Board (board.js), which holds all the state and draws the whole page after each
// change. The address's fragment picks a page, from the files named *-page.js. A page says what it reads as
// Readings (reading.js), which the board polls, and what its buttons do as Acts (acts.js).
package dashboard

import (
	"embed"
	"net/http"

	"github.com/foyer/foyer/internal/web"
)

//go:embed *.html *.css *.js *.svg
var files embed.FS

// Handler serves the page at "/", and its files beside it. The page looks for the API at ../v1, and for
// the rendering layer at ../ui, where it also is in this tree.
func Handler() http.Handler { return web.Serve(files) }
