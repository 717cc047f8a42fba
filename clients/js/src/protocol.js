// The wire's constants and types. Times are Unix milliseconds on the lobby's clock.

export const PROTOCOL = 1;
export const MAX_FRAME_BYTES = 16384;

/**
 * Whether to reconnect after a close. Codes that are not Foyer's come from networks and proxies.
 * @param {number} code
 */
export function reconnects(code) {
  return code !== 1000 && (code < 4100 || code > 4199);
}

/** @typedef {{type: string, [field: string]: any}} Message */
/** @typedef {{id: string, teams: number, teamSize: number, allowNoFill?: boolean, roles?: Record<string, number>}} Mode */
/** @typedef {{id: string, data: {name: string}, ready: boolean, connected: boolean, team: number}} Member */
/** @typedef {{id: string, data: {name: string}, role?: string, rating?: number}} Player */
/** @typedef {{players: Player[]}} Team */
/** @typedef {{from: string, text: string, at: number}} Chat */
/** @typedef {{from: string, data: any}} PeerMessage */
/** @typedef {{id: string, reason: string, message: string, at: number}} Notice */
/** @typedef {{mode: string, since: number, waiting: number, window: number, estimateMs?: number}} Queued */
/** @typedef {{profile: string, props: Record<string, number>, ttlSeconds?: number, uniqueId?: string}} Offer */
/** @typedef {{mode?: string, meta?: Record<string, string>, freeSeats?: number, limit?: number}} RoomFilter */
/** @typedef {{profiles: string[], props: Record<string, number>, create?: RoomOptions}} FindOptions */
/** @typedef {Partial<Omit<RoomOptions, 'offer' | 'app'>> & {open?: boolean}} RoomChanges */

/**
 * @typedef {object} RoomOptions
 * @property {string} name
 * @property {string} [mode]
 * @property {number} [maxPlayers]
 * @property {number} [minPlayers]
 * @property {boolean} [private] Only its code opens it.
 * @property {any} [settings] Any JSON, which the lobby passes on unread.
 * @property {boolean} [joinInProgress]
 * @property {Record<string, string>} [meta] Texts by which watchers can filter.
 * @property {Offer} [offer] Lets `findRoom` find the room.
 * @property {string} [app] The game whose servers the room can find.
 * @property {string} [category]
 * @property {Criteria} [criteria]
 */

/**
 * @typedef {object} Room
 * @property {string} id
 * @property {string} code
 * @property {string} name
 * @property {string} mode
 * @property {string} host
 * @property {number} maxPlayers
 * @property {number} minPlayers
 * @property {boolean} private
 * @property {boolean} open
 * @property {any} settings
 * @property {'lobby' | 'queued' | 'searching' | 'ready' | 'playing'} stage
 * @property {Member[]} members In order of arrival.
 * @property {boolean} [joinInProgress]
 * @property {Record<string, string>} [meta]
 * @property {Offer} [offer]
 * @property {string} app
 * @property {string} [category]
 * @property {Criteria} [criteria]
 */

/**
 * @typedef {object} ListedRoom
 * @property {string} id
 * @property {string} name
 * @property {string} mode
 * @property {number} players
 * @property {number} maxPlayers
 * @property {boolean} [playing]
 * @property {Record<string, string>} [meta]
 */

/**
 * What the search settled for a match, besides its teams.
 * @typedef {object} Terms
 * @property {number} [quality]
 * @property {string} [region]
 * @property {Record<string, string>} [choices]
 * @property {{team: number, role?: string}[]} [emptySeats]
 */

/** @typedef {Terms & {id: string, mode: string, deadline: number, teams: Team[], accepted: string[], gameId?: string}} Match */
/** @typedef {Terms & {id: string, mode: string, teams: Team[], phase: 'loading' | 'playing', data: any, loadBy?: number, joinToken?: string}} Game */

/**
 * @typedef {object} Result
 * @property {string} matchId
 * @property {string} mode
 * @property {number} team
 * @property {number[]} [ranks] By team; lower is better.
 * @property {boolean} [leaver]
 * @property {{before: number, after: number}} [rating]
 * @property {number} at
 */

/**
 * @typedef {object} Server
 * @property {string} id
 * @property {string} app
 * @property {string} name
 * @property {string} address
 * @property {string} region
 * @property {string} country
 * @property {string} category
 * @property {string[]} tags
 * @property {number} players
 * @property {number} maxPlayers
 * @property {boolean} official
 * @property {boolean} password
 * @property {string} map
 * @property {string} gameMode
 */

/**
 * Which server a room wants.
 * @typedef {object} Criteria
 * @property {string[]} [regions]
 * @property {string[]} [countryIds]
 * @property {string[]} [categoryIds]
 * @property {string[]} [tags]
 * @property {string} [keyword]
 * @property {number} [minSlots]
 * @property {number} [maxPlayers]
 * @property {boolean} [emptyOnly]
 * @property {boolean} [officialOnly]
 * @property {boolean} [noPassword]
 * @property {boolean} [freshOnly]
 * @property {boolean} [preferEmpty]
 * @property {string} [mapName]
 * @property {string} [gameMode]
 * @property {boolean} [autoAssign]
 */

/**
 * @typedef {object} Search
 * @property {'searching' | 'choosing' | 'assigned'} status
 * @property {number} startedAt
 * @property {number} pass
 * @property {string[]} relaxed The criteria that no longer count.
 * @property {Server[]} candidates Best first.
 * @property {Server | null} server
 * @property {string[]} warnings
 * @property {number} [reservedUntil]
 */

/**
 * Players who connect to each other.
 * @typedef {object} P2P
 * @property {string} id The room's or the game's.
 * @property {number} epoch Connect afresh when it or `id` changes.
 * @property {string} host Empty while nobody can be.
 * @property {any} details What the host has published, or null.
 * @property {{id: string, address?: string}[]} peers
 * @property {boolean} [relayOnly]
 * @property {{urls: string[], username?: string, credential?: string}[]} [iceServers]
 */
