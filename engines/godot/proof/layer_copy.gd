extends Marker3D
## One instance of a layer, which asks the terrain while the terrain is adding it.

var kit := ""


func _ready() -> void:
	var terrain: SeamkitTerrain = get_tree().get_first_node_in_group(&"seamkit_terrains")
	kit = terrain.probe(global_position).kit
