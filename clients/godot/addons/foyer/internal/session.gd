## Keeps a player signed in across connections, and turns the lobby's messages into state and signals.

const Backoff = preload("backoff.gd")
const Calls = preload("calls.gd")
const Codec = preload("codec.gd")
const Errors = preload("errors.gd")
const Godot3 = preload("godot3.gd")
const Godot4 = preload("godot4.gd")
const Link = preload("link.gd")
const Memory = preload("memory.gd")
const Outbox = preload("outbox.gd")
const Probe = preload("probe.gd")
const Protocol = preload("protocol.gen.gd")
const FoyerRequest = preload("../request.gd")
const State = preload("state.gd")

## The node, which has the settings, the state and the signals.
var client
var engine
var codec
var backoff
var calls
## Whether the lobby closed the last welcomed connection because it had lost its state.
var state_lost: bool = false

var _outbox = Outbox.new()
var _memory = null
var _link = null
## Whether the link's hello has a resume secret.
var _resuming: bool = false
## After a bye, the player is never signed in afresh.
var _leaving: bool = false
## The URL that has led to a welcome. After that, even a 404 may be a proxy that is switching gateways.
var _proven_url: String = ""
var _failures: int = 0
var _dial_due: float = INF
## The lobby's time less the monotonic clock's.
var _clock_offset: float
## The ids of the last match and game. They are not saved, since a restarted game needs those again.
var _seen: Dictionary = {"match": "", "game": ""}
var _awaiting_welcome: Array = []


func _init(node) -> void:
	client = node
	if Engine.get_version_info()["major"] >= 4:
		engine = Godot4.new()
	else:
		engine = Godot3.new()
	codec = Codec.new(engine)
	backoff = Backoff.new(client, engine)
	calls = Calls.new(client, engine, backoff, _outbox)
	_clock_offset = engine.unix_ms() - engine.ticks_ms()


func lobby_time() -> int:
	return int(_clock_offset + engine.ticks_ms())


func start() -> FoyerRequest:
	var problem: String = _check_settings()
	if problem != "":
		push_error("Foyer: " + problem)
		return calls.refuse(Errors.make("bad-request", problem), {})
	var welcomed = FoyerRequest.new()
	_awaiting_welcome.append(welcomed)
	if _status() == "connected":
		_end_waits(null)
	elif _status() == "closed":
		if _memory == null or _memory.path != client.storage_path or _memory.url != client.url:
			_memory = Memory.new(client.storage_path, client.url)
		_failures = 0
		publish({"status": "connecting"})
		_dial()
	return welcomed


## The cause is null if the game asked for this.
func stop(cause) -> void:
	if _status() == "closed":
		return
	_hang_up()
	var changes: Dictionary = {"status": "closed"}
	if _leaving:
		_memory.write("resume", "")
		changes = State.merged(State.cleared(), changes)
	_leaving = false
	publish(changes)
	if cause != null:
		emit("error_occurred", cause)
	var error: Dictionary = Errors.make("closed", "the client is closed") if cause == null else cause
	calls.fail_all(error)
	_end_waits(error)


## Lets go of the socket and of every callback, as the node is freed.
func discard() -> void:
	_hang_up()
	calls.fail_all(Errors.make("closed", "the client is freed"))
	_outbox.clear()


func bye() -> FoyerRequest:
	_leaving = _status() != "closed"
	return request("bye", {}, {"tolerates": "closed", "finished": [self, "_bye_finished", []]})


## Signs in with the credential that the game was asked for, unless the wait for it is over.
func provide(field: String, credential: String) -> void:
	if _link == null or _link.is_dialed() or _link.error != null:
		return
	if credential == "":
		_link.drop("the game has no token or ticket") # An empty one would sign in a guest.
	else:
		_link.dial(_hello({field: credential}, true))


