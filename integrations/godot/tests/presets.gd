extends "stage.gd"
## Draws into results/presets the cases that `compare-presets` has prepared in presets/.


func test_each_preset_is_drawn() -> void:
	var given: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("presets/cases.json"))
	DirAccess.make_dir_recursive_absolute("res://results/presets")
	var view := viewport(Vector2i(given.side, given.side), Color(given.background))
	var ground := rectangle(view, Vector2.ONE * given.ground.side, Color(given.background))
	ground.rotation.x = -PI / 2
	ground.position.y = given.ground.height
	for case: Dictionary in given.cases:
		ground.visible = case.ground
		_aim(view.get_camera_3d(), case.camera)
		var node := play(load("res://presets/effects/%s.motefx" % case.name), view)
		node.seed = case.seed
		node.paused = true
		# Levels of detail go by the camera's distance, which it learns in its first frame.
		await frames(1)
		node.seek(case.time)
		(await picture(view)).save_png("res://results/presets/%s.png" % case.name)
		node.free()


func _aim(camera: Camera3D, given: Dictionary) -> void:
	camera.position = Vector3(given.position[0], given.position[1], given.position[2])
	camera.rotation = Vector3(given.rotation[0], given.rotation[1], given.rotation[2])
	if given.parallel_height == null:
		camera.set_perspective(given.field_of_view, 0.01, 1000)
	else:
		camera.set_orthogonal(given.parallel_height, 0.01, 1000)
