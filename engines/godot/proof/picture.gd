extends Check
## Saves a picture from eye level: `picture FILE WORLD X Z AZIMUTH TILT [EYE_HEIGHT [PROPERTY=VALUE...]]`.


func run() -> void:
	var arguments := OS.get_cmdline_user_args()
	for setting in arguments.slice(8):
		terrain.set(setting.get_slice("=", 0), setting.get_slice("=", 1).to_float())
	open(arguments[2])
	add_child(load("res://addons/seamkit/daylight.tscn").instantiate())
	get_viewport().msaa_3d = Viewport.MSAA_4X
	var camera := add_camera()
	camera.fov = 45.0
	terrain.shift_origin(terrain.to_scene(arguments[3].to_float(), arguments[4].to_float()))
	camera.position = terrain.to_scene(arguments[3].to_float(), arguments[4].to_float())
	camera.position.y = terrain.get_height(camera.position) + (arguments[7].to_float() if arguments.size() > 7 else 1.7)
	camera.rotation_degrees = Vector3(-arguments[6].to_float(), -arguments[5].to_float(), 0.0)
	expect(camera.position.is_finite(), "there is no ground there")
	# The sky's light takes a few frames, which are cheap while the terrain is hidden.
	terrain.hide()
	await ticks(4)
	terrain.show()
	terrain.finish_streaming()
	await RenderingServer.frame_post_draw
	var image := get_viewport().get_texture().get_image()
	expect(image.save_png(arguments[1]) == OK, "cannot write %s" % arguments[1])
