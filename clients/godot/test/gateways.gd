extends "harness.gd"
## Two players on two real gateways. godot_test.go kills one, and reports the result, when this script says so.

var ann
var bob
var relayed: Array = []


func run() -> void:
	ann = new_client({"url": OS.get_environment("EAST"), "token": OS.get_environment("ANN"), "min_backoff_ms": 20})
	bob = new_client({"url": OS.get_environment("WEST"), "token": OS.get_environment("BOB")})
	for part in ["be_refused", "meet_in_a_room", "find_a_server", "play_through_a_killed_gateway", "wait_out_an_outage", "leave"]:
		doing = part
		if not failed:
			call(part)


func be_refused() -> void:
	expect(outcome(new_client({"url": bob.url, "token": "not a token"}).open()), "unauthorized")
	for row in [["s", "it is at /v1/ws"], ["?realm=mars", "no realm \"mars\""]]:
		var opening = new_client({"url": bob.url + row[0]}).open()
		expect(outcome(opening), "bad-address")
		expect(row[1] in opening.error["message"], true)


func meet_in_a_room() -> void:
	succeed(ann.open())
	succeed(bob.open())
	var friends: Array = []
	for i in 499: # This list takes two messages, and Bob is in the second.
		friends.append(str(i).sha1_text())
	succeed(ann.watch_presence(friends + ["bob"]))
	expect([ann.state["presence"].size(), ann.state["presence"].get("bob")], [500, "online"])

	succeed(bob.watch_rooms())
	succeed(ann.create_room({"name": "Den", "maxPlayers": 4.0, "app": "kart", "criteria": {"autoAssign": false}}))
	until_state(bob, {"rooms": [{"name": "Den"}]})
	succeed(bob.join_room(bob.state["rooms"][0]["id"]))
	succeed(bob.unwatch_rooms())
	succeed(bob.set_player_name("Röb 🎲"))
	until_state(ann, {"room": {"members": [{"id": "ann"}, {"data": {"name": "Röb 🎲"}}]}})
	expect(outcome(bob.start_room()), "not-host")

	bob.connect("relay_received", self, "_relayed")
	var data: Array = ["\"\\\n" + char(11) + char(1) + "é".repeat(300), 1767225600123, 0.123456789, -2.5, true, null, {}]
	succeed(ann.relay(null, data + [PoolIntArray([1, 2])]))
	var heard = take(relayed)
	expect(heard, {"from": "ann", "data": data + [[1, 2]]})
	expect(heard["data"][1] is int, true)


func _relayed(message: Dictionary) -> void:
	relayed.append(message)


func find_a_server() -> void:
	succeed(bob.set_ready())
	succeed(ann.set_ready())
	succeed(ann.start_search())
	until_state(ann, {"search": {"status": "choosing"}})
	succeed(ann.pick_server("s1"))
	until_state(bob, {"search": {"server": {"address": "192.0.2.2:7777"}}})
	succeed(ann.cancel_search())
	succeed(bob.leave_room())
	succeed(ann.leave_room())


func play_through_a_killed_gateway() -> void:
	record(ann)
	succeed(ann.join_queue("duel"))
	succeed(bob.join_queue("duel"))
	until_state(ann, {"phase": "readying"})
	until_state(bob, {"phase": "readying"})
	var id: String = ann.state["match"]["id"]
	succeed(bob.accept())

	ann.url = bob.url # This stands in for a load balancer.
	ann.token = "spent" # So she must resume.
	print("kill east")
	until_state(ann, {"status": "reconnecting"})
	succeed(ann.accept())
	for client in [ann, bob]:
		until_state(client, {"phase": "loading"})
		succeed(client.game_loaded())
	until_state(ann, {"phase": "in-game", "presence": {"bob": "in-game"}})

	print("finish ", id, " now")
	for client in [ann, bob]:
		until_state(client, {"phase": "in-lobby", "result": {"matchId": id}})
		var result: Dictionary = client.state["result"]
		expect(result["rating"]["after"] > result["rating"]["before"], result["team"] == 0)
	var story: Array = []
	for event in events:
		if not event.begins_with("presence"):
			story.append(event)
	expect(story, ["found " + id, "error connection-lost", "start " + id, "result " + id])


func wait_out_an_outage() -> void:
	events.clear()
	var patient = new_client({"url": OS.get_environment("EAST"), "min_backoff_ms": 1})
	record(patient)
	patient.open()
	expect([take(events), take(events)], ["error connection-lost", "error connection-lost"])
	patient.close()
	patient.poll()


func leave() -> void:
	events.clear()
	record(bob)
	var bob_again = new_client({"url": bob.url, "token": bob.token})
	succeed(bob_again.open())
	until_state(bob, {"status": "closed"})
	expect(events.has("error closed"), true)
	succeed(bob_again.bye())
	succeed(ann.bye())
	expect([ann.state["phase"], ann.state["presence"]], ["disconnected", {}])
