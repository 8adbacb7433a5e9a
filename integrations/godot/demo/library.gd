extends MoteFX3D
## Plays each preset in turn. Run the demo with `-- tour` to go through them all and quit.

const FOLDER := "res://library"
## An effect is shown at the size that would fill a view from this many metres away.
const VIEW_DISTANCE := 5.0

@export var caption: Label

var _files: Array[String] = []
var _index := -1


func _ready() -> void:
	for file: String in DirAccess.get_files_at(FOLDER):
		if file.get_extension() == "json":
			_files.append(file)
	finished.connect(play)
	if "tour" in OS.get_cmdline_user_args():
		_tour()


func _unhandled_key_input(event: InputEvent) -> void:
	if event.is_action_pressed("ui_page_down"):
		_choose(_index + 1)
	elif event.is_action_pressed("ui_page_up"):
		_choose(maxi(_index, 0) - 1)


func _choose(index: int) -> void:
	_index = posmod(index, _files.size())
	var path := FOLDER.path_join(_files[_index])
	var written: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(path))
	var camera: Dictionary = written.get("camera", {})
	var target: Array = camera.get("target", [0, 1, 0])
	var size: float = VIEW_DISTANCE / camera.get("distance", VIEW_DISTANCE)
	scale = Vector3.ONE * size
	# What stands on the ground stays there, and the rest is lifted into view.
	var lift: float = 0.0 if target[1] * size > 0.3 else 1.2
	position = Vector3(-target[0] * size, lift, 2.0 - target[2] * size)
	effect = load(path)
	play()
	caption.text = "%s (%d of %d)" % [written.get("name", ""), _index + 1, _files.size()]
	get_tree().call_group("camp", "hide")


func _tour() -> void:
	var played := 0
	for index: int in _files.size():
		_choose(index)
		var most := 0
		for frame: int in 90:
			await get_tree().process_frame
			most = maxi(most, get_particle_count())
			if most > 0:
				break
		played += int(most > 0)
	print("%d failed" % (_files.size() - played if played > 0 else 1))
	get_tree().quit()
