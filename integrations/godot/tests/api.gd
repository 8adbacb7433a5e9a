extends "suite.gd"
## The nodes' behaviour, with no display and at a fixed 60 frames a second.

const STEADY := {"name": "Dots", "emission": {"rate": 100}, "lifetime": 1}
const ONCE := {"looping": false, "duration": 0.1}
const AMOUNT := {"name": "amount", "type": "number", "default": 1, "min": 0, "max": 4}
const BOUND := {"emission": {"rate": {"value": 100, "parameter": "amount"}}, "lifetime": 1}


func test_playing_equals_seeking_in_both_nodes() -> void:
	var node := play(load("res://conformance/effects/trails.motefx"))
	await frames(30)
	check_near(node.time, 0.5, 1e-4, "the time after 30 frames")
	var flat := MoteFX2D.new()
	flat.effect = node.effect
	flat.seed = 1
	scene.add_child(flat)
	flat.seek(node.time)
	check(node.get_particle_count() > 0, "it has particles")
	check_equal(flat.get_hash(), node.get_hash(), "the hash of a seek")


func test_cues_are_signals() -> void:
	var node := play(effect(STEADY, {"duration": 0.5, "cues": [{"time": 0.24, "name": "beat"}]}))
	var heard := []
	node.cue.connect(func(name: String) -> void: heard.append([name, roundi(node.time * 60)]))
	await frames(60)
	check_equal(heard, [["beat", 15], ["beat", 45]], "what was heard, and in which frames")


func test_quality_switches_emitters_off() -> void:
	var node := play(effect(STEADY.merged({"lod": {"min_quality": 0.5}})))
	MoteFX.set_quality(0.25)
	await frames(30)
	check_equal(node.get_particle_count(), 0, "the count on a slow device")
	MoteFX.set_quality(1)
	await frames(30)
	check_near(node.get_particle_count(), 50, 2, "the count half a second later")


func test_it_emits_from_the_games_points() -> void:
	var node := play(effect({"launch": {"points": {}}, "speed": 0, "lifetime": 0.1}))
	var places := {}
	var note := func(_name: String, place: Vector3, _velocity: Vector3) -> void:
		places[place] = true
	node.particle_died.connect(note)
	node.position.x = 10
	node.set_points([Vector3(1, 2, 3), Vector3(-4, 0, 0)])
	await frames(60)
	check_equal(places, {Vector3(11, 2, 3): true, Vector3(6, 0, 0): true}, "where they died")
	node.set_points([Vector3(NAN, 0, 0)])
	expect_error("point")


func test_seeds_vary_unless_given() -> void:
	var resource := load("res://conformance/effects/billboards.motefx")
	var hashes := {}
	for index in 3:
		var node := MoteFX3D.new()
		node.effect = resource
		scene.add_child(node)
		node.seek(1)
		hashes[node.get_hash()] = true
	check_equal(hashes.size(), 3, "the number of different plays")


func test_pause_and_speed() -> void:
	var resource := effect(STEADY)
	var held := play(resource)
	var fast := play(resource)
	held.paused = true
	held.seek(0.25)
	fast.speed = 2
	await frames(15)
	check_equal(held.get_particle_count(), 25, "the count while paused")
	check_near(fast.time, 0.5, 1e-4, "the time at double speed")
	paused = true
	await frames(5)
	paused = false
	check_near(fast.time, 0.5, 1e-4, "the time after the tree's pause")


func test_settings_before_entering_the_tree_hold() -> void:
	var node := MoteFX3D.new()
	node.set_parameter("amount", 2)
	node.seek(0.5)
	node.effect = effect(BOUND, {"parameters": [AMOUNT]})
	scene.add_child(node)
	check_equal(node.get_particle_count(), 100, "the count")
	scene.remove_child(node)
	scene.add_child(node)
	check_equal(node.get_particle_count(), 100, "the count after entering again")


func test_parameters_are_properties_that_a_scene_saves() -> void:
	var tint := {"name": "tint", "type": "color", "default": "#ff0000"}
	var node := play(effect(BOUND, {"parameters": [AMOUNT, tint]}))
	var names: Array = node.get_property_list().map(func(it: Dictionary) -> String: return it.name)
	check("parameters/amount" in names and "parameters/tint" in names, "both are listed")
	check_equal(node.get("parameters/tint"), Color.RED, "the default")
	node.set("parameters/amount", 3.0)
	var packed := PackedScene.new()
	packed.pack(node)
	ResourceSaver.save(packed, "res://scratch/saved.tscn")
	var text := FileAccess.get_file_as_string("res://scratch/saved.tscn")
	check("parameters/amount" in text and "tint" not in text, "only the change is saved")
	var copy: MoteFX3D = load("res://scratch/saved.tscn").instantiate()
	scene.add_child(copy)
	copy.seek(0.5)
	check_equal(copy.get_particle_count(), 150, "the copy's count")


