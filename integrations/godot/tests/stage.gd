extends "suite.gd"
## What the tests that draw have in common.


## A viewport with a camera at the origin.
func viewport(size: Vector2i, background: Color, world := World3D.new()) -> SubViewport:
	var view := SubViewport.new()
	view.size = size
	view.world_3d = world
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	var camera := Camera3D.new()
	camera.environment = Environment.new()
	camera.environment.background_mode = Environment.BG_COLOR
	camera.environment.background_color = background
	view.add_child(camera)
	scene.add_child(view)
	return view


func rectangle(parent: Node, size: Vector2, color: Color) -> MeshInstance3D:
	var material := StandardMaterial3D.new()
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.albedo_color = color
	var node := MeshInstance3D.new()
	node.mesh = QuadMesh.new()
	node.mesh.size = size
	node.material_override = material
	parent.add_child(node)
	return node


func picture(view: SubViewport) -> Image:
	await frames(2)
	await RenderingServer.frame_post_draw
	return view.get_texture().get_image()
