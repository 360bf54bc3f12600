extends SceneTree
## Plays the scene that is named after `--`, and holds W for ten seconds.


func _initialize() -> void:
	var scene: Node = load(OS.get_cmdline_user_args()[0]).instantiate()
	root.add_child(scene)
	await create_timer(1.0).timeout
	var walker: CharacterBody3D = scene.get_node("Walker")
	var start := walker.position
	_press(KEY_W)
	await create_timer(10.0).timeout
	# It may have stepped off a crag, so it gets time to land.
	walker.set(&"walk_speed", 0.0)
	await create_timer(10.0).timeout
	var terrain: SeamkitTerrain = get_first_node_in_group(&"seamkit_terrains")
	var metres := walker.position.distance_to(start)
	var over := walker.position.y - terrain.get_height(walker.position)
	print("NOTE: walked %.0f m, and stands %.2f m over the ground" % [metres, over])
	var has_walked := metres > 20.0 and over > -0.05 and over < 1.5
	var is_sound := has_walked and (not scene.has_node("Status") or await _demo_keys_work(terrain, walker))
	print("PASSED" if is_sound else "FAILED: the walker fell or stuck, or a key did nothing")
	quit(int(not is_sound))


func _demo_keys_work(terrain: SeamkitTerrain, walker: Node3D) -> bool:
	var areas: Array[Rect2] = []
	terrain.edited.connect(areas.append)
	walker.get_node("Camera").rotation.x = -1.4
	for key: Key in [KEY_E, KEY_Q, KEY_T]:
		_press(key)
		await create_timer(2.0).timeout
	var is_far := absf(terrain.get_world_x(walker.position) - 5e6) < 300.0
	return areas.size() == 2 and is_far and walker.position.y > terrain.get_height(walker.position) - 0.05


func _press(key: Key) -> void:
	var event := InputEventKey.new()
	event.physical_keycode = key
	event.pressed = true
	Input.parse_input_event(event)