## calls.gd explains the hooks.
func request(type: String, fields: Dictionary, hooks: Dictionary) -> FoyerRequest:
	var id: String = calls.next_id()
	var frame: String = codec.encode(State.merged(fields, {"type": type, "id": id}))
	if codec.problem != "":
		return calls.refuse(Errors.make("bad-request", "the request is not JSON: " + codec.problem), hooks)
	return request_in_pieces([{"id": id, "frame": frame}], hooks)


func request_in_pieces(pieces: Array, hooks: Dictionary) -> FoyerRequest:
	if _status() == "closed":
		return calls.refuse(Errors.make("closed", "the client is closed; call open() first"), hooks)
	return calls.add(pieces, hooks)


func emit(signal_name: String, value) -> void:
	_outbox.add([client, "emit_signal", [signal_name, value]])


func flush() -> void:
	_outbox.flush()


func publish(changes: Dictionary) -> void:
	var before: Dictionary = client.state
	client.state = State.advance(before, changes)
	emit("changed", client.state)
	# A notice and a result come first: one resume can bring the end of a match and the next one.
	_emit_once("notice_received", "notice", "id")
	_emit_once("result_received", "result", "matchId")
	_emit_once("match_found", "match", "id")
	_emit_once("game_started", "game", "id")
	client._state_changed(before)


func poll() -> void:
	flush()
	if engine.ticks_ms() >= _dial_due:
		_dial()
	var link = _link
	if link == null:
		return
	link.read_connection()
	var message = link.next()
	while message != null:
		_received(message)
		flush() # A listener may close the client, and then the link has no more messages.
		message = link.next()
	if link != _link:
		return
	link.check_deadline()
	if link.error != null:
		_ended(link)
	calls.poll()


func _status() -> String:
	return client.state["status"]


func _check_settings() -> String:
	if client.transport == null and Probe.split(client.url).size() == 0:
		return "url must have the form ws://host/v1/ws or wss://host/v1/ws"
	if client.token != "" and client.ask_credential:
		return "set token or ask_credential, not both"
	for setting in ["ping_every_ms", "timeout_ms", "min_backoff_ms", "max_backoff_ms"]:
		if client.get(setting) <= 0:
			return setting + " must be above 0"
	return ""


func _emit_once(signal_name: String, part: String, id_field: String) -> void:
	var id: String = State.field(client.state[part], id_field, "")
	if id == "" or id == (_seen[part] if _seen.has(part) else _memory.read(part)):
		return
	if _seen.has(part):
		_seen[part] = id
	else:
		_memory.write(part, id)
	emit(signal_name, client.state[part])


func _end_waits(error) -> void:
	for welcomed in _awaiting_welcome:
		_outbox.add([welcomed, "_complete", [error, null]])
	_awaiting_welcome = []


func _bye_finished(_error, _partial: bool) -> void:
	if _leaving:
		stop(null)


func _hang_up() -> void:
	_dial_due = INF
	if _link != null:
		_link.close()
	_link = null
	calls.use(null)


func _is_guest() -> bool:
	return client.token == "" and not client.ask_credential


## A reconnect sends only the resume secret, so it works while the studio's sign-in service is down.
## A saved secret may belong to whoever played here before, so it is sent together with the token.
## If they name different players, the lobby goes by the token.
func _dial() -> void:
	_dial_due = INF
	_resuming = _memory.read("resume") != ""
	_link = Link.new(client, engine, codec)
	var unproven: bool = _status() == "connecting" and client.url != _proven_url
	_link.wants_probe = unproven and client.transport == null and _failures % Probe.EVERY == 0
	if _resuming and (_status() == "reconnecting" or _is_guest()):
		_link.dial(_hello({}, false))
	elif client.ask_credential:
		_outbox.add([client, "emit_signal", ["credential_needed"]])
	else:
		_link.dial(_hello({"token": _memory.read("guestToken") if _is_guest() else client.token}, true))


