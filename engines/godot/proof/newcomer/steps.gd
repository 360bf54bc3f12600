@tool
extends EditorPlugin
## Builds the scene of the manual's steps in the editor, and saves a picture of the editor: `-- steps PICTURE`.

const SCENE := "res://first.tscn"


func _ready() -> void:
	if "steps" in OS.get_cmdline_user_args():
		var flaw := await _follow_steps()
		print("FAILED: " + flaw if flaw else "PASSED")
		get_tree().quit()


func _follow_steps() -> String:
	await _frames(5)
	while EditorInterface.get_resource_filesystem().is_scanning():
		await _frames(1)
	await _frames(5)
	var root := Node3D.new()
	root.name = "First"
	EditorInterface.add_root_node(root)
	EditorInterface.set_main_screen_editor("3D")
	var terrain := _add(root, ClassDB.instantiate(&"SeamkitTerrain"))
	terrain.set(&"world_file", "res://addons/seamkit/continent.toml")
	_add(root, load("res://addons/seamkit/daylight.tscn").instantiate(PackedScene.GEN_EDIT_STATE_INSTANCE))
	var walker: Node3D = _add(
		root, load("res://addons/seamkit/walker.tscn").instantiate(PackedScene.GEN_EDIT_STATE_INSTANCE)
	)
	EditorInterface.save_scene_as(SCENE, false)

	# A software renderer draws this far sooner.
	terrain.set(&"cover_distance", 30.0)
	terrain.set(&"screen_error", 0.01)
	terrain.set(&"prop_detail", 0.4)
	terrain.hide()
	await terrain.world_loaded
	await _frames(2)
	if absf(walker.position.y - terrain.get_height(walker.position)) > 0.1:
		return "the walker does not stand on the ground"
	EditorInterface.edit_node(walker)
	await _frames(2)
	var viewport := EditorInterface.get_editor_viewport_3d()
	_focus_selection(viewport)
	await _frames(30)
	if viewport.get_camera_3d().global_position.distance_to(walker.position) > 20.0:
		return "F did not take the camera to the walker"
	EditorInterface.edit_node(terrain)
	terrain.show()
	terrain.finish_streaming()
	await _frames(2)
	get_viewport().get_texture().get_image().save_png(OS.get_cmdline_user_args()[1])
	var image := viewport.get_texture().get_image()
	image.resize(1, 4, Image.INTERPOLATE_LANCZOS)
	if image.get_pixel(0, 3).g < image.get_pixel(0, 3).b + 0.05:
		return "the editor shows no grass"
	terrain.hide()
	return await _check_help()


func _add(root: Node, node: Node) -> Node:
	root.add_child(node, true)
	node.owner = root
	return node


func _focus_selection(viewport: SubViewport) -> void:
	var key := InputEventKey.new()
	key.keycode = KEY_F
	key.pressed = true
	for control: Control in viewport.get_parent().get_parent().find_children("*", "Control", false, false):
		if control.focus_mode == Control.FOCUS_ALL:
			control.gui_input.emit(key)


func _check_help() -> String:
	EditorInterface.get_script_editor().goto_help("class_name:SeamkitTerrain")
	await _frames(10)
	var text := ""
	for page: RichTextLabel in EditorInterface.get_script_editor().find_children("*", "RichTextLabel", true, false):
		text += page.get_parsed_text()
	for words: String in [
		"streamed round the camera", "The metres to which land", "first meets the ground", "The origin has moved"
	]:
		if words not in text:
			return "the help lacks '%s'" % words
	return ""


func _frames(count: int) -> void:
	for n in count:
		await get_tree().process_frame
