extends SceneTree
## Plays the scene that is named after `--`, and holds W for ten seconds.


func _initialize() -> void:
	var scene: Node = load(OS.get_cmdline_user_args()[0]).instantiate()
	root.add_child(scene)
	await create_timer(1.0).timeout
	var walker: CharacterBody3D = scene.get_node("Walker")
	var start := walker.position
	var key := InputEventKey.new()
	key.physical_keycode = KEY_W
	key.pressed = true
	Input.parse_input_event(key)
	await create_timer(10.0).timeout
	# It may have stepped off a crag, so it gets time to land.
	walker.set(&"walk_speed", 0.0)
	await create_timer(10.0).timeout
	var terrain: SeamkitTerrain = get_first_node_in_group(&"seamkit_terrains")
	var metres := walker.position.distance_to(start)
	var over := walker.position.y - terrain.get_height(walker.position)
	print("NOTE: walked %.0f m, and stands %.2f m over the ground" % [metres, over])
	var has_walked := metres > 20.0 and over > -0.05 and over < 1.5
	print("PASSED" if has_walked else "FAILED: the walker fell or stuck")
	quit(int(not has_walked))
