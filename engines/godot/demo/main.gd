extends Node3D
## Walks on an endless world, digs in it, and jumps far out.

const KEYS := "WASD walk, Shift runs, Space jumps, a click looks round. E digs, Q takes that back, T jumps 5,000 km."
const JUMP := 5_000_000.0

var _craters: Array[int] = []

@onready var _terrain: SeamkitTerrain = $Terrain
@onready var _walker: SeamkitWalker = $Walker
@onready var _status: Label = $Status


func _process(_delta: float) -> void:
	var here := _walker.position
	var ground := _terrain.probe(here) if _terrain.is_loaded() else null
	if ground:
		var place := [_terrain.get_world_x(here), _terrain.get_world_z(here), ground.material, ground.kit]
		_status.text = KEYS + "\nx %.1f m, z %.1f m: %s in the %s" % place


func _unhandled_key_input(event: InputEvent) -> void:
	if not event.is_pressed() or event.is_echo():
		return
	match (event as InputEventKey).physical_keycode:
		KEY_E:
			_dig()
		KEY_Q when not _craters.is_empty():
			_terrain.remove_edit(_craters.pop_back())
		KEY_T:
			_terrain.teleport(_walker, JUMP if _terrain.origin.x < JUMP / 2.0 else 0.0, 0.0)


func _dig() -> void:
	var eye := get_viewport().get_camera_3d().global_transform
	var hit := _terrain.cast_ray(eye.origin, eye * (Vector3.FORWARD * 100.0))
	if hit:
		_craters.append(_terrain.add_edit({"kind": "lower", "at": hit.position, "radius": 6, "depth": 2.5}))
