@tool
extends Node
## Checks that a scene's effects play in Godot's own editor, when that is given "-- play".


func _ready() -> void:
	if Engine.is_editor_hint() and "play" in OS.get_cmdline_user_args():
		var scene: Node = load("res://game.tscn").instantiate()
		add_child(scene)
		await get_tree().create_timer(1).timeout
		var node: MoteFX3D = scene.get_node("Packed")
		var plays: bool = node.get_particle_count() > 0 and node.get("parameters/heat") == 1.0
		print("%d failed" % int(not plays))
		get_tree().quit()
