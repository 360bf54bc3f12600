"""Holds `seamkit schema` to the `jsonschema` package: schema.py SEAMKIT WORLD...

Each world must pass. It must fail with any one key misspelt, and so must a block with any knob out of its range.
"""

import json
import subprocess
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from jsonschema import Draft7Validator

BLOCK = "block = [{ kit = 'forest', at = [0, 0] }]\n"
# Each breaks a rule between keys, or has a knob where it does not belong.
FAULTY = [
    "seed = 1",
    BLOCK + "auto = { size = 4, kits = ['reef'] }",
    BLOCK + "elevation = { heights = [[1]], file = 'a.png' }",
    BLOCK + "elevation = { heights = [[1]], encoding = 'terrarium' }",
    BLOCK + "elevation = { file = 'a.png', size = 9, spacing = 9 }",
    BLOCK + "edit = [{ kind = 'hole', at = [0, 0] }]",
    BLOCK + "edit = [{ kind = 'hole', at = [0, 0], radius = 2, size = 2 }]",
    BLOCK + "edit = [{ kind = 'hole', at = [0, 0], radius = 2, depth = 2 }]",
    BLOCK + "edit = [{ kind = 'road', points = [[0, 0], [9, 9]], colour = 'red' }]",
    "block = [{ kit = 'forrest', at = [0, 0] }]",
    "auto = { size = 4, kits = ['forrest'] }",
    "map = { rows = 'F', legend = { F = 'forrest' } }",
    "kits.forest.version = 1\nmap = { rows = 'F', legend = { F = { kit = 'forrest' } } }",
    BLOCK + "kits.forest.sha256 = 'ab'",
    BLOCK + "kits.'My Kit'.file = 'a.kit'",
    "block = [{ kit = 'forest', at = [0, 0], knobs = { pitch = 2 } }]",
    "block = [{ kit = 'reef', at = [0, 0], knobs = { autumn = 0.5 } }]",
    "map = { rows = 'F', legend = { F = { kit = 'forest', knobs = { autumn = 2 } } } }",
    "auto = { size = 4, kits = [{ kit = 'forest', knobs = { autumn = 2 } }] }",
]


def misspelt(value: object) -> Iterator[tuple[str, object]]:
    """Each key, and a copy in which that one has a letter too many."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield key, {name + "x" * (name == key): it for name, it in value.items()}
            yield from ((f"{key}.{path}", {**value, key: copy}) for path, copy in misspelt(inner))
    elif isinstance(value, list):
        for index, inner in enumerate(value):
            yield from ((path, [*value[:index], copy, *value[index + 1 :]]) for path, copy in misspelt(inner))


def is_ours(key: str) -> bool:
    """Whether a key is one of the file's, and not the name that its writer gave a kit."""
    return not (key.startswith("kits.") and key.count(".") == 1)


def settings(knob: dict[str, Any]) -> list[tuple[object, bool]]:
    """Values, each with whether the knob takes it."""
    ends = [(knob[end] + step, step == 0) for end, out in [("min", -1), ("max", 1)] if end in knob for step in (0, out)]
    return [(knob["default"], True), ("nonsense", False), *ends]


def cases(kits: list[dict[str, Any]], worlds: list[str]) -> Iterator[tuple[str, Any, bool]]:
    """Worlds, each with a name and whether it is sound."""
    for name in worlds:
        world = tomllib.loads(Path(name).read_text(encoding="utf-8"))
        yield name, world, True
        yield from ((f"{name} with {key} misspelt", copy, False) for key, copy in misspelt(world) if is_ours(key))
    yield from ((text, tomllib.loads(text), False) for text in FAULTY)
    for kit in kits:
        for knob in (knob for knob in kit["knobs"] if knob["name"] not in ("size", "pitch")):
            for value, sound in settings(knob):
                block = {"kit": kit["name"], "at": [0, 0], "knobs": {knob["name"]: value}}
                yield str(block), {"block": [block]}, sound


def main(seamkit: str, worlds: list[str]) -> None:
    schema = json.loads(subprocess.check_output([seamkit, "schema"]))
    Draft7Validator.check_schema(schema)
    validator = Draft7Validator(schema)
    verdicts = []
    for name, world, sound in cases(json.loads(subprocess.check_output([seamkit, "kits", "--json"])), worlds):
        error = next(validator.iter_errors(world), None)
        if sound != (error is None):
            sys.exit(f"error: the schema takes {name}" if error is None else f"error: {name}: {error.message}")
        verdicts.append(sound)
    print(f"jsonschema took {verdicts.count(True)} sound worlds, and refused {verdicts.count(False)} faulty ones.")


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
