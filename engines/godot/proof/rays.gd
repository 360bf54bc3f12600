extends Check
## Physics meets the very ground that queries give: on seams, on vertices, between them, and on the bridge.

const TOLERANCE := 0.001
const SEAMS: Array[float] = [128.0, 256.0, 384.0, 576.0, 704.0, 832.0, 960.0]

var _worst := 0.0
var _count := 0
var _asker := Node3D.new()


func run() -> void:
	terrain.obstacle_layer = 2
	open()
	_asker.add_to_group(&"seamkit_colliders")
	add_child(_asker)
	var random := RandomNumberGenerator.new()
	random.seed = 1
	for seam in SEAMS:
		await _go(seam, 50.0)
		if is_broken:
			# The colliders hear of this only at the next tick.
			terrain.add_edit({"kind": "raise", "at": _asker.position, "radius": 30, "height": 0.004})
		for n in 500:
			var place := Vector3(random.randf_range(-40.0, 40.0), 0.0, random.randf_range(-40.0, 40.0))
			for it: Vector3 in [place, place.round(), Vector3(0.0, 0.0, place.z)]:
				_compare(_asker.position + it)
	await _go(480.0, 50.0)
	for n in 500:
		_compare(_asker.position + Vector3(random.randf_range(-20.0, 20.0), 0.0, random.randf_range(-5.0, 5.0)))
	expect(solid_height(_asker.position) > terrain.get_height(_asker.position) + 2.0, "the bridge is not solid")
	note("%d rays differ from the queries by at most %.3f mm" % [_count, 1000.0 * _worst])
	expect(_worst <= TOLERANCE, "physics and the queries disagree")

	await _go(128.0, -20.0)
	for east: float in [-3.0, 0.0, 3.0]:
		var place := _asker.position + Vector3.RIGHT * east
		expect(is_nan(solid_height(place)) and is_nan(terrain.get_height(place)), "the hole is closed")
	expect(not is_nan(solid_height(_asker.position + Vector3.RIGHT * 6.0)), "the hole is too wide")

	await _go(192.0, -40.0)
	var trunks := 0
	for n in 10_000:
		var place := _asker.position + Vector3(random.randf_range(-30.0, 30.0), 0.0, random.randf_range(-30.0, 30.0))
		trunks += int(solid_height(place, 2) > terrain.get_height(place) + 1.0)
	expect(trunks > 0 and trunks < 1000, "%d of 10,000 rays in the forest met a tree" % trunks)


func _go(east: float, z: float) -> void:
	terrain.shift_origin(terrain.to_scene(WEST + east, z))
	_asker.position = terrain.to_scene(WEST + east, z)
	await ticks(1)
	expect(await until(terrain.is_settled), "the colliders did not settle")
	await ticks(1)


func _compare(place: Vector3) -> void:
	var hit := terrain.cast_ray(place + Vector3.UP * 120.0, place)
	var gap := absf(solid_height(place) - hit.position.y)
	if expect(not is_nan(gap), "a ray slipped through at %s" % place):
		_worst = maxf(_worst, gap)
	_count += 1
