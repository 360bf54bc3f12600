## Prints what Godot shows of each imported scene, as a line of JSON: godot --script godot.gd -- FILE...
##
## With `--picture PNG` before one file, it draws that scene too.
extends SceneTree


func _initialize() -> void:
	var files: PackedStringArray = OS.get_cmdline_user_args()
	var picture: String = ""
	if files[0] == "--picture":
		picture = files[1]
		files = files.slice(2)
	await process_frame
	for file: String in files:
		var scene: Node = (load("res://" + file) as PackedScene).instantiate()
		root.add_child(scene)
		var shown: Array[MeshInstance3D] = shown_meshes(scene)
		print("SHOWN ", JSON.stringify({"file": file, "meshes": shown.map(describe)}))
		if picture:
			await draw(shown, picture)
		scene.free()
	quit()


func shown_meshes(scene: Node) -> Array[MeshInstance3D]:
	var shown: Array[MeshInstance3D] = []
	for node: MeshInstance3D in scene.find_children("*", "MeshInstance3D"):
		if node.is_visible_in_tree() and node.global_basis.determinant() != 0.0:
			shown.append(node)
	return shown


func describe(node: MeshInstance3D) -> Dictionary:
	var material: BaseMaterial3D = node.get_active_material(0)
	var box: AABB = node.global_transform * node.get_aabb()
	var at: Vector3 = node.global_position
	return {
		"name": node.name,
		"material": material.resource_name,
		"coloured": material.vertex_color_use_as_albedo,
		"triangles": (node.mesh as ArrayMesh).surface_get_array_index_len(0) / 3.0,
		"solid": not node.find_children("*", "CollisionShape3D").is_empty(),
		"at": [at.x, at.y, at.z],
		"bounds": [box.position.x, box.position.z, box.end.x, box.end.z],
	}


## Looks down on the scene from the south, in sunlight.
func draw(shown: Array[MeshInstance3D], picture: String) -> void:
	var box: AABB = shown[0].global_transform * shown[0].get_aabb()
	for node: MeshInstance3D in shown:
		box = box.merge(node.global_transform * node.get_aabb())
	var camera: Camera3D = Camera3D.new()
	camera.fov = 35.0
	camera.near = box.size.x / 20.0
	camera.far = box.size.x * 4.0
	camera.environment = Environment.new()
	camera.environment.background_mode = Environment.BG_COLOR
	camera.environment.background_color = Color(0.75, 0.84, 0.92)
	camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	camera.environment.ambient_light_color = Color(0.6, 0.65, 0.7)
	root.add_child(camera)
	camera.look_at_from_position(box.get_center() + Vector3(0.0, 0.6, 0.8) * box.size.x, box.get_center())
	var sun: DirectionalLight3D = DirectionalLight3D.new()
	sun.rotation_degrees = Vector3(-50.0, -40.0, 0.0)
	root.add_child(sun)
	await process_frame
	await RenderingServer.frame_post_draw
	root.get_texture().get_image().save_png(picture)
