extends Check
## Two renderers give one view nearly the same colours, and its foreground is lit grass: `alike PICTURE PICTURE`.

## The most that the mean colour of a part of the picture may differ, from 0 to 1.
const TOLERANCE := 0.08
const PARTS := 4


func run() -> void:
	terrain.free()
	var images: Array[Image] = []
	for path in OS.get_cmdline_user_args().slice(1, 3):
		images.append(Image.load_from_file(path))
		images[-1].resize(PARTS, PARTS, Image.INTERPOLATE_LANCZOS)
		var grass := images[-1].get_pixel(PARTS - 1, PARTS - 1)
		expect(grass.g > grass.b + 0.15 and grass.v > 0.4 and grass.v < 0.7, "the grass of %s is %s" % [path, grass])
	if is_broken:
		images[0].srgb_to_linear()
	var gap: float = images[0].compute_image_metrics(images[1], false)["max"] / 255.0
	note("their mean colours differ by at most %.0f%%" % (100.0 * gap))
	expect(gap <= TOLERANCE, "the renderers differ")
