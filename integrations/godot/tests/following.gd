extends "suite.gd"
## A node that has stood still is not looked at, so each kind of change must reach it at once.

## One particle that stays with its node for half a second.
const MARK := {
	"emission": {"rate": 0, "bursts": [{"time": 0, "count": 1}]},
	"shape": {"type": "point"},
	"space": "local",
	"speed": 0,
	"lifetime": 0.505
}


class Mover:
	extends Node3D
	var goal := Vector3.ZERO

	func _process(_delta: float) -> void:
		if position != goal:
			position = goal


## Plays a mark, and returns it one frame before its particle dies.
func _about_to_die(parent: Node) -> MoteFX3D:
	var earlier := play(effect(MARK, {"looping": false}))
	await frames(1)
	var node := play(earlier.effect, parent)
	await earlier.particle_died
	return node


func test_a_parents_move_is_followed_in_the_same_frame() -> void:
	var parent := Mover.new()
	scene.add_child(parent)
	await frames(2)
	var node := await _about_to_die(parent)
	parent.goal.x = 5
	var death: Array = await node.particle_died
	check(death[1].x > 0.1, "it died at %s, before it had moved" % death[1])


func test_a_flat_node_follows_its_parent_again_and_again() -> void:
	var parent := Node2D.new()
	var node := MoteFX2D.new()
	node.effect = effect(MARK, {"duration": 1})
	parent.add_child(node)
	scene.add_child(parent)
	for x: float in [100.0, 300.0]:
		await frames(10)
		parent.position.x = x
		var death: Array = await node.particle_died
		check_near(death[1].x, x, 0.01, "where it died")


func test_a_late_listener_misses_nothing() -> void:
	var node := await _about_to_die(scene)
	var deaths := []
	node.connect("particle_died", func(..._all: Array) -> void: deaths.append(node.time))
	await frames(2)
	check_equal(deaths.size(), 1, "the number of deaths")


func test_a_still_node_obeys_each_change() -> void:
	scene.add_child(Camera3D.new())
	var parent := Node3D.new()
	parent.position.z = -10
	scene.add_child(parent)
	var node := play(effect({"emission": {"rate": 100}, "lifetime": 1}), parent)
	var holds := [
		[parent, "process_mode", Node.PROCESS_MODE_DISABLED],
		[self, "paused", true],
		[node, "paused", true],
		[node, "speed", 0],
		[Engine, "time_scale", 0]
	]
	for change: Array in holds:
		check_equal(
			await _after(change, node), [false, true], "running and shown with %s" % [change]
		)
	for change: Array in [
		[parent, "visible", false], [node, "layers", 0], [node, "max_distance", 1]
	]:
		check_equal(
			await _after(change, node), [true, false], "running and shown with %s" % [change]
		)


## It is the last, since Godot's frames are uneven for a while after it.
func test_it_comes_to_rest_where_physics_leaves_it() -> void:
	physics_interpolation = true
	Engine.physics_ticks_per_second = 10
	var node := play(effect(MARK))
	await frames(8)
	await physics_frame
	node.position.x = 5
	var death: Array = await node.particle_died
	check_near(death[1].x, 5, 1e-4, "where it died")
	physics_interpolation = false
	Engine.physics_ticks_per_second = 60


## Sets a property for a while. Returns whether the node's time ran, and whether it showed.
func _after(change: Array, node: MoteFX3D) -> Array:
	await frames(5)
	check(node.get_particle_count() > 0, "it shows before %s" % [change])
	var before: Variant = change[0].get(change[1])
	change[0].set(change[1], change[2])
	await frames(1)
	var time := node.time
	await frames(1)
	var found := [node.time > time, node.get_particle_count() > 0]
	change[0].set(change[1], before)
	return found
