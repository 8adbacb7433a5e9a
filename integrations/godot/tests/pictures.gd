extends "stage.gd"
## Draws the conformance set into results/RENDERER, and checks how effects fit into a scene.

## One still, square particle, 2 m wide.
const SQUARE := {
	"emission": {"rate": 0, "bursts": [{"time": 0, "count": 1}]},
	"speed": 0,
	"lifetime": 9,
	"size": 2
}

var _set: Dictionary = load("res://conformance/cases.json").data
var _renderer := RenderingServer.get_current_rendering_method()


func test_the_conformance_set() -> void:
	var folder := "res://results/" + _renderer
	DirAccess.make_dir_recursive_absolute(folder)
	var view := _viewport(Color(_set.background))
	var size := Vector2(_set.wall.max[0] - _set.wall.min[0], _set.wall.max[1] - _set.wall.min[1])
	var wall := rectangle(view, size, Color(_set.wall.color))
	wall.position = Vector3(_set.wall.min[0] + size.x / 2, _set.wall.min[1] + size.y / 2, 0)
	for case: Dictionary in _set.cases:
		wall.visible = case.wall
		var node := _still(load("res://conformance/effects/%s.motefx" % case.name), view, case.time)
		(await picture(view)).save_png("%s/%s.png" % [folder, case.name])
		write("%s/%s.hash" % [folder, case.name], node.get_hash())
		node.free()


## The conformance set vouches for the 3D picture. A canvas has no depth, and so is not soft.
func test_a_canvas_draws_as_a_parallel_camera_does() -> void:
	var deep := _viewport(Color.BLACK)
	deep.get_camera_3d().set_orthogonal(128 / 50.0, 0.1, 100)
	var flat := _viewport(Color.BLACK)
	flat.use_hdr_2d = _renderer != "gl_compatibility"
	flat.canvas_transform = Transform2D(0, Vector2(0.5, 0.5), 0, Vector2(64, 64))
	var names := "lines sprites_in_pixels trails two_sided_meshes blend_additive flipbook lighting"
	names += " trimming"
	for name in names.split(" "):
		var resource := load("res://conformance/effects/%s.motefx" % name)
		var solid := _still(resource, deep)
		var node := MoteFX2D.new()
		node.effect = resource
		node.seed = 1
		node.paused = true
		node.seek(1)
		flat.add_child(node)
		var wanted := await picture(deep)
		var found := flat.get_texture().get_image()
		var error := 0.0
		var light := 0.0
		for index in 128 * 128:
			var place := Vector2i(index % 128, index >> 7)
			var pixel := found.get_pixelv(place).clamp()
			pixel = pixel.linear_to_srgb() if flat.use_hdr_2d else pixel
			error += _difference(pixel, wanted.get_pixelv(place))
			light += _difference(Color.BLACK, wanted.get_pixelv(place))
		check(error < 0.06 * light, "%s differs by %f of %f" % [name, error, light])
		node.free()
		solid.free()


func test_fog_hides_light_and_tints_what_covers() -> void:
	var view := _viewport(Color.BLACK)
	var environment := view.get_camera_3d().environment
	environment.fog_enabled = true
	environment.fog_light_color = Color.BLUE
	environment.fog_sky_affect = 0
	# Half of the light gets through 4 m of it.
	environment.fog_density = log(2) / 4
	var half := Color(0.5, 0.5, 0.5).linear_to_srgb().r
	var smoke := _still(_square("#ff0000", {"blend": "alpha"}), view)
	await _check_middle(view, Color(half, 0, half), "smoke in fog")
	smoke.free()
	var behind := (await picture(view)).get_pixel(64, 64).b
	_still(_square("#ff0000", {"blend": "additive"}), view)
	var red := 0.5 if _renderer == "gl_compatibility" else half
	await _check_middle(view, Color(red, 0, behind), "a glow in fog")


func test_the_sun_lights_it() -> void:
	var view := _viewport(Color.BLACK)
	view.get_camera_3d().environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	view.get_camera_3d().environment.ambient_light_color = Color.BLUE
	_still(_square("#ffffff", {"blend": "alpha", "lighting": 1}), view)
	var sun := DirectionalLight3D.new()
	sun.light_color = Color.RED
	view.add_child(sun)
	await _check_middle(view, Color.MAGENTA, "a particle lit from the front")
	sun.rotation.y = PI
	await _check_middle(view, Color.BLUE, "a particle lit from behind")


