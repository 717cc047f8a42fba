extends Node
## The hand-written part of the client. client.gen.gd adds a method for each plain request.
##
## Every script of the addon keeps to the GDScript that Godot 3 and 4 both accept. So there is no
## `await`, lambda or Callable: a callback is an array, [object, method, arguments], and a timer is
## a deadline that `poll` checks. What differs between the engines is in godot3.gd and godot4.gd.

## Each new state, before the signals that follow from it.
signal changed(state)
## Each match that is offered, once.
signal match_found(offered)
## Each game that the player enters, once.
signal game_started(game)
## Each result, once.
signal result_received(result)
## Each notice, once.
signal notice_received(notice)
## The entries of `state.presence` that are new or have changed.
signal presence_changed(statuses)
## The errors that no request returns.
signal error_occurred(error)
## Messages of a type that the client does not know.
signal message_received(message)
## With `ask_credential`, a sign-in awaits `provide_token` or `provide_steam_ticket`.
signal credential_needed

const FoyerRequest = preload("../request.gd")
const _Presence = preload("presence.gd")
const _Rooms = preload("rooms.gd")
const _Search = preload("search.gd")
const _Session = preload("session.gd")
const _State = preload("state.gd")
const _Ticket = preload("ticket.gd")

## A gateway's socket, such as wss://lobby.example/v1/ws?realm=eu.
var url: String = ""
## The name that the player asks for.
var player_name: String = ""
## The game's version.
var version: String = ""
## From the studio's backend. Without it or `ask_credential`, the player is a guest.
var token: String = ""
## Emits `credential_needed` before each sign-in, so the game can fetch a new token or ticket.
var ask_credential: bool = false
## A file for the resume secret and a guest's token. Without it they are kept in memory.
var storage_path: String = ""
## An object whose `dial(url)` returns a connection. The default is a WebSocket.
var transport = null
## How often to queue again after a ticket times out.
var queue_retries: int = 0
## The pause before each such attempt grows by this much.
var retry_step_ms: int = 5000
## The most that this pause grows to.
var retry_max_ms: int = 30000
## Keeps the client from queuing again when the lobby has lost its ticket.
var no_requeue: bool = false
## The pause between pings.
var ping_every_ms: int = 10000
## Bounds the wait for a welcome, a pong or an answer.
var timeout_ms: int = 10000
## The pause before a retry is random, up to a limit that starts here and doubles with each failure.
var min_backoff_ms: int = 500
## The most that this limit grows to.
var max_backoff_ms: int = 5000

## All that the client knows. Each change makes a new dictionary. Do not change it.
var state: Dictionary = _State.initial()

var _session = _Session.new(self)
var _presence = _Presence.new()
var _rooms = _Rooms.new()
var _search = _Search.new()
var _ticket = _Ticket.new()
## The parts that follow the state, and send requests of their own.
var _followers: Array = [_rooms, _search, _presence, _ticket]


func _init() -> void:
	for follower in _followers:
		follower.session = _session
	# A paused node would not answer the gateway's pings, and the player would lose their place.
	_session.engine.run_while_paused(self)


func _process(_delta: float) -> void:
	poll()


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		_session.discard()


## Reads the socket, and emits the signals. In the scene tree the client does this every frame.
func poll() -> void:
	_session.poll()
	for follower in _followers:
		follower.poll()
	_session.flush()


## The time on the lobby's clock, in Unix milliseconds, however wrong the local one is.
func now() -> int:
	return _session.lobby_time()


## Signs in or resumes, and stays connected. It fails if the lobby turns the player away, or the url is wrong.
func open() -> FoyerRequest:
	return _session.start()


## Drops the connection. The player keeps their place for the reconnect window.
func close() -> void:
	_session.stop(null)


## Leaves everything at once, and closes the client even if that fails.
func bye() -> FoyerRequest:
	return _session.bye()


## Answers `credential_needed`. An empty token says that there is none, and the client asks again.
func provide_token(new_token: String) -> void:
	_session.provide("token", new_token)


## Answers `credential_needed` with a Steam ticket in hex.
func provide_steam_ticket(ticket: String) -> void:
	_session.provide("steam", ticket)


## Sends any request of the protocol.
func request(type: String, fields: Dictionary = {}) -> FoyerRequest:
	_ticket.requested(type)
	return _session.request(type, fields, {})


## Renames the player, also for later sign-ins.
func set_player_name(new_name: String) -> FoyerRequest:
	var applied: Array = [self, "set", ["player_name", new_name]]
	return _session.request("player/update", {"data": {"name": new_name}}, {"applied": applied})


## Keeps `state.rooms` filled, on this connection and those that follow.
func watch_rooms(filter: Dictionary = {}) -> FoyerRequest:
	return _rooms.change({"filter": filter.duplicate(true)} if filter.size() > 0 else {})


## Ends `watch_rooms`, and empties `state.rooms`.
func unwatch_rooms() -> FoyerRequest:
	return _rooms.change(null)


## Keeps `state.presence` filled with where these players are, on this connection and those that
## follow. It replaces the last list, unless it is refused. An empty list ends the watch.
func watch_presence(players: Array) -> FoyerRequest:
	return _presence.change(players.duplicate() if players.size() > 0 else null)


## Queues the player alone, or the room that they host, or else the party that they lead. The
## options are `noFill` and `noBackfill`.
func join_queue(mode: String, options: Dictionary = {}) -> FoyerRequest:
	return _ticket.join(_State.merged(options, {"mode": mode}))


## Queues for several modes at once. The first match in any of them ends the wait.
func join_queues(modes: Array, options: Dictionary = {}) -> FoyerRequest:
	return _ticket.join(_State.merged(options, {"modes": modes.duplicate()}))


## Withdraws the ticket, or calls off its retry.
func leave_queue() -> FoyerRequest:
	return _ticket.leave()


## Sends a request whose value is one field of its `ok`.
func _query(type: String, returns: String, fields: Dictionary = {}) -> FoyerRequest:
	return _session.request(type, fields, {"returns": returns})


## Returns the argument or, if that was left out, a field of a part of the state.
func _or_current(given, part: String, field: String):
	return given if given or state[part] == null else state[part].get(field)


func _without_null(fields: Dictionary, optional: Array) -> Dictionary:
	for field in optional:
		if fields[field] == null:
			var _erased = fields.erase(field)
	return fields


func _state_changed(before: Dictionary) -> void:
	for follower in _followers:
		follower.state_changed(state, before)


func _presence_received(players: Dictionary) -> void:
	_presence.received(players)
