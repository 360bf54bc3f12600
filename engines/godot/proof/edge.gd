extends Check
## The addon's character, placed on the world's edge, starts at the first site, stops at the edge, and falls into holes.


func run() -> void:
	open()
	var walker: SeamkitWalker = load("res://addons/seamkit/walker.tscn").instantiate()
	add_child(walker)
	await until(walker.is_physics_processing)
	expect(walker.position.distance_to(terrain.get_sites()[0].position) < 1.0, "it started at %s" % walker.position)

	walker.position = on_ground(5.0, -123.0) + Vector3.UP * 0.1
	walker.rotation.y = PI / 4.0
	hold(KEY_W)
	await ticks(240)
	var from_corner := walker.position - on_ground(1.0, -127.0)
	expect(from_corner.length() < 0.5, "it should stand in the corner, and is %s from there" % from_corner)

	var hole := on_ground(10.0, 50.0)
	terrain.add_edit({"kind": "hole", "at": hole, "radius": 4})
	walker.position = on_ground(10.0, 56.0) + Vector3.UP * 0.1
	walker.rotation.y = 0.0
	await ticks(150)
	expect(walker.position.y < hole.y - 3.0, "it did not fall into a hole")
