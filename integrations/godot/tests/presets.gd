extends "suite.gd"
## Compares each effect in presets/ with the picture of it that `motefx render` left there.


func test_each_preset_is_drawn_as_the_editor_draws_it() -> void:
	var camera := Camera3D.new()
	camera.environment = Environment.new()
	camera.environment.background_mode = Environment.BG_COLOR
	camera.environment.background_color = Color("#101115")
	scene.add_child(camera)
	for file in DirAccess.get_files_at("res://presets"):
		if file.get_extension() != "motefx":
			continue
		var path := "res://presets/" + file
		var saved: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(path))
		_aim(camera, saved.camera)
		var node := play(load(path))
		node.seed = saved.get("seed", 1)
		node.paused = true
		node.seek(0.2)
		await frames(2)
		await RenderingServer.frame_post_draw
		var found := root.get_texture().get_image()
		var wanted := Image.new()
		wanted.load_png_from_buffer(FileAccess.get_file_as_bytes(path.get_basename() + ".png"))
		var error := _mean_error(found, wanted)
		print("%s: %.2f/255" % [file.get_basename(), error])
		check(error <= 2, file + " is too different")
		node.free()


func _aim(camera: Camera3D, saved: Dictionary) -> void:
	var target: Array = saved.target
	camera.fov = saved.get("field_of_view", 40)
	camera.rotation_degrees = Vector3(-saved.get("pitch", 0), saved.get("yaw", 0), 0)
	camera.position = Vector3(target[0], target[1], target[2]) + camera.basis.z * saved.distance
	camera.size = 2 * saved.distance * tan(deg_to_rad(camera.fov / 2))
	var has_perspective: bool = saved.get("projection", "perspective") == "perspective"
	camera.projection = (
		Camera3D.PROJECTION_PERSPECTIVE if has_perspective else Camera3D.PROJECTION_ORTHOGONAL
	)


func _mean_error(found: Image, wanted: Image) -> float:
	found.convert(Image.FORMAT_RGB8)
	wanted.convert(Image.FORMAT_RGB8)
	var ours := found.get_data()
	var theirs := wanted.get_data()
	var sum := 0.0
	for index in ours.size():
		sum += absi(ours[index] - theirs[index])
	return sum / ours.size()
