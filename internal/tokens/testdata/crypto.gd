# Stands in for the Crypto of later versions of Godot, and has the Go test check each signature.

var _port: int


class Key:
	var pem: String

	func load_from_string(text: String, public_only: bool = false) -> int:
		assert(public_only)
		pem = text
		return OK


func _init(port: int):
	_port = port


func verify(hash_type: int, digest: PoolByteArray, signature: PoolByteArray, key: Key) -> bool:
	assert(hash_type == HashingContext.HASH_SHA256)
	var http: HTTPClient = HTTPClient.new()
	http.connect_to_host("127.0.0.1", _port)
	_poll_while(http, HTTPClient.STATUS_CONNECTING)
	var call: Dictionary = {"key": key.pem, "digest": Marshalls.raw_to_base64(digest), "signature": Marshalls.raw_to_base64(signature)}
	http.request(HTTPClient.METHOD_POST, "/", [], to_json(call))
	_poll_while(http, HTTPClient.STATUS_REQUESTING)
	assert(http.has_response())
	return http.get_response_code() == 200


func _poll_while(http: HTTPClient, status: int) -> void:
	while http.get_status() == status:
		http.poll()
		OS.delay_usec(200)
