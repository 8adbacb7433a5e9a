extends Node3D
## Walk about with a torch, and click to set off effects.

const EXPLOSION := preload("res://effects/explosion.motefx")
const COIN := preload("res://effects/coin_pickup.motefx")
const METRES_PER_SECOND := 3.0

@onready var _camera: Camera3D = $Camera
@onready var _hero: Node3D = $Hero
@onready var _torch: MoteFX3D = $Hero/Torch


func _process(delta: float) -> void:
	var walk := Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down")
	_hero.position += Vector3(walk.x, 0, walk.y) * METRES_PER_SECOND * delta
	_torch.set_parameter("heat", 2.5 if Input.is_action_pressed("ui_accept") else 1.0)


func _unhandled_input(event: InputEvent) -> void:
	var click := event as InputEventMouseButton
	if not click or not click.pressed:
		return
	if click.button_index == MOUSE_BUTTON_RIGHT:
		MoteFX2D.spawn(COIN, self, click.position)
	elif click.button_index == MOUSE_BUTTON_LEFT:
		var ray := _camera.project_ray_normal(click.position)
		var ground: Variant = Plane.PLANE_XZ.intersects_ray(_camera.global_position, ray)
		if ground != null:
			MoteFX3D.spawn(EXPLOSION, self, ground + Vector3.UP)
