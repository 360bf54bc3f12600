"""Prints what Blender shows of each file, as a line of JSON, and renders it from above: blender.py FILE...

Each is imported as the File menu does it. The render is FILE.png, and its pixels are in the JSON too.
"""

import json
import sys
from pathlib import Path
from typing import Any

import bpy
from mathutils import Vector

PIXELS = 192


def load(path: Path) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    importers = {
        ".glb": bpy.ops.import_scene.gltf,
        ".obj": bpy.ops.wm.obj_import,
        ".fbx": bpy.ops.wm.fbx_import,
        ".usdz": bpy.ops.wm.usd_import,
    }
    importers[path.suffix](filepath=str(path.resolve()))


def shown_meshes() -> list[dict[str, Any]]:
    """Places are in our axes, where Blender's y is -z."""
    shown = []
    for instance in bpy.context.evaluated_depsgraph_get().object_instances:
        thing, matrix = instance.object, instance.matrix_world
        if thing.type == "MESH" and matrix.determinant() != 0:
            corners = [matrix @ Vector(corner) for corner in thing.bound_box]
            xs, zs = [corner.x for corner in corners], [-corner.y for corner in corners]
            material = thing.material_slots[0].name
            shown.append(
                {
                    "name": thing.name,
                    "material": material,
                    "triangles": len(thing.data.polygons),
                    "collapsed": material.startswith("ground") and any(it.area == 0 for it in thing.data.polygons),
                    "at": [matrix.translation.x, matrix.translation.z, -matrix.translation.y],
                    "bounds": [min(xs), min(zs), max(xs), max(zs)],
                }
            )
    return shown


def render(meshes: list[dict[str, Any]], picture: Path) -> list[float]:
    """The ground under an even white sky, as sRGB from 0 to 1, with four numbers a pixel."""
    bounds = [mesh["bounds"] for mesh in meshes if not mesh["material"].startswith("scatter")]
    # A heightfield's bridges come in a file of their own.
    bounds = bounds or [mesh["bounds"] for mesh in meshes]
    west, north = (min(it[side] for it in bounds) for side in (0, 1))
    east, south = (max(it[side] for it in bounds) for side in (2, 3))
    scene = bpy.context.scene
    scene.camera = bpy.data.objects.new("camera", bpy.data.cameras.new("camera"))
    scene.collection.objects.link(scene.camera)
    scene.camera.location = ((west + east) / 2, -(north + south) / 2, 2000)
    lens = scene.camera.data
    lens.type, lens.ortho_scale, lens.clip_end = "ORTHO", max(east - west, south - north), 4000
    scene.world = bpy.data.worlds.new("sky")
    scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (1, 1, 1, 1)
    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 16, False
    scene.view_settings.view_transform = "Standard"
    scene.render.resolution_x = scene.render.resolution_y = PIXELS
    scene.render.filepath = str(picture.resolve())
    bpy.ops.render.render(write_still=True)
    return [round(value, 3) for value in bpy.data.images.load(scene.render.filepath).pixels[:]]


if __name__ == "__main__":
    for name in sys.argv[1:]:
        load(Path(name))
        meshes = shown_meshes()
        pixels = render(meshes, Path(f"{name}.png"))
        print("\nSHOWN", json.dumps({"file": name, "meshes": meshes, "pixels": pixels}), flush=True)
