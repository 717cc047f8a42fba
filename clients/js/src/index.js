export { LobbyClient } from './client.js';
export { LobbyError } from './error.js';
export { overWebSocket } from './transport.js';

/** @typedef {import('./options.js').Options} Options */
/** @typedef {import('./session.js').Events} Events */
/** @typedef {import('./state.js').State} State */
/** @typedef {import('./state.js').Phase} Phase */
/** @typedef {import('./error.js').ErrorCode} ErrorCode */
/** @typedef {import('./transport.js').Transport} Transport */
/** @typedef {import('./protocol.js').Mode} Mode */
/** @typedef {import('./protocol.js').Room} Room */
/** @typedef {import('./protocol.js').Member} Member */
/** @typedef {import('./protocol.js').ListedRoom} ListedRoom */
/** @typedef {import('./protocol.js').RoomFilter} RoomFilter */
/** @typedef {import('./protocol.js').RoomOptions} RoomOptions */
/** @typedef {import('./protocol.js').RoomChanges} RoomChanges */
/** @typedef {import('./protocol.js').FindOptions} FindOptions */
/** @typedef {import('./protocol.js').Queued} Queued */
/** @typedef {import('./protocol.js').Match} Match */
/** @typedef {import('./protocol.js').Game} Game */
/** @typedef {import('./protocol.js').Team} Team */
/** @typedef {import('./protocol.js').Player} Player */
/** @typedef {import('./protocol.js').Result} Result */
/** @typedef {import('./protocol.js').Notice} Notice */
/** @typedef {import('./protocol.js').Chat} Chat */
/** @typedef {import('./protocol.js').Search} Search */
/** @typedef {import('./protocol.js').Server} Server */
/** @typedef {import('./protocol.js').Criteria} Criteria */
/** @typedef {import('./protocol.js').P2P} P2P */
/** @typedef {import('./protocol.js').PeerMessage} PeerMessage */
