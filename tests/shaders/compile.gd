# Compiles the shaders that are named after `--`, for scripts/test-shaders.
extends SceneTree


func _initialize() -> void:
	for path in OS.get_cmdline_user_args():
		var shader := Shader.new()
		shader.code = FileAccess.get_file_as_string(path)
		# A shader that Godot refuses has no uniforms.
		if not shader.get_shader_uniform_list().is_empty():
			print("compiled ", path)
	quit()
