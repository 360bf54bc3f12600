"""Reads mesh files through assimp, and holds them to their build's manifest. Exits with 1 if any differs.

    weld.py LIBASSIMP FILE...

The ground is welded by exact position, and may be open only round the world, which must be a rectangle, and round
the rectangles that a `holes.json` beside the manifest lists as `[west, north, east, south]`. Each level of detail is
welded by itself, and all must end on the same edges.
"""

import ctypes
import json
import re
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

VALIDATE = 0x400  # aiProcess_ValidateDataStructure

Point = tuple[float, ...]
Triangle = list[Point]


def triangles(assimp: ctypes.CDLL, path: Path) -> dict[str, list[Triangle]]:
    """The triangles of each material, in the file's frame. Coarser levels are `ground1` and `ground2`."""
    assimp.aiImportFile.restype = ctypes.c_void_p
    assimp.aiGetErrorString.restype = ctypes.c_char_p
    scene = ctypes.c_void_p(assimp.aiImportFile(bytes(path), VALIDATE))
    with tempfile.TemporaryDirectory() as folder:
        # Its own OBJ has every node's transform applied, and enough digits for any `f32`.
        copy = Path(folder, "copy.obj")
        if not scene or assimp.aiExportScene(scene, b"obj", bytes(copy), 0) != 0:
            sys.exit(f"{path}: assimp cannot read it: {assimp.aiGetErrorString().decode()}")
        lines = copy.read_text().splitlines()
    points: list[Point] = []
    found: dict[str, list[Triangle]] = defaultdict(list)
    material = level = ""
    for line in lines:
        match line.split():
            case ["v", x, y, z, *_]:
                points.append((float(x), float(y), float(z)))
            # Assimp names an object's further meshes after their materials.
            case ["g", name] if not name.startswith("ground_"):
                level = "".join(re.findall(r"_LOD([12])$", name))
            case ["usemtl", name]:
                # An OBJ has a material for each colour, such as `ground_6a4`.
                material = name.split("_")[0]
            case ["f", *corners]:
                found[material + level].append([points[int(corner.split("/")[0]) - 1] for corner in corners])
    return found


def lies_on(rectangle: list[float], a: Point, b: Point) -> bool:
    """Whether an edge runs along a side of the rectangle."""
    west, north, east, south = rectangle
    along = (a[0] == b[0] and a[0] in (west, east)) or (a[2] == b[2] and a[2] in (north, south))
    return along and all(west <= x <= east and north <= z <= south for x, _, z in (a, b))


def faults(assimp: ctypes.CDLL, path: Path) -> list[str]:
    manifest = json.loads(path.with_name("manifest.json").read_text())
    meshes = triangles(assimp, path)
    counts = manifest["triangles"]
    # In a GLB, only level 0 is in the scene.
    levels = [1, 2] if manifest["lod"] and path.suffix != ".glb" else []
    counts |= {f"ground{n}": sum(chunk["triangles"][n] for chunk in manifest["lod"]) for n in levels}
    found = [
        f"{len(meshes[material])} triangles of {material}, and the manifest says {count}"
        for material, count in counts.items()
        if len(meshes[material]) != count
    ]
    if bool(meshes["scatter"]) != bool(manifest["instances"]):
        found.append(f"{len(meshes['scatter'])} triangles of scatter for {manifest['instances']} objects")

    side, extent = manifest["chunk_size"], manifest["extent"]
    west, north = (side * at - zero for at, zero in zip(extent["at"], manifest["origin"]["metres"], strict=True))
    east, south = west + side * extent["size"][0], north + side * extent["size"][1]
    holes = path.with_name("holes.json")
    rims = [[west, north, east, south], *(json.loads(holes.read_text()) if holes.exists() else [])]
    ends = []
    for ground in ["ground", *(f"ground{n}" for n in levels)]:
        edges = Counter(edge for a, b, c in meshes[ground] for edge in [(a, b), (b, c), (c, a)])
        ends.append({(a, b) for a, b in edges if not edges[b, a]})
        for (a, b), count in edges.items():
            if count != 1 or edges[b, a] != (0 if any(lies_on(rim, a, b) for rim in rims) else 1):
                found.append(f"the {ground} is open or doubled from {a} to {b}")
    if any(other != ends[0] for other in ends):
        found.append("the levels do not end on the same edges")
    return found[:10]


if __name__ == "__main__":
    library = ctypes.CDLL(sys.argv[1])
    sys.exit("\n".join(f"{path}: {fault}" for path in sys.argv[2:] for fault in faults(library, Path(path))) or None)
