extends Check
## A layer shows the game's own scene or mesh, where the layer's instances stand.


func run() -> void:
	terrain.view_distance = 0.0
	terrain.chunk_distance = 64.0
	terrain.cover_distance = 0.0
	terrain.texture_size = 32
	terrain.obstacle_layer = 2
	var root := Marker3D.new()
	root.set_script(load("res://layer_copy.gd"))
	var scene := PackedScene.new()
	scene.pack(root)
	root.free()
	terrain.layer_scenes["Menhirs"] = scene
	open()
	var camera := add_camera()
	camera.position = on_ground(64.0, -64.0) + Vector3.UP * 2.0
	camera.add_to_group(&"seamkit_colliders")
	terrain.finish_streaming()
	terrain.shift_origin(Vector3(128.0, 0.0, 0.0))
	await ticks(2)
	var copies := _copies()
	if not expect(copies.size() > 2, "the layer has %d copies of the scene" % copies.size()):
		return
	var nearest := copies[0]
	for copy in copies:
		var foot := copy.global_position
		expect(
			absf(foot.y - terrain.get_height(foot)) < 0.01 and copy.has_meta(&"seamkit_id"), "a copy is at %s" % foot
		)
		expect(copy.get(&"kit") == terrain.probe(foot).kit, "a copy could not ask the terrain from its _ready")
		if foot.distance_to(camera.position) < nearest.global_position.distance_to(camera.position):
			nearest = copy
	var place := nearest.global_position
	expect(solid_height(place, 2) > place.y + 0.5, "the layer's collider is not where its copy is")
	camera.look_at_from_position(place + Vector3(0.0, 8.0, 1.0), place)
	expect(not await _sees_magenta(), "the mesh shows before it is given")

	var material := StandardMaterial3D.new()
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.albedo_color = Color.MAGENTA
	var mesh := BoxMesh.new()
	mesh.size *= 3.0
	mesh.material = material
	terrain.layer_scenes = {}
	terrain.layer_meshes = {"menhirs": mesh, "menhir": mesh}
	expect(await _sees_magenta(), "the mesh does not show")
	expect_error(["`menhir`", "menhirs"])
	expect(_copies().is_empty(), "the scene's copies were left behind")
	terrain.hide()
	expect(not await _sees_magenta(), "a hidden terrain shows")
	remove_child(terrain)
	terrain.layer_meshes = {"menhirs": mesh}
	terrain.show()
	add_child(terrain)
	expect(await _sees_magenta(), "the terrain did not come back into the tree")


func _copies() -> Array[Node3D]:
	var copies: Array[Node3D] = []
	for parent in terrain.get_children(true):
		copies.append_array(parent.get_children())
	return copies


func _sees_magenta() -> bool:
	var image := await picture()
	return image.get_pixelv(image.get_size() / 2).is_equal_approx(Color.MAGENTA)
