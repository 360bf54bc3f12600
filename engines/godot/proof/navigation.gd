extends Check
## A navigation mesh that is baked from the terrain leads over the river by its bridge.


func run() -> void:
	open()
	terrain.shift_origin(on_ground(480.0, 50.0))
	var area := AABB(terrain.to_scene(WEST + 440.0, 10.0), Vector3(80.0, 100.0, 60.0))
	var mesh := NavigationMesh.new()
	mesh.filter_baking_aabb = area
	var source := NavigationMeshSourceGeometryData3D.new()
	if is_broken:
		terrain.add_navigation_geometry(source, area, 100.0)
	else:
		NavigationServer3D.parse_source_geometry_data(mesh, source, self)
	expect(not source.get_projected_obstructions().is_empty(), "the trees are no obstacles")
	NavigationServer3D.bake_from_source_geometry_data(mesh, source)
	var region := NavigationRegion3D.new()
	region.navigation_mesh = mesh
	add_child(region)

	var start := on_ground(446.0, 20.0)
	var goal := on_ground(514.0, 20.0)
	var find := NavigationServer3D.map_get_path.bind(get_world_3d().navigation_map, start, goal, true)
	await until(func() -> bool: return NavigationServer3D.map_get_iteration_id(get_world_3d().navigation_map) > 0)
	await until(func() -> bool: return not find.call().is_empty(), 20.0)
	var path: PackedVector3Array = find.call()
	expect(not path.is_empty() and path[-1].distance_to(goal) < 2.0, "no path crosses the river")
	var is_by_bridge := Array(path).any(func(it: Vector3) -> bool: return absf(terrain.get_world_z(it) - 50.0) < 3.5)
	expect(is_by_bridge, "the path does not take the bridge")
