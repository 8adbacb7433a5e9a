extends Node3D
## Checks that an exported game holds an export, and a pack with its images.


func _ready() -> void:
	var failures := 0
	for node: MoteFX3D in get_children():
		node.seek(1)
		failures += int(node.get_particle_count() == 0)
	print("%d failed" % failures)
	get_tree().quit(failures)
