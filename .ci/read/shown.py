"""Holds what an engine shows to what was built. Exits with 1 if any file differs.

    blender.py FILE... | shown.py FILE...

It reads the `SHOWN` lines of blender.py or godot.gd. Each file lies in a build that has its `instances.jsonl`, and a
render is compared with that of the GLB beside it, which must come first.
"""

import json
import math
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Json = dict[str, Any]
# The most that a render may differ from the GLB's, as the mean over its channels from 0 to 1. An OBJ's palette and
# the renderer's noise take about half of it, and white ground takes over ten times as much.
MOST_COLOUR_ERROR = 0.03


def of_kind(shown: Json, kind: str) -> list[Json]:
    return [mesh for mesh in shown["meshes"] if mesh["material"].startswith(kind)]


def is_bridge(mesh: Json) -> bool:
    """A USDZ's is the child of the node that has the usual name."""
    return bool(mesh["name"].startswith(("bridges", "masonry")))


def ground_faults(shown: Json, manifest: Json) -> Iterator[str]:
    for kind, count in manifest["triangles"].items():
        if (found := sum(mesh["triangles"] for mesh in of_kind(shown, kind))) != count:
            yield f"{found} triangles of {kind}, and the manifest says {count}"
    for mesh in of_kind(shown, "ground"):
        chunk = [int(word.replace("n", "-")) for word in mesh["name"].split("_")[1:3]]
        west, north = (64 * at - zero for at, zero in zip(chunk, manifest["origin"]["metres"], strict=True))
        if math.dist(mesh["bounds"], [west, north, west + 64, north + 64]) > 0.01 or mesh.get("collapsed"):
            yield f"{mesh['name']} is deformed or out of place: {mesh['bounds']}"
    if not all(mesh.get("coloured", True) for mesh in shown["meshes"]):
        yield "a material ignores its vertices' colours"


def scatter_faults(shown: Json, folder: Path) -> Iterator[str]:
    listed = [json.loads(line)["position"] for line in (folder / "instances.jsonl").read_text().splitlines()]
    places = [mesh["at"] for mesh in of_kind(shown, "scatter") if not is_bridge(mesh)]
    by_cell: dict[tuple[int, ...], list[list[float]]] = {}
    for x, y, z in places:
        for cell in {(round(x + dx), round(z + dz)) for dx in (-0.01, 0.01) for dz in (-0.01, 0.01)}:
            by_cell.setdefault(cell, []).append([x, y, z])
    found = sum(any(math.dist(at, it) < 0.002 for it in by_cell.get((round(at[0]), round(at[2])), [])) for at in listed)
    if not len(listed) == len(places) == found:
        yield f"{len(places)} scattered objects, and {found} of the {len(listed)} that were built are in their places"


def water_faults(shown: Json, manifest: Json) -> Iterator[str]:
    """A heightfield's water mesh, in a world that its terrain covers exactly."""
    extent, side = manifest["extent"], manifest["chunk_size"]
    west, north = (side * at - zero for at, zero in zip(extent["at"], manifest["origin"]["metres"], strict=True))
    east, south = west + side * extent["size"][0], north + side * extent["size"][1]
    [mesh] = of_kind(shown, "water")
    if mesh["triangles"] != manifest["triangles"]["water"]:
        yield f"{mesh['triangles']} triangles of water, and the manifest says {manifest['triangles']['water']}"
    if not all(west - 0.1 <= x <= east + 0.1 and north - 0.1 <= z <= south + 0.1 for x, z in pairs(mesh["bounds"])):
        yield f"the water is out of place: {mesh['bounds']}"


def bridge_faults(shown: Json, folder: Path, manifest: Json) -> Iterator[str]:
    boxes = [mesh["bounds"] for mesh in shown["meshes"] if is_bridge(mesh)]
    crossings = json.loads((folder / "atlas.json").read_text())["crossings"]
    west, north = manifest["origin"]["metres"]
    for x, _, z in (point for it in crossings if it["kind"] == "bridge" for point in it["deck"][1:-1]):
        if not any(box[0] <= x - west <= box[2] and box[1] <= z - north <= box[3] for box in boxes):
            yield f"no bridge carries the road at ({x}, {z})"


def pairs(numbers: list[float]) -> Iterator[tuple[float, float]]:
    return zip(numbers[::2], numbers[1::2], strict=True)


def faults(shown: Json, renders: dict[Path, list[float]]) -> Iterator[str]:
    path = Path(shown["file"])
    folder = Path(path.parts[0])
    manifest = json.loads((folder / "manifest.json").read_text())
    if path.stem == "water_mesh":
        yield from water_faults(shown, manifest)
        return
    yield from bridge_faults(shown, folder, manifest)
    if path.stem == "bridge_mesh":
        if not all(mesh.get("solid", True) for mesh in shown["meshes"]):
            yield "a bridge has no collider"
        return
    yield from ground_faults(shown, manifest)
    # An OBJ has no nodes, so only its render shows where its objects stand.
    if path.suffix != ".obj":
        yield from scatter_faults(shown, folder)
    if pixels := shown.get("pixels"):
        both = zip(pixels, renders.setdefault(folder, pixels), strict=True)
        error = sum(abs(ours - theirs) for ours, theirs in both) / (len(pixels) * 3 / 4)
        print(f"{path}: its colours differ from the GLB's by {error:.3f}")
        if error > MOST_COLOUR_ERROR:
            yield "its colours are not the GLB's"


if __name__ == "__main__":
    reports = [json.loads(line.removeprefix("SHOWN ")) for line in sys.stdin if line.startswith("SHOWN ")]
    if [report["file"] for report in reports] != sys.argv[1:]:
        sys.exit(f"the engine showed only {[report['file'] for report in reports]} of {sys.argv[1:]}")
    first_renders: dict[Path, list[float]] = {}
    found = [f"{report['file']}: {fault}" for report in reports for fault in faults(report, first_renders)]
    sys.exit("\n".join(found[:20]) or None)
