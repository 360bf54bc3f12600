extends Check
## The addon's own character walks over every seam and the bridge, 5,000 km out, while the origin moves.

const SPEED := 8.0
const END := 1140.0


func run() -> void:
	terrain.origin_shift_distance = 200.0
	terrain.collide_with_all_bodies = not is_broken
	open()
	var shifts: Array[Vector3] = []
	terrain.origin_shifted.connect(shifts.append)
	var walker: SeamkitWalker = load("res://addons/seamkit/walker.tscn").instantiate()
	walker.walk_speed = SPEED
	walker.rotation.y = -PI / 2.0
	walker.position.x = 10.0
	add_child(walker)
	var ball := add_ball(on_ground(400.0, 44.0) + Vector3.UP)
	await ticks(2)
	walker.position = on_ground(10.0, 50.0) + Vector3.UP * 0.1
	hold(KEY_W)

	var kits: Array[String] = []
	var lowest := INF
	var highest := -INF
	var metres_on_bridge := 0.0
	var east := 10.0
	for tick in int(1.2 * 60.0 * END / SPEED):
		await ticks(1)
		var ground := terrain.probe(walker.position)
		var is_on_bridge := ground.deck_height > ground.position.y
		var clearance := walker.position.y - (ground.deck_height if is_on_bridge else ground.position.y)
		var stride := terrain.get_world_x(walker.position) - WEST - east
		east += stride
		if not expect(clearance > -0.05, "the character fell through at x = %.1f" % east):
			return
		if not expect(absf(stride) < 2.0 * SPEED / 60.0, "the character jumped %.2f m at x = %.1f" % [stride, east]):
			return
		lowest = minf(lowest, clearance)
		highest = maxf(highest, clearance)
		metres_on_bridge += stride if is_on_bridge else 0.0
		if kits.is_empty() or kits[-1] != ground.kit:
			kits.append(ground.kit)
		if east >= END:
			break

	note("walked %.0f m over %s, %.0f m of it on the bridge" % [east - 10.0, ", ".join(kits), metres_on_bridge])
	note(
		(
			"its feet kept from %.3f to %.3f m over the ground, and the origin moved %d times"
			% [lowest, highest, shifts.size()]
		)
	)
	expect(east >= END, "the character stuck at x = %.1f" % east)
	expect(kits.size() == 8 and "zigzag" in kits, "it did not cross all 7 seams")
	expect(metres_on_bridge > 20.0, "it did not cross the bridge")
	expect(shifts.size() >= 4 and absf(walker.position.x) <= 201.0, "the origin did not follow")
	var resting := on_ground(400.0, 44.0) + Vector3.UP * 0.5
	expect(ball.position.distance_to(resting) < 0.05, "a ball that lay at %s is at %s" % [resting, ball.position])
	var stats := terrain.get_stats()
	expect(stats["collider_chunks"] <= 24, "colliders were left behind: %s" % stats)
	expect(stats["pieces"] == 0 or DisplayServer.get_name() != "headless", "a server drew something")
