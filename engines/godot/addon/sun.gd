@tool
extends DirectionalLight3D
## A sun that is about as bright in every renderer.
##
## The Compatibility renderer adds a light that casts shadows to the picture after sRGB encoding, which washes the
## picture out. So this sets [member Light3D.light_energy] lower there.

const COMPATIBILITY_SHARE := 0.27

## The light's energy, as Forward+ shows it.
@export_range(0.0, 16.0, 0.01) var brightness := 2.8:
	set(value):
		brightness = value
		_apply()


func _ready() -> void:
	_apply()


func _validate_property(property: Dictionary) -> void:
	if property.name == "light_energy":
		property.usage = PROPERTY_USAGE_NONE


func _apply() -> void:
	var is_added_late := shadow_enabled and RenderingServer.get_current_rendering_method() == "gl_compatibility"
	light_energy = brightness * (COMPATIBILITY_SHARE if is_added_late else 1.0)