func _hello(credential: Dictionary, named: bool) -> Dictionary:
	var hello: Dictionary = {"type": "hello", "protocol": 1, "patches": true}
	var texts: Dictionary = State.merged(credential, {"version": client.version, "resume": _memory.read("resume")})
	for field in texts:
		if texts[field] != "":
			hello[field] = texts[field]
	if named and client.player_name != "":
		hello["data"] = {"name": client.player_name}
	return hello


func _welcomed(welcome: Dictionary) -> void:
	var lost = null
	if not _resuming and _status() == "reconnecting":
		lost = Errors.make("state-lost", "the client could not resume, and signed in afresh")
		# The lobby has forgotten the ids that it answered, so a repeated request could apply twice.
		calls.fail_all(lost)
	_proven_url = client.url
	_memory.write("resume", welcome["resume"])
	if welcome.get("token"):
		_memory.write("guestToken", welcome["token"])
	_clock_offset = welcome["now"] - engine.ticks_ms()
	var parts: Dictionary = State.merged(State.no_parts(), State.parts_of(State.field(welcome, "state", {})))
	var modes: Array = State.field(welcome, "modes", [])
	publish(State.merged(parts, {"status": "connected", "playerId": welcome["playerId"], "modes": modes}))
	calls.use(_link) # Only now, since the new state can call off a retry of the queue.
	if lost != null:
		emit("error_occurred", lost)
	_end_waits(null)


func _received(message: Dictionary) -> void:
	var type: String = message["type"]
	if type == "welcome":
		_welcomed(message)
	elif type == "state":
		publish(State.parts_of(message))
	elif type == "accepted":
		_accepted(message)
	elif type == "rooms" or type == "modes":
		publish({type: State.field(message, type, [])})
	elif type == "presence":
		client._presence_received(State.field(message, "players", {}))
	elif type == "pong":
		# The network delays every reading, so the one that is furthest ahead is the most accurate.
		_clock_offset = max(_clock_offset, message["now"] - engine.ticks_ms())
	elif type == "ok" or (type == "error" and message.get("id")):
		calls.answer(message)
	elif type == "error":
		emit("error_occurred", Errors.refusal(message))
	elif Protocol.SIGNALS.has(type):
		var _erased = message.erase("type")
		emit(Protocol.SIGNALS[type], message)
	else:
		emit("message_received", message)


func _accepted(message: Dictionary) -> void:
	var offered = client.state["match"]
	var accepted: Array = State.field(offered, "accepted", [])
	if offered != null and offered["id"] == message["matchId"] and not accepted.has(message["playerId"]):
		publish({"match": State.merged(offered, {"accepted": accepted + [message["playerId"]]})})


func _ended(link) -> void:
	var error: Dictionary = link.error
	_hang_up()
	if _status() == "connected":
		state_lost = error["closeCode"] == Errors.CLOSE_STATE_LOST
	var dropped: bool = _drop_rejected_secret(error["code"])
	if _leaving and (error["closeCode"] == Errors.CLOSE_NORMAL or _memory.read("resume") == ""):
		stop(null)
	elif dropped:
		_dial()
	elif not (error["code"] in Errors.TEMPORARY):
		stop(error)
	else:
		emit("error_occurred", error)
		if _status() == "connected":
			publish({"status": "reconnecting"})
		# A connection that is dropped soon after its welcome counts as a failure.
		if engine.ticks_ms() - link.welcomed_at > client.max_backoff_ms:
			_failures = 0
		_dial_due = backoff.due(_failures, error)
		_failures += 1


## Clears the resume secret or the guest token if the error rejects it, and returns whether it did.
func _drop_rejected_secret(code: String) -> bool:
	var key: String = ""
	if code == "resume-expired":
		key = "resume"
	elif code == "unauthorized" and _is_guest():
		key = "guestToken"
	if key == "" or _memory.read(key) == "":
		return false
	_memory.write(key, "")
	return true
