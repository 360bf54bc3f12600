extends Check
## A world's own model shows its image, in its true colour, with holes where that is clear.

const TEXT := """contract = 2
sea_level = 'none'
rivers = 0
block = [{ kit = 'grassland', at = [0, 0] }]
layer = [{ name = 'cards', file = 'card.glb', density = 100, spacing = 6 }]
"""
const COLOUR := Color(0.5, 0.1, 0.7)


func run() -> void:
	terrain.view_distance = 0.0
	terrain.cover_distance = 0.0
	terrain.texture_size = 32
	var camera := add_camera()
	camera.environment = Environment.new()
	camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	camera.environment.ambient_light_color = Color.WHITE
	FileAccess.open("user://cards.toml", FileAccess.WRITE).store_string(TEXT)
	_save_card(true)
	open("user://cards.toml")
	var place := Vector3(32.0, terrain.get_height(Vector3(32.0, 0.0, 32.0)), 32.0)
	camera.look_at_from_position(place + Vector3(0.0, 16.0, 1.0), place)
	var cut := await _coloured_share()
	_save_card(false)
	terrain.reload()
	var whole := await _coloured_share()
	note("the image fills %.1f%% of the picture with holes, and %.1f%% without" % [100.0 * cut, 100.0 * whole])
	expect(whole > 0.02 and cut > 0.3 * whole and cut < 0.7 * whole, "the image or its holes do not show")


## A level square, of which half is clear.
func _save_card(is_foliage: bool) -> void:
	var image := Image.create_empty(64, 64, false, Image.FORMAT_RGBA8)
	image.fill(COLOUR)
	var material := StandardMaterial3D.new()
	if is_foliage:
		image.fill_rect(Rect2i(0, 0, 32, 64), Color(COLOUR, 0.0))
		material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA_SCISSOR
		material.cull_mode = BaseMaterial3D.CULL_DISABLED
	material.albedo_texture = ImageTexture.create_from_image(image)
	var mesh := PlaneMesh.new()
	mesh.size = Vector2(4.0, 4.0)
	mesh.center_offset.y = 2.0
	mesh.material = material
	var card := MeshInstance3D.new()
	card.mesh = mesh
	var state := GLTFState.new()
	var document := GLTFDocument.new()
	document.append_from_scene(card, state)
	document.write_to_filesystem(state, "user://card.glb")
	card.free()


func _coloured_share() -> float:
	var image := await picture()
	var count := 0
	for y in image.get_height():
		for x in image.get_width():
			var gap := image.get_pixel(x, y) - COLOUR
			count += int(Vector3(gap.r, gap.g, gap.b).length() < 0.05)
	return float(count) / (image.get_width() * image.get_height())