func test_its_lights_light_the_scene() -> void:
	var light := {
		"type": "light", "follow": "emitter", "color": "#ff0000", "intensity": 2, "range": 40
	}
	var lamp := {"emission": {"rate": 0}, "modules": [light]}
	var view := _viewport(Color.BLACK)
	var matt: StandardMaterial3D = rectangle(view, Vector2(9, 9), Color.WHITE).material_override
	matt.shading_mode = BaseMaterial3D.SHADING_MODE_PER_PIXEL
	matt.diffuse_mode = BaseMaterial3D.DIFFUSE_LAMBERT
	matt.specular_mode = BaseMaterial3D.SPECULAR_DISABLED
	var node := play(effect(lamp), view)
	node.position.z = 2
	# Light falls with the square of the distance.
	await _check_middle(view, Color(0.5, 0, 0).linear_to_srgb(), "a wall 2 m from a lamp")
	node.free()
	await _check_middle(view, Color.BLACK, "the wall once the lamp has gone")

	var flat := _viewport(Color.BLACK)
	var ground := ColorRect.new()
	ground.color = Color(0.25, 0.25, 0.25)
	ground.size = flat.size
	flat.add_child(ground)
	light.merge({"intensity": 1, "range": 2}, true)
	var torch := MoteFX2D.new()
	torch.effect = effect(lamp)
	torch.position = Vector2(64, 64)
	flat.add_child(torch)
	await _check_middle(flat, Color(0.5, 0.25, 0.25), "a canvas under a lamp")


func test_it_is_sorted_with_glass_and_obeys_each_cameras_layers() -> void:
	var view := _viewport(Color.BLACK)
	var red := _still(_square("#ff0000", {"blend": "alpha"}), view)
	var glass := rectangle(view, Vector2.ONE, Color.GREEN)
	glass.material_override.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	glass.position.z = 1
	await _check_middle(view, Color.GREEN, "glass in front")
	glass.position.z = -1
	await _check_middle(view, Color.RED, "glass behind")

	var second := _viewport(Color.BLACK, view.world_3d)
	second.get_camera_3d().look_at_from_position(Vector3(5, 0, 0), Vector3.ZERO)
	second.get_camera_3d().cull_mask = 2
	await _check_middle(second, Color.BLACK, "a camera on another layer")
	red.layers = 2
	await _check_middle(second, Color.RED, "a camera at the side")
	red.hide()
	await _check_middle(view, Color.GREEN, "a hidden effect")


func test_its_solid_particles_are_in_the_scenes_depth() -> void:
	var view := _viewport(Color.BLACK)
	var half := Color(0.5, 0.5, 0.5).linear_to_srgb().r
	# It is 1 m in front of what is solid, which is half of the distance that it fades over.
	var soft := _still(_square("#00ff00", {"blend": "alpha", "soft_distance": 2}), view)
	soft.position.z = 1
	soft.seek(1)
	var solids := [{"blend": "opaque"}, {"blend": "alpha", "write_depth": true}]
	# Mobile has no pass that draws only depth.
	for material: Dictionary in solids.slice(0, 1 if _renderer == "mobile" else 2):
		var solid := _still(_square("#000000", material), view)
		var green := 0.5 if _renderer == "gl_compatibility" else half
		await _check_middle(view, Color(0, green, 0), "a soft particle before %s" % material)
		solid.free()


func test_an_opaque_emitter_keeps_its_place_in_the_order() -> void:
	var view := _viewport(Color.BLACK)
	var plain := {"type": "billboard", "texture": null}
	var veil := {"color": "#ff0000", "transform": {"position": [0, 0, 1]}}
	veil.renderer = plain.merged({"blend": "alpha"})
	for order: int in [-1, 1]:
		var block := {
			"color": "#00ff00", "renderer": plain.merged({"blend": "opaque", "order": order})
		}
		var path := "res://scratch/order%d.motefx" % order
		var emitters := [SQUARE.merged(veil), SQUARE.merged(block)]
		write(path, JSON.stringify({"version": 1, "emitters": emitters}))
		var node := _still(load(path), view)
		await _check_middle(view, Color.RED if order < 0 else Color.GREEN, "order %d" % order)
		node.free()


## A view with the conformance set's size and camera.
func _viewport(background: Color, world := World3D.new()) -> SubViewport:
	var view := viewport(Vector2i(_set.size[0], _set.size[1]), background, world)
	var place: Array = _set.camera.position
	view.get_camera_3d().fov = _set.camera.field_of_view
	view.get_camera_3d().position = Vector3(place[0], place[1], place[2])
	return view


func _square(color: String, material: Dictionary) -> Resource:
	var renderer := material.merged({"type": "billboard", "texture": null})
	return effect(SQUARE.merged({"color": color, "renderer": renderer}))


func _still(resource: Resource, parent: Node, time := 1.0) -> MoteFX3D:
	var node := play(resource, parent)
	node.paused = true
	node.seek(time)
	return node


func _check_middle(view: SubViewport, wanted: Color, what: String) -> void:
	var found := (await picture(view)).get_pixel(64, 64)
	check(_difference(found, wanted) < 0.03, "%s is %s, not %s" % [what, found, wanted])


func _difference(one: Color, other: Color) -> float:
	return maxf(absf(one.r - other.r), maxf(absf(one.g - other.g), absf(one.b - other.b)))
