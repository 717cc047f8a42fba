extends "harness.gd"
## Tests what the transcripts leave out, against a scripted server.

const Godot4 = preload("res://addons/foyer/internal/godot4.gd")
const WELCOME = {"type": "welcome", "playerId": "ann", "resume": "r1", "token": "guest", "now": 1}


## Stands in for Godot 4's WebSocketPeer, which has no packets to give unless it is open.
class Peer4:
	var inbound_buffer_size: int
	var max_queued_packets: int
	var ready_state: int = 1
	var frames: Array = []
	var packets: Array = []
	var closing: Array = []

	func connect_to_url(_url: String) -> int:
		return OK

	func poll() -> void:
		if closing.size() > 0:
			ready_state = 3

	func get_ready_state() -> int:
		return ready_state

	func get_available_packet_count() -> int:
		return packets.size() if ready_state == 1 else 0

	func get_packet() -> PoolByteArray:
		return to_json(packets.pop_front()).to_utf8()

	func get_close_code() -> int:
		return closing[0]

	func get_close_reason() -> String:
		return closing[1]

	func send_text(text: String) -> int:
		frames.append(parse_json(text))
		return OK

	func close() -> void:
		ready_state = 3


class Scripted4:
	var peers: Array = []

	func dial(url: String):
		peers.append(Peer4.new())
		return Godot4.Connection.new(peers.back(), url)


func run() -> void:
	for method in get_method_list():
		if method["name"].begins_with("test_"):
			doing = method["name"]
			call(doing)
			free_nodes()

	doing = "a paused tree"
	var client = scripted_client({})
	root.add_child(client)
	paused = true
	var opened = client.open()
	client.transport.peers[0].say(WELCOME)
	for _i in 3:
		yield(self, "idle_frame")
	expect([opened.done, client.state["status"]], [true, "connected"])


## Opens the client, and returns the server's end.
func welcome(client):
	var opened = client.open()
	var peer = take(client.transport.peers)
	take(peer.frames)
	peer.say(WELCOME)
	succeed(opened)
	return peer


func test_the_reason_of_a_close_stands_in_for_a_dropped_error() -> void:
	var client = scripted_client({"transport": Scripted4.new(), "token": "t"})
	var opened = client.open()
	var peer = take(client.transport.peers)
	take(peer.frames)
	peer.packets.append(WELCOME)
	succeed(opened)
	peer.closing = [-1, ""]
	for row in [[4002, "unavailable", "r1"], [4101, "resume-expired", "r1"], [4101, "version-mismatch", null]]:
		peer = take(client.transport.peers)
		expect(take(peer.frames).get("resume"), row[2])
		peer.packets.append({"type": "error", "code": row[1], "message": "never read"})
		peer.closing = row
	until_state(client, {"status": "closed"})
	expect(events, ["error connection-lost", "error unavailable", "error version-mismatch"])


func test_a_silent_lobby_is_dropped() -> void:
	var client = scripted_client({"ping_every_ms": 1})
	var peer = welcome(client)
	client.timeout_ms = 5
	expect(take(peer.frames), {"type": "ping"})
	expect(take(events), "error connection-lost")
	expect(take(events), "error connection-lost") # The next hello gets no welcome.


func test_an_unanswered_request_is_repeated() -> void:
	var client = scripted_client({})
	var peer = welcome(client)
	client.timeout_ms = 1
	client.chat("hi")
	expect(take(peer.frames), take(peer.frames))


func test_a_restarted_game_resumes() -> void:
	var settings: Dictionary = {"storage_path": "user://foyer.cfg", "url": "ws://one"}
	welcome(scripted_client(settings))
	for row in [["ws://one", "r1"], ["ws://two", null]]:
		settings["url"] = row[0]
		var client = scripted_client(settings)
		client.open()
		expect(take(take(client.transport.peers).frames).get("resume"), row[1])


func test_a_credential_is_asked_for_until_there_is_one() -> void:
	var client = scripted_client({"ask_credential": true})
	client.connect("credential_needed", self, "_provide", [client, ["", "abcd"]])
	client.open()
	expect(take(take(client.transport.peers).frames), {"type": "hello", "protocol": 1, "patches": true, "steam": "abcd"})
	expect(events, ["error connection-lost"])


func _provide(client, tickets: Array) -> void:
	client.provide_steam_ticket(tickets.pop_front())


func test_a_search_is_polled() -> void:
	var client = scripted_client({})
	var peer = welcome(client)
	peer.say({"type": "state", "search": {"status": "searching"}})
	expect(take(peer.frames)["type"], "search/poll")


func test_leaving_calls_off_a_retry() -> void:
	var client = scripted_client({"queue_retries": 1, "retry_step_ms": 30000})
	var peer = welcome(client)
	client.join_queue("duel")
	peer.say({"type": "state", "queued": {"mode": "duel"}})
	peer.say({"type": "ok", "id": take(peer.frames)["id"]})
	peer.say({"type": "state", "queued": null, "notice": {"id": "n1", "reason": "queue-timeout"}})
	until_state(client, {"retrying": true})
	var left = client.leave_queue()
	peer.say({"type": "error", "code": "not-found", "message": "no ticket", "id": take(peer.frames)["id"]})
	expect([outcome(left), client.state["retrying"]], ["ok", false])


func test_what_cannot_be_sent_fails_and_blocks_nothing() -> void:
	var client = scripted_client({})
	var peer = welcome(client)
	var cycle: Array = []
	cycle.append(cycle)
	for data in [Vector2(), NAN, INF, cycle, "é".repeat(8200)]:
		var request = client.relay(null, data)
		expect([request.done, outcome(request)], [false, "bad-request"])
	cycle.clear()
	client.relay(null, 1)
	expect(take(peer.frames).keys(), ["data", "type", "id"])


func test_wrong_settings_are_named() -> void:
	for row in [["url", "http://lobby"], ["url", "ws://"], ["url", "ws://127.0.0.1:99999"], ["timeout_ms", 0], ["token", "t"]]:
		var client = new_client({"url": "ws://127.0.0.1", "ask_credential": true})
		client.set(row[0], row[1])
		var opened = client.open()
		expect([outcome(opened), client.state["status"]], ["bad-request", "closed"])
		expect(opened.error["message"].find(row[0]) >= 0, true)
