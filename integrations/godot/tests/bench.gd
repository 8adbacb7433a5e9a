extends SceneTree
## Prints what a frame costs the processor, with no display:
##   godot --headless --fixed-fps 60 --script bench.gd -- CAMPFIRE FOUNTAIN
## The fountain is compared with a CPUParticles3D of as many particles.

const FRAMES := 180


func _initialize() -> void:
	await process_frame
	var files := OS.get_cmdline_user_args()
	var camera := Camera3D.new()
	camera.look_at_from_position(Vector3(48, 80, 130), Vector3(48, 0, 48))
	root.add_child(camera)
	await _measure("1,000 campfires on a grid", _fires(files[0], 3, 0.01))
	# This is the work that `motefx bench --instances 1000` does.
	await _measure("1,000 campfires at one place and in step", _fires(files[0], 0, 0))

	var fountain := _effect(files[1])
	fountain.position = Vector3(48, 0, 48)
	fountain.seek(3)
	var theirs := CPUParticles3D.new()
	theirs.amount = await _measure("The fountain", fountain)
	theirs.mesh = QuadMesh.new()
	theirs.lifetime = 2
	theirs.direction = Vector3.UP
	theirs.spread = 25
	theirs.initial_velocity_min = 4
	theirs.initial_velocity_max = 8
	theirs.angle_max = 360
	theirs.angular_velocity_max = 172
	theirs.damping_max = 0.5
	theirs.color_ramp = Gradient.new()
	theirs.scale_amount_curve = Curve.new()
	theirs.scale_amount_curve.add_point(Vector2(0, 1))
	theirs.scale_amount_curve.add_point(Vector2(1, 0))
	await _measure("CPUParticles3D", theirs)
	quit()


func _fires(path: String, metres_apart: float, seconds_apart: float) -> Node3D:
	var fires := Node3D.new()
	for index in 1000:
		var fire := _effect(path)
		fire.position = Vector3(index % 32, 0, index >> 5) * metres_apart
		fire.seek(3 + index * seconds_apart)
		fires.add_child(fire)
	return fires


func _effect(path: String) -> MoteFX3D:
	var node := MoteFX3D.new()
	node.effect = load(path)
	return node


## Prints the median frame, and returns the number of MoteFX's particles.
func _measure(title: String, scene: Node) -> int:
	root.add_child(scene)
	var times: Array[int] = []
	for frame in 2 * FRAMES:
		var start := Time.get_ticks_usec()
		await process_frame
		times.append(Time.get_ticks_usec() - start)
	times = times.slice(FRAMES)
	times.sort()
	var live := 0
	for node: MoteFX3D in root.find_children("*", "MoteFX3D", true, false):
		live += node.get_particle_count()
	print("%s: %.2f ms a frame, %d of our particles" % [title, times[FRAMES >> 1] / 1000.0, live])
	scene.free()
	return live
