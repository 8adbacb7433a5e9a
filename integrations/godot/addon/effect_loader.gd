@tool
class_name MoteFXEffectLoader
extends ResourceFormatLoader
## Loads [code].motefx[/code] files. Godot finds it by itself.


func _get_recognized_extensions() -> PackedStringArray:
	return ["motefx"]


func _handles_type(type: StringName) -> bool:
	return type == &"Resource"


func _get_resource_type(path: String) -> String:
	return "Resource" if path.get_extension() == "motefx" else ""


func _get_resource_script_class(path: String) -> String:
	return "MoteFXEffect" if path.get_extension() == "motefx" else ""


# A broken file still gives a resource, so that its scene opens and plays it once it is mended.
func _load(path: String, _original_path: String, _sub_threads: bool, _cache_mode: int) -> Variant:
	if not FileAccess.file_exists(path):
		return ERR_FILE_NOT_FOUND
	if Thread.is_main_thread():
		MoteFX.read_effect(path)
	return MoteFXEffect.new()
