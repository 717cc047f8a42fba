## Runs one connection from its hello to its end. It gives up if a hello or a ping gets no answer.

const Errors = preload("errors.gd")
const Patcher = preload("patcher.gd")
const Probe = preload("probe.gd")

## Why the connection ended, or null while it lasts.
var error = null
## When the welcome came, on the monotonic clock.
var welcomed_at: float = INF
## Whether to find out why, if the socket does not open.
var wants_probe: bool = false

var _settings
var _engine
var _codec
var _patcher = Patcher.new()
var _connection = null
var _hello: String = ""
## The probe that is under way, and the error to end with if it finds nothing wrong.
var _probe = null
var _unexplained: Dictionary = {}
## What the connection has reported, and `next` has not yet looked at.
var _events: Array = []
## When the wait for the welcome, for the next ping or for its answer ends.
var _due: float
var _pinged: bool = false
var _received_since_ping: bool = false


func _init(settings, engine, codec) -> void:
	_settings = settings
	_engine = engine
	_codec = codec
	_due = engine.ticks_ms() + settings.timeout_ms


func is_dialed() -> bool:
	return _hello != ""


func dial(hello: Dictionary) -> void:
	_hello = _codec.encode(hello)
	var transport = _engine if _settings.transport == null else _settings.transport
	_connection = transport.dial(_settings.url)
	if _connection == null:
		drop("the transport made no connection")


func send(frame: String) -> void:
	if _connection != null:
		_connection.send(frame)


func close() -> void:
	if _connection != null:
		_connection.close()
	_connection = null
	_probe = null
	_events = []


func drop(why: String) -> void:
	_end(Errors.make("connection-lost", why))


func read_connection() -> void:
	if _connection != null:
		_events += _connection.poll()
	elif _probe != null and _probe.poll():
		_end(_unexplained if _probe.cause == "" else Errors.make("bad-address", _probe.cause))


## Returns the next message for the session, or null. The first is the welcome.
func next():
	while _events.size() > 0:
		var event: Array = _events.pop_front()
		if event[0] == "opened":
			wants_probe = false
			send(_hello)
		elif event[0] == "closed":
			_closed(Errors.of_close(event[1], event[2]))
		else:
			var message = _receive(event[1])
			if message != null:
				return message
	return null


## Call this after reading, so that a frame which took long does not look like a silent lobby.
func check_deadline() -> void:
	var ticks: float = _engine.ticks_ms()
	if error != null or ticks < _due:
		return
	if welcomed_at == INF:
		drop("the lobby did not welcome the player in time")
	elif not _pinged:
		_pinged = true
		_received_since_ping = false
		_due = ticks + _settings.timeout_ms
		send("{\"type\":\"ping\"}")
	elif _received_since_ping:
		_pinged = false
		_due = ticks + max(0, _settings.ping_every_ms - _settings.timeout_ms)
	else:
		drop("the lobby did not answer a ping")


func _closed(cause: Dictionary) -> void:
	var parts: Dictionary = Probe.split(_settings.url) if wants_probe else {}
	if parts.size() == 0:
		_end(cause)
		return
	close()
	_unexplained = cause
	_probe = Probe.new(parts, _codec)


func _receive(text: String):
	_received_since_ping = true
	var message = _codec.decode(text)
	if not (message is Dictionary and message.get("type") is String):
		drop("the lobby sent something that is not a message")
		return null
	message = _patcher.expand(message)
	if message == null:
		drop("the lobby sent a patch that does not fit") # A resume brings the whole state.
		return null
	var welcomed: bool = welcomed_at < INF
	var banned: bool = message["type"] == "error" and message.get("code") == "banned" and not message.get("id")
	if banned or (message["type"] == "error" and not welcomed):
		_end(Errors.refusal(message)) # This says more than the close that follows.
		return null
	if message["type"] != "welcome":
		return message if welcomed else null
	if welcomed:
		return null
	welcomed_at = _engine.ticks_ms()
	_due = welcomed_at + _settings.ping_every_ms
	return message


func _end(cause: Dictionary) -> void:
	if error == null:
		error = cause
	close()
