extends SceneTree
## Runs each method whose name begins with "test_", in a scene of its own. An error in Godot's log
## fails the test unless it was expected.

var scene: Node3D
var _log := ErrorLog.new()
var _failures := 0
var _files := 0


class ErrorLog:
	extends Logger
	var errors: Array[String] = []

	func _log_error(
		_function: String,
		_file: String,
		_line: int,
		code: String,
		rationale: String,
		_editor_notify: bool,
		error_type: int,
		_backtraces: Array[ScriptBacktrace]
	) -> void:
		if error_type != ERROR_TYPE_WARNING:
			errors.append(code + rationale)


func _initialize() -> void:
	OS.add_logger(_log)
	await process_frame
	for method in get_method_list():
		var name: String = method.name
		if name.begins_with("test_"):
			print(name)
			scene = Node3D.new()
			root.add_child(scene)
			await call(name)
			# It may have ended within a node's signal.
			await process_frame
			scene.free()
			check(_log.errors.is_empty(), "unexpected errors: %s" % [_log.errors])
			_log.errors.clear()
	OS.remove_logger(_log)
	# Godot 4.6 can hang if it quits while pipelines wait to be compiled. This waits behind them.
	WorkerThreadPool.wait_for_task_completion(WorkerThreadPool.add_task(func() -> void: pass))
	print("%d failed" % _failures)
	quit(1 if _failures else 0)


func check(holds: bool, what: String) -> void:
	if not holds:
		_failures += 1
		print("FAILED: ", what)


func check_equal(found: Variant, wanted: Variant, what: String) -> void:
	check(found == wanted, "%s is %s, not %s" % [what, found, wanted])


func check_near(found: float, wanted: float, tolerance: float, what: String) -> void:
	check(absf(found - wanted) <= tolerance, "%s is %f, not %f" % [what, found, wanted])


func expect_error(part: String) -> void:
	var found := "\n".join(_log.errors)
	check(part in found and "panic" not in found, "no error has %s: %s" % [part, found])
	_log.errors.clear()


func frames(count: int) -> void:
	for frame in count:
		await process_frame


func write(path: String, text: String) -> void:
	FileAccess.open(path, FileAccess.WRITE).store_string(text)


## Saves an effect of one emitter in a new file, and loads it.
func effect(emitter: Dictionary, top := {}) -> Resource:
	_files += 1
	var path := "res://scratch/%d.motefx" % _files
	write(path, effect_text(emitter, top))
	return load(path)


func effect_text(emitter: Dictionary, top := {}) -> String:
	var plain := {"renderer": {"type": "billboard", "texture": null}}
	return JSON.stringify(top.merged({"version": 1, "emitters": [emitter.merged(plain)]}))


func play(resource: Resource, parent: Node = scene) -> MoteFX3D:
	var node := MoteFX3D.new()
	node.effect = resource
	node.seed = 1
	parent.add_child(node)
	return node
