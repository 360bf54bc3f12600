extends Check
## Prints the main thread's time on the terrain at its default settings, while a body flies 30 m/s at 60 Hz.
## The pieces are uploaded to the renderer, and the camera draws none of them.

const SPEED := 30.0
const FRAMES := 2400


func run() -> void:
	open(CONTINENT)
	var camera := add_camera()
	camera.cull_mask = 0
	camera.add_to_group(&"seamkit_colliders")
	_fly(camera, 0)
	terrain.finish_streaming()
	var samples: Array[Array] = [[], [], []]
	var last := terrain.get_stats()
	var due := Time.get_ticks_usec()
	for frame in FRAMES:
		_fly(camera, frame)
		var start := Time.get_ticks_usec()
		await get_tree().process_frame
		var stats := terrain.get_stats()
		samples[0].append(stats["usec"] - last["usec"])
		samples[1].append(stats["cpu_usec"] - last["cpu_usec"])
		samples[2].append(Time.get_ticks_usec() - start)
		last = stats
		due = maxi(due + 16_667, Time.get_ticks_usec())
		OS.delay_usec(maxi(due - Time.get_ticks_usec(), 0))
	var start := Time.get_ticks_usec()
	terrain.finish_streaming()
	note(
		(
			"%s, %s: %d frames at %.0f m/s, %d pieces, %d ms of streaming left at the end"
			% [
				RenderingServer.get_current_rendering_method(),
				ProjectSettings.get_setting("physics/3d/physics_engine"),
				FRAMES,
				SPEED,
				last["pieces"],
				(Time.get_ticks_usec() - start) / 1000.0
			]
		)
	)
	for n in 3:
		samples[n].sort()
		var label: String = ["terrain, wall clock", "terrain, thread's CPU", "Godot's whole frame"][n]
		var at := func(share: float) -> float: return samples[n][int(share * (FRAMES - 1))] / 1000.0
		note(
			(
				"  %-22s median %.2f ms, 99th percentile %.2f ms, most %.2f ms"
				% [label, at.call(0.5), at.call(0.99), at.call(1.0)]
			)
		)


func _fly(camera: Camera3D, frame: int) -> void:
	camera.position = terrain.to_scene(14.0 + SPEED * frame / 60.0, -56.0)
	camera.position.y = terrain.get_height(camera.position) + 2.0
