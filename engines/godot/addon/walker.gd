@tool
class_name SeamkitWalker
extends CharacterBody3D
## A first-person character that starts on the nearest dry, level ground of a [SeamkitTerrain].
##
## W, A, S and D walk, Shift runs, and Space jumps or swims up. A click lets the mouse look round, and Escape frees it.
## It stops at the edge of the world. If it is placed there, it starts at the world's first site, or else faces inwards.

const RADIANS_PER_PIXEL := 0.0025
## It floats with its feet so many metres under the water.
const DRAUGHT := 1.3
## It keeps so many metres from the edge of the world.
const MARGIN := 1.0
const CHUNK_SIZE := 64.0

## The terrain to stand on. If this is empty, it is the first one in the scene.
@export var terrain: SeamkitTerrain
@export_range(0.0, 50.0, 0.1, "suffix:m/s") var walk_speed := 5.0
@export_range(0.0, 50.0, 0.1, "suffix:m/s") var run_speed := 14.0
@export_range(0.0, 20.0, 0.1, "suffix:m/s") var jump_speed := 5.0

var _ground: SeamkitTerrain

@onready var _camera: Camera3D = $Camera


func _ready() -> void:
	set_physics_process(false)
	set_process_unhandled_input(not Engine.is_editor_hint())
	# The terrain may come later in the scene than this does.
	_find_terrain.call_deferred()


func _find_terrain() -> void:
	if not is_inside_tree():
		return
	_ground = terrain if terrain else get_tree().get_first_node_in_group(&"seamkit_terrains") as SeamkitTerrain
	if not _ground:
		if not Engine.is_editor_hint():
			push_warning("%s needs a SeamkitTerrain in the scene." % name)
	elif _ground.is_loaded():
		_land()
	else:
		_ground.world_loaded.connect(_land, CONNECT_ONE_SHOT)


func _land() -> void:
	if not is_inside_tree():
		return
	_leave_edge()
	var place := _ground.find_spawn_point(global_position)
	if not place.is_finite():
		place = Vector3(global_position.x, _ground.get_height(global_position), global_position.z)
	if place.is_finite():
		global_position = place + Vector3.UP * 0.05
		reset_physics_interpolation()
	set_physics_process(not Engine.is_editor_hint())


## The scene's zero is the north-west corner of a drawn map.
func _leave_edge() -> void:
	var ways := [Vector3(1, 0, 1), Vector3(1, 0, -1), Vector3(-1, 0, 1), Vector3(-1, 0, -1)]
	var open := ways.filter(func(way: Vector3) -> bool: return _is_in_world(global_position + way * MARGIN / 2.0))
	if open.size() == ways.size():
		return
	var sites := _ground.get_sites()
	if sites:
		global_position = sites[0].position
	elif open:
		global_position += open[0] * 2.0 * MARGIN
		look_at(global_position + open[0])


## A hole has no height either, but its chunk has one at some corner.
func _is_in_world(place: Vector3) -> bool:
	if not is_nan(_ground.get_height(place)):
		return true
	var west := floorf(_ground.get_world_x(place) / CHUNK_SIZE) * CHUNK_SIZE
	var north := floorf(_ground.get_world_z(place) / CHUNK_SIZE) * CHUNK_SIZE
	for x: float in [0.1, CHUNK_SIZE - 0.1]:
		for z: float in [0.1, CHUNK_SIZE - 0.1]:
			if not is_nan(_ground.get_height(_ground.to_scene(west + x, north + z))):
				return true
	return false


func _unhandled_input(event: InputEvent) -> void:
	var motion := event as InputEventMouseMotion
	if event is InputEventMouseButton and event.is_pressed():
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	elif event.is_action_pressed(&"ui_cancel"):
		Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
	elif motion and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		rotate_y(-motion.screen_relative.x * RADIANS_PER_PIXEL)
		_camera.rotation.x = clampf(_camera.rotation.x - motion.screen_relative.y * RADIANS_PER_PIXEL, -1.5, 1.5)


func _physics_process(delta: float) -> void:
	var way := basis * Vector3(_held(KEY_D) - _held(KEY_A), 0.0, _held(KEY_S) - _held(KEY_W)).normalized()
	var stride := way * lerpf(walk_speed, run_speed, _held(KEY_SHIFT))
	for axis: int in [Vector3.AXIS_X, Vector3.AXIS_Z]:
		var ahead := global_position
		ahead[axis] += signf(stride[axis]) * MARGIN + stride[axis] * delta
		if not _is_in_world(ahead):
			stride[axis] = 0.0
	velocity = Vector3(stride.x, velocity.y, stride.z)
	# On dry ground the level is NAN, which no comparison passes.
	var sunk := _ground.get_water_level(global_position) - global_position.y - DRAUGHT
	if sunk > 0.0:
		velocity.y = lerpf(velocity.y, minf(3.0 * sunk, 2.0) + 2.0 * _held(KEY_SPACE), minf(6.0 * delta, 1.0))
	elif is_on_floor():
		velocity.y = jump_speed * _held(KEY_SPACE)
	else:
		velocity += get_gravity() * delta
	move_and_slide()


func _held(key: Key) -> float:
	return float(Input.is_physical_key_pressed(key))
