extends Check
## A crater on a seam changes the collider and, with a display, the mesh. Taking it back restores both.

const DEPTH := 4.0

var _shows := DisplayServer.get_name() != "headless"


func run() -> void:
	terrain.view_distance = 0.0
	terrain.chunk_distance = 64.0
	terrain.cover_distance = 0.0
	terrain.texture_size = 32
	open()
	var place := on_ground(384.0, 50.0)
	var areas: Array[Rect2] = []
	terrain.edited.connect(areas.append)
	_bury_marker(place + Vector3.DOWN * DEPTH / 2.0)
	var ball := add_ball(place + Vector3(0.0, 0.6, 0.0))
	terrain.finish_streaming()
	await _expect_ground(place, 0.0, ball)

	var id := terrain.add_edit({"kind": "lower", "at": place, "radius": 12, "depth": 0.0 if is_broken else DEPTH})
	expect(areas.size() == 1 and areas[0].has_point(Vector2(place.x, place.z)), "the edit's areas are %s" % [areas])
	await _expect_ground(place, DEPTH, ball)

	expect(terrain.remove_edit(id) and not terrain.remove_edit(id), "the edit was not removed just once")
	await _expect_ground(place, 0.0, ball)


func _expect_ground(place: Vector3, depth: float, ball: RigidBody3D) -> void:
	await ticks(1)
	var height := place.y - depth
	expect(absf(terrain.get_height(place) - height) < 0.001, "the query is not %.0f m down" % depth)
	expect(absf(solid_height(place) - height) < 0.001, "the collider is not %.0f m down" % depth)
	if _shows:
		var image := await picture()
		var middle := image.get_pixelv(image.get_size() / 2)
		var is_marker := middle.r > 0.9 and middle.g < 0.1 and middle.b > 0.9
		expect(is_marker == (depth > 0.0), "the mesh is not %.0f m down" % depth)
	else:
		await ticks(120)
		var over := ball.position.y - terrain.get_height(ball.position)
		expect(over > 0.4 and over < 0.7, "the ball's middle is %.2f m over the ground" % over)


func _bury_marker(place: Vector3) -> void:
	var material := StandardMaterial3D.new()
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.albedo_color = Color.MAGENTA
	var marker := MeshInstance3D.new()
	marker.mesh = SphereMesh.new()
	marker.material_override = material
	marker.position = place
	add_child(marker)
	add_camera().look_at_from_position(place + Vector3(0.0, 12.0, 1.0), place)