func test_an_animation_scrubs_it() -> void:
	var node := play(effect(STEADY))
	node.name = "Effect"
	var animation := Animation.new()
	var track := animation.add_track(Animation.TYPE_VALUE)
	animation.track_set_path(track, "Effect:time")
	animation.track_insert_key(track, 0, 1.0)
	animation.track_insert_key(track, 1, 0.0)
	var library := AnimationLibrary.new()
	library.add_animation("rewind", animation)
	var player := AnimationPlayer.new()
	scene.add_child(player)
	player.add_animation_library("", library)
	player.play("rewind")
	player.seek(0.25, true)
	check_equal(node.get_particle_count(), 75, "the count at a scrubbed time")
	await frames(10)
	check_near(node.time, 1 - player.current_animation_position, 1e-4, "the keyed time")


func test_signals() -> void:
	var floor_plane := {"type": "collider", "response": "die"}
	var falling := {
		"name": "Drops",
		"emission": {"rate": 0, "bursts": [{"time": 0, "count": 5}]},
		"speed": 0,
		"lifetime": 3,
		"transform": {"position": [0, 1, 0]},
		"modules": [{"type": "gravity"}, floor_plane]
	}
	var node := play(effect(falling, ONCE))
	node.position.x = 7
	var seen: Array[String] = []
	node.particle_collided.connect(
		func(emitter: String, position: Vector3, _velocity: Vector3, normal: Vector3) -> void:
			check(position.distance_to(Vector3(7, 0, 0)) < 0.01, "it hit at %s" % position)
			check_equal(normal, Vector3.UP, "the normal")
			seen.append("hit " + emitter)
	)
	node.particle_died.connect(func(..._all: Array) -> void: seen.append("died"))
	node.finished.connect(func() -> void: seen.append("finished"))
	await frames(200)
	var counts := [seen.count("hit Drops"), seen.count("died"), seen.count("finished")]
	check_equal(counts, [5, 5, 1], "the number of each signal")


func test_emitted_particles_hit_the_games_shapes() -> void:
	var module := {"type": "game_colliders", "response": "die"}
	var quiet := {"name": "Shots", "speed": 0, "lifetime": 2, "modules": [module]}
	var resource := effect(quiet.merged({"emission": {"rate": 0, "budget": 8}}))
	var node := play(resource)
	var flat := MoteFX2D.new()
	flat.effect = resource
	scene.add_child(flat)
	var ball := CollisionShape3D.new()
	ball.shape = SphereShape3D.new()
	ball.position.x = 5
	var ground := CollisionShape2D.new()
	ground.shape = WorldBoundaryShape2D.new()
	ground.position.y = 300
	for shape: Node in [ball, ground]:
		scene.add_child(shape)
		shape.add_to_group("motefx_colliders")
	var hits := []
	var note := func(_emitter: String, position: Variant, ..._rest: Array) -> void:
		hits.append(position.snappedf(0.25))
	node.particle_collided.connect(note)
	flat.particle_collided.connect(note)
	node.emit_from("Shots", 1, Vector3(3, 0, 0), Vector3(10, 0, 0))
	flat.emit_from("Shots", 1, Vector2(40, 0), Vector2(0, 600))
	await frames(60)
	check_equal(hits, [Vector3(4.5, 0, 0), Vector2(40, 300)], "where they hit")


func test_mirrored_parents_and_a_shifted_origin() -> void:
	var burst := {"rate": 0, "bursts": [{"time": 0, "count": 1}]}
	var still := {"emission": burst, "speed": 0, "lifetime": 0.5, "shape": {"type": "point"}}
	scene.scale = Vector3(-3, 1, 1)
	var node := play(effect(still.merged({"transform": {"position": [2, 1, 0]}}), ONCE))
	var places := []
	node.particle_died.connect(
		func(_emitter: String, position: Vector3, _velocity: Vector3) -> void:
			places.append(position.snappedf(0.25))
	)
	await frames(10)
	scene.position.z = 100
	MoteFX.shift_origin(scene.position)
	await frames(30)
	check_equal(places, [Vector3(-6, 1, 100)], "where it died")


