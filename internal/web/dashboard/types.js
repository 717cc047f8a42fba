// The parts of the admin API's answers that the dashboard reads. docs/openapi.yaml describes them in full.

/**
 * @typedef {'read' | 'support' | 'matches' | 'operate'} Scope
 * @typedef {{name: string, scopes: Scope[]}} Key
 *
 * @typedef {{id: string, name: string, config: string}} Process
 * @typedef {Process & {players: number, draining: boolean, seen: number}} Gateway
 * @typedef {{lowest: number, median: number, highest: number, histogram: number[]}} Spread
 * @typedef {{mode: string, leader: string, paused: boolean, size: number, meanWaitMs: number, longestWaitMs: number,
 *   ratings?: Spread, sampled?: boolean, matchesPerMinute: number, matchedWaitMs: number, quality: number}} Queue
 * @typedef {{realm: string, shard: string, now: number, players: number, rooms: number, games: number,
 *   gateways: Gateway[], matchers: Process[], queues: Queue[], history?: {database: string, lagMs: number},
 *   redis: {usedBytes: number, maxBytes: number, full: boolean, refusal?: string}, eventsWaiting?: number}} Status
 *
 * @typedef {{id: string, data?: {name: string}, role?: string, rating?: number}} Player
 * @typedef {{items: (Player & {connected?: boolean, playedAt?: number})[], next?: string, partial?: boolean}} Found
 * @typedef {{reason?: string, until?: number}} Sanction
 * @typedef {{rating: number, games?: number}} Rating
 * @typedef {Player & {connection: string, version?: string, roomId?: string, partyId?: string, queuedFor?: string,
 *   matchId?: string, lockedUntil?: number, ban?: Sanction, mute?: Sanction, attributes?: Record<string, unknown>,
 *   ratings: Record<string, Rating>}} PlayerStatus
 * @typedef {{mode: string, since: number, players: Player[], searchable: boolean, window: number, others: number,
 *   candidatePlayers: number, playersNeeded: number, matchable: boolean, sampled?: boolean, blockers?: string[],
 *   rules: {name: string, removes: number}[], otherModes?: Ticket[]}} Ticket
 *
 * @typedef {{id: string, name: string, mode: string, stage: string, private: boolean, maxPlayers: number, members: Player[]}} Room
 * @typedef {{before: Rating, after: Rating}} Change
 * @typedef {{ending?: string, ranks?: number[], leavers?: string[], changes?: Record<string, Change>}} Outcome
 * @typedef {{id: string, mode: string, quality?: number, region?: string, teams: {players: Player[] | null, side?: string}[]}} Match
 * @typedef {Match & Outcome & {stage: string, reverted?: boolean, left?: string[]}} MatchStatus
 * @typedef {Outcome & {id: string, at: number, type: string, actor?: string, undone?: boolean, mode?: string, matchId?: string,
 *   reason?: string, text?: string, until?: number, waitMs?: number, match?: Match, pool?: string}} JournalEvent
 *
 * @typedef {{matched: number, unmatched: number, medianWaitMs: number, p90WaitMs: number, quality?: number}} Figures
 * @typedef {{from: number, stepMs: number, sampled?: boolean, groups: {name: string, total: Figures, steps: Figures[]}[]}} Waits
 */

/**
 * @template T
 * @typedef {{items: T[], next?: string}} Paged
 */

export {};
