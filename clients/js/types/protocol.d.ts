/**
 * Whether to reconnect after a close. Codes that are not Foyer's come from networks and proxies.
 * @param {number} code
 */
export function reconnects(code: number): boolean;
export const PROTOCOL: 1;
export const MAX_FRAME_BYTES: 16384;
export type Message = {
    [field: string]: any;
    type: string;
};
export type Mode = {
    id: string;
    teams: number;
    teamSize: number;
    allowNoFill?: boolean;
    roles?: Record<string, number>;
};
export type Member = {
    id: string;
    data: {
        name: string;
    };
    ready: boolean;
    connected: boolean;
    team: number;
};
export type Player = {
    id: string;
    data: {
        name: string;
    };
    role?: string;
    rating?: number;
};
export type Team = {
    players: Player[];
};
export type Chat = {
    from: string;
    text: string;
    at: number;
};
export type PeerMessage = {
    from: string;
    data: any;
};
export type Notice = {
    id: string;
    reason: string;
    message: string;
    at: number;
};
export type Queued = {
    mode: string;
    since: number;
    waiting: number;
    window: number;
    estimateMs?: number;
};
export type Offer = {
    profile: string;
    props: Record<string, number>;
    ttlSeconds?: number;
    uniqueId?: string;
};
export type RoomFilter = {
    mode?: string;
    meta?: Record<string, string>;
    freeSeats?: number;
    limit?: number;
};
export type FindOptions = {
    profiles: string[];
    props: Record<string, number>;
    create?: RoomOptions;
};
export type RoomChanges = Partial<Omit<RoomOptions, 'offer' | 'app'>> & {
    open?: boolean;
};
export type RoomOptions = {
    name: string;
    mode?: string | undefined;
    maxPlayers?: number | undefined;
    minPlayers?: number | undefined;
    /**
     * Only its code opens it.
     */
    private?: boolean | undefined;
    /**
     * Any JSON, which the lobby passes on unread.
     */
    settings?: any;
    joinInProgress?: boolean | undefined;
    /**
     * Texts by which watchers can filter.
     */
    meta?: Record<string, string> | undefined;
    /**
     * Lets `findRoom` find the room.
     */
    offer?: Offer | undefined;
    /**
     * The game whose servers the room can find.
     */
    app?: string | undefined;
    category?: string | undefined;
    criteria?: Criteria | undefined;
};
export type Room = {
    id: string;
    code: string;
    name: string;
    mode: string;
    host: string;
    maxPlayers: number;
    minPlayers: number;
    private: boolean;
    open: boolean;
    settings: any;
    stage: 'lobby' | 'queued' | 'searching' | 'ready' | 'playing';
    /**
     * In order of arrival.
     */
    members: Member[];
    joinInProgress?: boolean | undefined;
    meta?: Record<string, string> | undefined;
    offer?: Offer | undefined;
    app: string;
    category?: string | undefined;
    criteria?: Criteria | undefined;
};
export type ListedRoom = {
    id: string;
    name: string;
    mode: string;
    players: number;
    maxPlayers: number;
    playing?: boolean | undefined;
    meta?: Record<string, string> | undefined;
};
/**
 * What the search settled for a match, besides its teams.
 */
export type Terms = {
    quality?: number | undefined;
    region?: string | undefined;
    choices?: Record<string, string> | undefined;
    emptySeats?: {
        team: number;
        role?: string | undefined;
    }[] | undefined;
};
export type Match = Terms & {
    id: string;
    mode: string;
    deadline: number;
    teams: Team[];
    accepted: string[];
    gameId?: string;
};
export type Game = Terms & {
    id: string;
    mode: string;
    teams: Team[];
    phase: 'loading' | 'playing';
    data: any;
    loadBy?: number;
    joinToken?: string;
};
export type Result = {
    matchId: string;
    mode: string;
    team: number;
    /**
     * By team; lower is better.
     */
    ranks?: number[] | undefined;
    leaver?: boolean | undefined;
    rating?: {
        before: number;
        after: number;
    } | undefined;
    at: number;
};
export type Server = {
    id: string;
    app: string;
    name: string;
    address: string;
    region: string;
    country: string;
    category: string;
    tags: string[];
    players: number;
    maxPlayers: number;
    official: boolean;
    password: boolean;
    map: string;
    gameMode: string;
};
/**
 * Which server a room wants.
 */
export type Criteria = {
    regions?: string[] | undefined;
    countryIds?: string[] | undefined;
    categoryIds?: string[] | undefined;
    tags?: string[] | undefined;
    keyword?: string | undefined;
    minSlots?: number | undefined;
    maxPlayers?: number | undefined;
    emptyOnly?: boolean | undefined;
    officialOnly?: boolean | undefined;
    noPassword?: boolean | undefined;
    freshOnly?: boolean | undefined;
    preferEmpty?: boolean | undefined;
    mapName?: string | undefined;
    gameMode?: string | undefined;
    autoAssign?: boolean | undefined;
};
export type Search = {
    status: 'searching' | 'choosing' | 'assigned';
    startedAt: number;
    pass: number;
    /**
     * The criteria that no longer count.
     */
    relaxed: string[];
    /**
     * Best first.
     */
    candidates: Server[];
    server: Server | null;
    warnings: string[];
    reservedUntil?: number | undefined;
};
/**
 * Players who connect to each other.
 */
export type P2P = {
    /**
     * The room's or the game's.
     */
    id: string;
    /**
     * Connect afresh when it or `id` changes.
     */
    epoch: number;
    /**
     * Empty while nobody can be.
     */
    host: string;
    /**
     * What the host has published, or null.
     */
    details: any;
    peers: {
        id: string;
        address?: string;
    }[];
    relayOnly?: boolean | undefined;
    iceServers?: {
        urls: string[];
        username?: string | undefined;
        credential?: string | undefined;
    }[] | undefined;
};
