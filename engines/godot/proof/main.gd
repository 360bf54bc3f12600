extends Node
## Runs the check that the first argument after `--` names. With `broken` after that, the check spoils what it tests.


func _ready() -> void:
	var script: GDScript = load("res://%s.gd" % OS.get_cmdline_user_args()[0])
	if not script or not script.can_instantiate():
		get_tree().quit(1)
		return
	var check: Node = script.new()
	add_child(check)
	await check.run()
	check.expect(check.errors.lines.is_empty(), "Godot logged errors: %s" % [check.errors.lines])
	# The line is how a check that has ended differs from one that a script error has cut short.
	if not check.has_failed:
		print("PASSED")
	get_tree().quit(int(check.has_failed))