func test_stop_lets_particles_live_and_play_begins_again() -> void:
	var node := play(effect(STEADY))
	await frames(30)
	node.stop()
	await frames(15)
	check_near(node.get_particle_count(), 50, 2, "the count after stopping")
	node.finished.connect(node.play)
	await node.finished
	await frames(7)
	check_near(node.get_particle_count(), 10, 2, "the count after playing again")


func test_one_shots_free_themselves() -> void:
	var node := MoteFX3D.spawn(effect(STEADY, ONCE), scene, Vector3(1, 2, 3))
	MoteFX2D.spawn(effect(STEADY, {"duration": 0.1}), scene, Vector2(10, 20))
	check_equal(node.global_position, Vector3(1, 2, 3), "its place")
	await frames(30)
	check_equal(scene.get_child_count(), 2, "the number playing")
	await frames(50)
	check_equal(scene.get_child_count(), 0, "the number left")


func test_it_is_culled_unless_some_camera_sees_it() -> void:
	scene.add_child(Camera3D.new())
	var node := play(effect(STEADY))
	node.position.z = 500
	await frames(30)
	check_equal(node.get_particle_count(), 0, "the count behind the camera")
	var mirror := SubViewport.new()
	var camera := Camera3D.new()
	camera.position.z = 510
	mirror.add_child(camera)
	scene.add_child(mirror)
	await frames(15)
	check_near(node.get_particle_count(), 75, 1, "the count in a second viewport")


func test_the_budget_thins_the_lowest_priority() -> void:
	var resource := effect(STEADY)
	var minor := play(resource)
	var major := play(resource)
	major.priority = 1
	major.reserve(8)
	MoteFX.set_particle_budget(110)
	await frames(30)
	MoteFX.set_particle_budget(0)
	check_near(major.get_particle_count(), 50, 1, "the count at the higher priority")
	check(minor.get_particle_count() < 15, "the lower priority is thinned")


func test_a_changed_file_plays_on_and_a_broken_one_changes_nothing() -> void:
	var node := play(effect(STEADY))
	var path := node.effect.resource_path
	node.paused = true
	node.seek(0.5)
	var faster := effect_text(STEADY.merged({"emission": {"rate": 400}}, true))
	for text: String in [faster, faster.left(30)]:
		write(path, text)
		OS.delay_msec(300)
		await frames(1)
		check_equal(node.get_particle_count(), 200, "the count")
		check_equal(node.time, 0.5, "the time")
	expect_error(path)


func test_bad_files_are_errors_until_they_are_mended() -> void:
	var image := {
		"renderer": {"type": "billboard", "texture": "data:image/png;base64,iVBORw0KGgoAAAAA"}
	}
	var missing := {"renderer": {"type": "billboard", "texture": "assets/none.png"}}
	var texts := ["", "[", '{"version": 99}', effect_text(image), effect_text(missing)]
	var node: MoteFX3D
	for index in texts.size():
		var path := "res://scratch/bad%d.motefx" % index
		write(path, texts[index])
		node = play(load(path))
		node.seek(0.5)
		node.paused = true
		await frames(1)
		expect_error(path)
	write(node.effect.resource_path, effect_text(STEADY))
	OS.delay_msec(300)
	await frames(1)
	check_equal(node.get_particle_count(), 50, "the count once it is mended")


func test_bad_calls_are_harmless() -> void:
	var node := play(effect(BOUND, {"parameters": [AMOUNT]}))
	node.set_parameter("amont", 1)
	expect_error("amont")
	node.set_parameter("amount", "much")
	expect_error("amount")
	node.emit("Nobody", 1)
	expect_error("Nobody")
	check_equal(MoteFX3D.spawn(node.effect, null, Vector3.ZERO), null, "a spawn with no parent")
	expect_error("parent")
	for value: float in [NAN, INF, -1.0]:
		node.seek(value)
		node.speed = value
		await frames(1)
	node.scale = Vector3.ZERO
	await frames(1)
	node.effect = null
	node.play()
	node.seek(1)
	check(node.is_finished(), "it has nothing to play")


func test_it_loads_on_another_thread() -> void:
	write("res://scratch/threaded.motefx", effect_text(STEADY))
	ResourceLoader.load_threaded_request("res://scratch/threaded.motefx")
	var node := play(ResourceLoader.load_threaded_get("res://scratch/threaded.motefx"))
	node.seek(0.5)
	check_equal(node.get_particle_count(), 50, "the count")
