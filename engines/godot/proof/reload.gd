extends Check
## Saving a world file loads it again, however it is saved. A bad one is logged, and the last good world stays.

const FILE := "user://saved world/wörld.toml"
const TEXT := "contract = 2\nauto = { size = 'endless', kits = ['grassland'] }\nsea_level = 'none'\nrivers = 0\n"
const LEVEL := "[[edit]]\nkind = 'flatten'\nat = [0, 0]\nradius = 40\nlevel = %d\n"
const STAMP := "[[edit]]\nkind = 'stamp'\nat = [0, 0]\nradius = 20\nheight = 8\nfile = 'images\\stamp.png'\n"

var _loads := 0
var _failures: Array[String] = []


func run() -> void:
	terrain.reload_on_save = not is_broken
	terrain.world_loaded.connect(func() -> void: _loads += 1)
	terrain.load_failed.connect(_failures.append)
	DirAccess.make_dir_recursive_absolute(FILE.get_base_dir().path_join("images"))
	_save(_level(10).to_utf8_buffer())
	open(FILE)
	expect(not terrain.is_loaded(), "the world was loaded on the main thread")
	await _expect_level(10.0, "the first load")
	var ball := add_ball(Vector3(0.0, 10.5, 0.0))

	# This has the same length, and most likely the same second.
	_save(_level(20).to_utf8_buffer())
	if not await _expect_level(20.0, "a save in place"):
		return
	await ticks(60)
	expect(absf(ball.position.y - 20.5) < 0.1, "the new ground left the ball at %s" % ball.position)

	_save((_level(30) + "radios = 3\n").to_utf8_buffer())
	expect(await until(func() -> bool: return not _failures.is_empty(), 20.0), "a bad file was not noticed")
	expect_error([FILE + ":10", "radios"])
	await ticks(2)
	expect(
		terrain.get_height(Vector3.ZERO) == 20.0 and absf(solid_height(Vector3.ONE) - 20.0) < 0.001, "the world is gone"
	)

	_save(("\ufeff" + _level(40).replace("\n", "\r\n")).to_utf8_buffer(), FILE + ".new")
	DirAccess.rename_absolute(FILE + ".new", FILE)
	await _expect_level(40.0, "a save by rename, with a mark and CRLF")
	_save(PackedByteArray([0xff, 0xfe]) + _level(50).to_utf16_buffer())
	await _expect_level(50.0, "UTF-16")

	DirAccess.remove_absolute(FILE.get_base_dir().path_join("images/stamp.png"))
	_save((_level(50) + STAMP).to_utf8_buffer())
	expect(await until(func() -> bool: return _failures.size() == 2, 20.0), "a missing image was not noticed")
	expect_error(["stamp.png"])
	var image := Image.create_empty(8, 8, false, Image.FORMAT_L8)
	image.fill(Color.WHITE)
	image.save_png(FILE.get_base_dir().path_join("images/stamp.png"))
	await _expect_level(58.0, "saving the image")


func _level(metres: int) -> String:
	return TEXT + LEVEL % metres


func _save(bytes: PackedByteArray, path := FILE) -> void:
	FileAccess.open(path, FileAccess.WRITE).store_buffer(bytes)


func _expect_level(metres: float, after: String) -> bool:
	var loads := _loads
	var has_loaded := await until(func() -> bool: return _loads > loads, 5.0 if is_broken else 30.0)
	var height := terrain.get_height(Vector3.ZERO)
	return expect(has_loaded and absf(height - metres) < 0.001, "after %s the ground is at %f m" % [after, height])
