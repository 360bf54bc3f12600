@abstract class_name Check
extends Node3D
## What every check starts from.

const WORLD := "res://world/world.toml"
const CONTINENT := "res://addons/seamkit/continent.toml"
## The world's x at which the proof's world starts.
const WEST := 5_000_000


class Errors:
	extends Logger
	var lines: Array[String] = []

	func _log_error(
		_function: String,
		_file: String,
		_line: int,
		code: String,
		reason: String,
		_notify: bool,
		type: int,
		_traces: Array[ScriptBacktrace]
	) -> void:
		if type != ERROR_TYPE_WARNING:
			lines.append(code + reason)


var errors := Errors.new()
var has_failed := false
var is_broken := "broken" in OS.get_cmdline_user_args()
var terrain := SeamkitTerrain.new()

@abstract func run() -> void


func _enter_tree() -> void:
	OS.add_logger(errors)


func _exit_tree() -> void:
	OS.remove_logger(errors)


func expect(is_true: bool, otherwise: String) -> bool:
	if not is_true:
		has_failed = true
		print("FAILED: ", otherwise)
	return is_true


func note(line: String) -> void:
	print("NOTE: ", line)


## Takes the one error that should have been logged.
func expect_error(words: Array[String]) -> void:
	var is_there := errors.lines.size() == 1 and words.all(func(it: String) -> bool: return it in errors.lines[0])
	expect(is_there, "the log should have one error with %s, and has %s" % [words, errors.lines])
	errors.lines.clear()


func open(world := WORLD) -> void:
	terrain.world_file = world
	terrain.origin = Vector2i(WEST if world == WORLD else 0, 0)
	add_child(terrain)


## The scene's position on the ground of a place in the proof's world.
func on_ground(east: float, z: float) -> Vector3:
	var place := terrain.to_scene(WEST + east, z)
	return Vector3(place.x, terrain.get_height(place), place.z)


## The height at which physics meets something on these layers, or NAN.
func solid_height(place: Vector3, mask := 1) -> float:
	var ray := PhysicsRayQueryParameters3D.create(
		Vector3(place.x, 120.0, place.z), Vector3(place.x, 0.0, place.z), mask
	)
	var hit := get_world_3d().direct_space_state.intersect_ray(ray)
	return hit.position.y if hit else NAN


func add_ball(place: Vector3) -> RigidBody3D:
	var ball := RigidBody3D.new()
	var shape := CollisionShape3D.new()
	shape.shape = SphereShape3D.new()
	ball.add_child(shape)
	ball.position = place
	ball.collision_layer = 4
	ball.lock_rotation = true
	add_child(ball)
	return ball


func add_camera() -> Camera3D:
	var camera := Camera3D.new()
	camera.far = 40_000.0
	add_child(camera)
	return camera


func ticks(count: int) -> void:
	for n in count:
		await get_tree().physics_frame
	await get_tree().process_frame


## Whether a condition comes to hold within so many seconds.
func until(condition: Callable, seconds := 120.0) -> bool:
	var end := Time.get_ticks_msec() + 1000.0 * seconds
	while not condition.call() and Time.get_ticks_msec() < end:
		OS.delay_msec(2)
		await get_tree().process_frame
	return condition.call()


## What the camera sees once the terrain has settled.
func picture() -> Image:
	terrain.finish_streaming()
	for n in 2:
		await RenderingServer.frame_post_draw
	return get_viewport().get_texture().get_image()


func hold(key: Key) -> void:
	var event := InputEventKey.new()
	event.physical_keycode = key
	event.pressed = true
	Input.parse_input_event(event)
