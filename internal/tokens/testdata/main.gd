# Writes the manual's verdict on each line of tokens.txt to verdicts.txt, and the methods of Crypto to crypto.txt.
extends SceneTree


func _init():
	quit() # takes effect once this function has ended, even by an error
	var joins = load("res://join_tokens.gd").new(_read("res://jwks.json"))
	var verdicts: File = File.new()
	verdicts.open("res://verdicts.txt", File.WRITE)
	for token in _read("res://tokens.txt").split("\n"):
		var claims = joins.verify(token, "m1", OS.get_unix_time())
		verdicts.store_line("refused" if claims == null else "%s %d" % [claims["sub"], claims["team"]])
	verdicts.close()
	var methods: File = File.new()
	methods.open("res://crypto.txt", File.WRITE)
	for method in Crypto.new().get_method_list():
		methods.store_line(method["name"])
	methods.close()


func _read(path: String) -> String:
	var file: File = File.new()
	file.open(path, File.READ)
	return file.get_as_text()
