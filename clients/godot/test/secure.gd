extends "harness.gd"
## Players on gateways that serve TLS. The project trusts the certificate of EAST and WEST, which is for localhost.

var ann
var bob


func run() -> void:
	ann = new_client({"url": address("EAST"), "token": OS.get_environment("ANN"), "min_backoff_ms": 20})
	bob = new_client({"url": address("WEST"), "token": OS.get_environment("BOB")})
	for part in ["refuse_an_unknown_certificate", "be_refused", "send_long_messages", "resume", "be_replaced"]:
		doing = part
		if not failed:
			call(part)


func address(gateway: String) -> String:
	return "wss://localhost:%s/v1/ws" % OS.get_environment(gateway)


func refuse_an_unknown_certificate() -> void:
	# The timeout is long, so that only the handshake can end the attempt.
	var client = new_client({"url": address("STRANGER"), "token": bob.token, "timeout_ms": 3600000})
	record(client)
	client.open()
	expect([take(events), client.state["status"]], ["error connection-lost", "connecting"])
	client.close()
	events.clear()


func be_refused() -> void:
	expect(outcome(new_client({"url": bob.url, "token": "not a token"}).open()), "unauthorized")
	expect(outcome(new_client({"url": bob.url + "?realm=mars"}).open()), "bad-address")


func send_long_messages() -> void:
	succeed(ann.open())
	succeed(bob.open())
	var friends: Array = []
	for i in 499: # Both the list and its statuses take more than one TLS record.
		friends.append(str(i).sha1_text())
	succeed(ann.watch_presence(friends + ["bob"]))
	expect([ann.state["presence"].size(), ann.state["presence"].get("bob")], [500, "online"])
	succeed(ann.create_room({"name": "Den"}))
	succeed(bob.join_room(ann.state["room"]["id"]))


func resume() -> void:
	ann.url = bob.url # This stands in for a load balancer.
	ann.token = "spent" # So she must resume.
	ann.timeout_ms = 3600000 # So she must see the connection end, and not just miss a pong.
	print("kill east")
	until_state(ann, {"status": "reconnecting"})
	succeed(ann.set_ready())
	until_state(bob, {"room": {"members": [{"id": "ann", "ready": true}, {"id": "bob"}]}})


func be_replaced() -> void:
	record(bob)
	var bob_again = new_client({"url": bob.url, "token": bob.token})
	succeed(bob_again.open())
	until_state(bob, {"status": "closed"})
	expect(events.has("error closed"), true)
	succeed(bob_again.bye())
	succeed(ann.bye())
