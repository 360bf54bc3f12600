extends Check
## Queries, sites, roads and edits answer as the proof's world is described, and bad input gets a clear error.


func run() -> void:
	open()
	if not expect(terrain.probe(terrain.to_scene(WEST + 10.0, 0.0)) != null, "the world did not load"):
		return
	expect(terrain.probe(on_ground(760.0, 0.0)).kit == "zigzag", "the kit file's kit is missing")
	expect(terrain.probe(on_ground(40.0, -30.0)).material == "flagstones", "the image's material is missing")
	expect("menhirs" in terrain.get_layer_names(), "the model's layer is missing")
	expect(terrain.get_water_level(on_ground(478.0, 50.0)) > on_ground(478.0, 50.0).y, "the river is dry")
	expect(is_nan(terrain.get_water_level(on_ground(40.0, 50.0))), "the grass is wet")
	for nowhere: Vector3 in [Vector3(-500.0, 0.0, 0.0), Vector3.INF, Vector3(NAN, 0.0, 0.0)]:
		expect(is_nan(terrain.get_height(nowhere)) and terrain.probe(nowhere) == null, "%s has ground" % nowhere)
		expect(terrain.cast_ray(nowhere, nowhere) == null, "a ray of no length hit")
		expect(terrain.find_spawn_point(nowhere) == Vector3.INF, "%s has a place to stand" % nowhere)

	var sites := terrain.get_sites()
	expect(sites.size() == 2 and sites[1].name == "east" and sites[1].world_x == WEST + 560.0, "the sites are wrong")
	var road := terrain.get_roads()[0]
	expect(road.points[0].distance_to(sites[0].position) < 1.0 and road.bridges.size() == 1, "the road is wrong")

	_check_edits()
	await _check_far_places()


func _check_edits() -> void:
	# Half a metre is a whole step of 32 bits here.
	var peak := on_ground(40.25, 50.25)
	var by_scene := terrain.add_edit({"kind": "raise", "at": peak, "radius": 6, "height": 2})
	var height := terrain.get_height(peak + Vector3.RIGHT * 3.0)
	terrain.remove_edit(by_scene)
	terrain.add_edit({kind = "raise", at = [WEST + 40.25, 50.25], radius = 6.0, height = 2.0})
	expect(terrain.get_height(peak + Vector3.RIGHT * 3.0) == height, "a place in the world is not that in the scene")
	expect(terrain.get_height(peak) > peak.y + 1.9, "the ground did not rise")
	var line := PackedVector3Array([on_ground(860.0, 0.0), on_ground(940.0, 20.0)])
	terrain.add_edit({"kind": "road", "points": line, "colour": Color.GRAY, "surface": &"gravel"})
	expect(terrain.get_roads()[-1].surface == "gravel", "the new road is not listed")

	expect(terrain.add_edit({"kind": "lower", "at": peak, "radius": -3, "depth": 1}) == 0, "a bad edit was taken")
	expect_error(["radius", "-3"])
	terrain.add_edit({"kind": "lower", "at": self})
	expect_error(["`at`"])
	terrain.add_edit({"kind": 'hole"\nradius = 3', "at": peak})
	expect_error(["kind"])


func _check_far_places() -> void:
	var node := Node3D.new()
	var fixed := Node3D.new()
	var left := Node3D.new()
	fixed.add_to_group(&"seamkit_fixed")
	for it: Node3D in [node, fixed, left]:
		add_child(it)
	expect(not terrain.teleport(node, 0.0, 0.0) and terrain.origin.x == WEST, "a node was sent off the world")
	expect(terrain.teleport(node, WEST + 560.125, 50.0), "the node was not teleported")
	expect(
		terrain.get_world_x(node.position) == WEST + 560.125 and node.position.x < 33.0, "it is at %s" % node.position
	)
	expect(terrain.get_world_x(left.position) == WEST and fixed.position == Vector3.ZERO, "the wrong nodes moved")
	terrain.viewpoint = node
	node.free()
	await ticks(2)
	expect(terrain.viewpoint == null, "a freed viewpoint is still there")
