extends Check
## Memory stays flat on a journey over new ground, with everything streamed in at each stop.

const STOPS := 160
const STRIDE := 640.0
## The second half may peak so many mebibytes over the first, in which the land's own caches fill.
const TOLERANCE := 24.0


func run() -> void:
	terrain.view_distance = 500.0
	terrain.screen_error = 0.02
	terrain.chunk_distance = 64.0
	terrain.cover_distance = 30.0
	terrain.texture_size = 32
	terrain.cache_limit = 4096 if is_broken else 8
	var file := FileAccess.open("user://plain.toml", FileAccess.WRITE)
	file.store_string("contract = 2\nsea_level = 'none'\nauto = { size = 'endless', kits = ['grassland', 'forest'] }\n")
	file.close()
	open("user://plain.toml")
	var camera := add_camera()
	camera.cull_mask = 0
	camera.add_to_group(&"seamkit_colliders")
	var peaks := [0.0, 0.0]
	for stop in STOPS:
		camera.position = terrain.to_scene(stop * STRIDE, 0.0)
		camera.position.y = terrain.get_height(camera.position) + 2.0
		terrain.finish_streaming()
		await ticks(1)
		var half := int(2 * stop >= STOPS)
		peaks[half] = maxf(peaks[half], _resident_mebibytes())
	note("over %.1f km, memory peaked at %.0f MiB and then at %.0f MiB" % ([STOPS * STRIDE / 1000.0] + peaks))
	expect(terrain.get_stats()["pieces"] > 50, "little was drawn: %s" % terrain.get_stats())
	expect(peaks[1] - peaks[0] < TOLERANCE, "memory grows")


## Of the whole process, since Godot's own count leaves out the library and the driver.
func _resident_mebibytes() -> float:
	var status := FileAccess.open("/proc/self/status", FileAccess.READ).get_buffer(8192).get_string_from_ascii()
	return status.get_slice("VmRSS:", 1).get_slice("kB", 0).strip_edges().to_float() / 1024.0
