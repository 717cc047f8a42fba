## Tells an address that will never work from an outage. Godot's WebSockets hide the HTTP status of a failed
## handshake, so this asks the same URL with a plain GET.

## During an outage, only the first and every eighth failure is probed.
const EVERY = 8
const MEDIA_TYPE = "application/vnd.foyer.probe"
const URL_PATTERN = "^ws(?<secure>s?)://(?<host>[^/?#@:\\s\\[]+|\\[[0-9A-Fa-f:.]+\\])(:(?<port>\\d{1,5}))?(?<target>[/?]\\S*)?$"

## Why no socket will ever open at the address, or "" if one may. It is set once `poll` has returned true.
var cause: String = ""

var _http: HTTPClient = HTTPClient.new()
var _codec
var _target: String
var _asked: bool = false
var _status: int = 0
var _is_problem: bool = false
var _body: String = ""


## Returns a socket's URL as the `host`, `port` and `target` of an HTTP request, or nothing if it is malformed.
static func split(url: String) -> Dictionary:
	var pattern: RegEx = RegEx.new()
	var _compiled = pattern.compile(URL_PATTERN)
	var found: RegExMatch = pattern.search(url)
	if found == null or int(found.get_string("port")) > 65535:
		return {}
	var host: String = found.get_string("host").trim_prefix("[").trim_suffix("]")
	var port: String = found.get_string("port")
	return {
		"host": "http%s://%s" % [found.get_string("secure"), host],
		"port": -1 if port == "" else int(port),
		"target": "/" + found.get_string("target").trim_prefix("/"),
	}


func _init(parts: Dictionary, codec) -> void:
	_codec = codec
	_target = parts["target"]
	var _started = _http.connect_to_host(parts["host"], parts["port"]) # A failure shows in the status.


## Does some of the work, and returns whether the probe is over.
func poll() -> bool:
	var _polled = _http.poll()
	var step: int = _http.get_status()
	if step in [HTTPClient.STATUS_RESOLVING, HTTPClient.STATUS_CONNECTING, HTTPClient.STATUS_REQUESTING]:
		return false
	if step == HTTPClient.STATUS_CONNECTED and not _asked:
		_asked = true
		return _http.request(HTTPClient.METHOD_GET, _target, ["Accept: " + MEDIA_TYPE]) != OK
	if _status == 0 and not _read_refusal():
		return true
	if _is_problem and step == HTTPClient.STATUS_BODY:
		_body += _http.read_response_body_chunk().get_string_from_utf8()
		if _http.get_status() == HTTPClient.STATUS_BODY:
			return false
	var problem = _codec.decode(_body) if _is_problem else null
	var detail = problem.get("detail") if problem is Dictionary else null
	cause = "the server answered %d: %s" % [_status, detail if detail is String else "there is no lobby at this address"]
	return true


## Reads the answer's status and headers, and returns whether they refuse the address for good.
func _read_refusal() -> bool:
	if not _http.has_response():
		return false
	_status = _http.get_response_code()
	for header in _http.get_response_headers():
		var line: String = header.to_lower()
		if line.begins_with("sec-websocket-version:"):
			return false # A server that knows no probes, such as an older gateway, only asks for a handshake.
		_is_problem = _is_problem or line == "content-type: application/problem+json"
	return _status < 500 and not (_status in [204, 408, 426, 429])
