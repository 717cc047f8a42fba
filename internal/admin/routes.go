package admin

import (
	"golang.org/x/sync/semaphore"

	"github.com/foyer/foyer/internal/config"
)

// routes are by the scope that an admin key needs for them, and then by method and path. A new one
// also needs its entry in docs/openapi.yaml and a test that calls it; the tests fail until it has both.
//
// No answer may hold a credential that does more than the route's own scope allows.
type routes map[config.Scope]map[string]route

// backendRoutes need an admin key.
func (o Options) backendRoutes() routes {
	scans := semaphore.NewWeighted(maxScans)
	return routes{
		config.ScopeRead: {
			"GET /v1/key":                           o.describeKey,
			"GET /v1/players":                       inTurn(scans, o.findPlayers),
			"GET /v1/waits":                         inTurn(scans, o.getWaits),
			"GET /v1/matches/{id}/history":          o.matchHistory,
			"GET /v1/players/{id}":                  getPlayer,
			"GET /v1/players/{id}/ratings/{mode}":   getRating,
			"GET /v1/players/{id}/attributes":       getAttributes,
			"GET /v1/players/{id}/ticket":           explainTicket,
			"GET /v1/players/{id}/standings/{mode}": getStanding,
			"GET /v1/events":                        listEvents,
			"GET /v1/leaderboards/{mode}":           getLeaderboard,
			"GET /v1/bans":                          listBans,
			"GET /v1/mutes":                         listMutes,
			"GET /v1/parties/{id}":                  getParty,
			"GET /v1/rooms":                         listRooms,
			"GET /v1/rooms/{id}":                    getRoom,
			"GET /v1/matches":                       listGames,
			"GET /v1/servers":                       listServers,
			"GET /v1/server-tokens":                 listServerTokens,
			"GET /v1/status":                        o.status,
			"GET /v1/players/{id}/history":          o.playerHistory,
		},
		config.ScopeSupport: {
			"POST /v1/players/{id}/kick":   kick,
			"PUT /v1/players/{id}/ban":     ban,
			"DELETE /v1/players/{id}/ban":  unban,
			"PUT /v1/players/{id}/mute":    mute,
			"DELETE /v1/players/{id}/mute": unmute,
			"DELETE /v1/players/{id}/lock": unlock,
			"POST /v1/announcements":       announce,
			"DELETE /v1/rooms/{id}":        closeRoom,
			"GET /v1/players/{id}/export":  o.exportPlayer,
		},
		config.ScopeMatches: {
			"PUT /v1/players/{id}/ratings/{mode}": putRating,
			"PUT /v1/players/{id}/attributes":     putAttributes,
			"POST /v1/matches":                    createMatch,
			"DELETE /v1/matches/{id}":             voidGame,
			"POST /v1/matches/{id}/revert":        revert,
			"POST /v1/servers/{id}/token":         issueServerToken, // a heartbeat with it brings match tokens
			"DELETE /v1/servers/{id}/token":       revokeServerToken,
			"POST /v1/tickets":                    createTicket,
			"GET /v1/tickets/{id}":                getTicket, // it has the players' join tokens
			"DELETE /v1/tickets/{id}":             cancelTicket,
		},
		config.ScopeOperate: {
			"DELETE /v1/players/{id}":                             erasePlayer, // it takes their ratings too
			"POST /v1/leaderboards/{mode}/seasons/{season}/close": closeSeason,
			"PUT /v1/modes/{mode}/pause":                          pause,
			"DELETE /v1/modes/{mode}/pause":                       resume,
		},
	}
}

// matchRoutes also take the token of the match that {id} names.
var matchRoutes = routes{
	config.ScopeRead: {"GET /v1/matches/{id}": getMatch},
	config.ScopeMatches: {
		"POST /v1/matches/{id}/finish":     finish,
		"PUT /v1/matches/{id}/backfill":    putBackfill,
		"DELETE /v1/matches/{id}/backfill": withdrawBackfill,
	},
}

// serverRoutes also take the server key, or the token of the server that {id} names.
func (o Options) serverRoutes() routes {
	return routes{config.ScopeMatches: {"PUT /v1/servers/{id}": o.heartbeat, "DELETE /v1/servers/{id}": o.deleteServer}}
}
