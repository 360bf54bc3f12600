@tool
extends DirectionalLight3D
## A sun that is about as bright in every renderer.
##
## The Compatibility renderer adds a light that casts shadows to the picture after sRGB encoding, which washes the
## picture out. This gives the renderer less energy there, and leaves the property as it is.

const COMPATIBILITY_SHARE := 0.24


func _ready() -> void:
	set_process(RenderingServer.get_current_rendering_method() == "gl_compatibility")


func _process(_delta: float) -> void:
	var share := COMPATIBILITY_SHARE if shadow_enabled else 1.0
	RenderingServer.light_set_param(get_base(), RenderingServer.LIGHT_PARAM_ENERGY, light_energy * share)
