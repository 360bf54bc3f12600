#!/usr/bin/env python3
"""Mutation testing of the contract's rule and of the checks. CI does not run it. It needs Linux and cargo-mutants.

    .ci/mutants.py [REGEX]     # the mutants whose names match; it prints each one that no test catches

cargo-mutants lists the mutants. Building each would take hours, so a copy of the tree gets all of them at once: each
function starts with a copy of its body for each of its mutants, and the variable MUTANT picks one when a test runs.
"""

import json
import os
import re
import resource
import subprocess
import sys
import zlib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / "target" / "mutants"
TREE = WORK / "tree"

RULE = ["rule.rs", "outline.rs", "chunk/heights.rs", "chunk/guard.rs", "kit/patch.rs", "kit/feature.rs"]
FILES = [*(f"contract/src/{file}" for file in RULE), "checker/src/checks/*.rs"]

# For the files that match, a test binary and filters on its tests, the quickest first. No pinned digest is among them.
TESTS = [
    ("contract/", "seamkit_contract", ["outline::"]),
    ("contract/", "contract", ["kits::"]),
    ("checker/", "seamkit_checker", ["checks::"]),
    ("scatter_", "seamkit_checker", ["survey::scatter_tests::"]),
    ("water_(edge|join|uphill)", "seamkit_checker", ["water_must_not", "a_pool_whose"]),
    ("seam_|edge_base|chunk_line|corner|ground_closed", "seamkit_checker", ["survey::tests::", "--skip=water_must"]),
    ("scatter_spacing|_knob|purity", "checker", ["scatter::"]),
    ("purity", "checker", ["impur"]),
    ("independence", "checker", ["counts_its_blocks"]),
    ("seam_|edge_base", "checker", ["a_hard_border", "one_step_on_one_edge"]),
    ("non_finite|overflow", "checker", ["faults_at_the_end"]),
    ("panic|mod", "checker", ["cannot_be_set_up"]),
]
MOST_CPU_SECONDS = 40
MOST_BYTES = 4 << 30

BUILD = """cargo test --no-run --message-format json -p seamkit-contract -p seamkit-checker
    --lib --test suite --config profile.dev.package.seamkit-checker.opt-level=0"""
SWITCH = """
#[inline(never)]
fn mutant() -> u32 {
    static ID: std::sync::OnceLock<u32> = std::sync::OnceLock::new();
    *ID.get_or_init(|| std::env::var("MUTANT").map_or(0, |id| id.parse().unwrap()))
}
"""


@dataclass(frozen=True)
class Mutant:
    name: str
    file: str
    # The line that opens its function's body, and the one that closes it, from 0.
    lines: tuple[int, int]
    body: str

    @property
    def id(self) -> int:
        return zlib.crc32((self.name + self.body).encode())


def listed() -> list[Mutant]:
    """Every mutant that lies in a function which runs."""
    command = ["cargo", "mutants", "--list", "--json", "--workspace", "--exclude-re=noise_fn"]
    command += [f"--file={file}" for file in FILES]
    found = json.loads(subprocess.check_output(command, cwd=ROOT))
    return [mutant for each in found if each["function"] and (mutant := mutant_of(each))]


def mutant_of(found: dict[str, Any]) -> Mutant | None:
    lines = (ROOT / found["file"]).read_text().splitlines(keepends=True)
    first, last = (found["function"]["span"][end]["line"] - 1 for end in ("start", "end"))
    opening = next(n for n in range(first, last) if lines[n].endswith("{\n") and "///" not in lines[n])
    if "const fn" in lines[opening]:
        return None
    start, end = (
        sum(map(len, lines[opening + 1 : place["line"] - 1])) + place["column"] - 1
        for place in (found["span"]["start"], found["span"]["end"])
    )
    body = "".join(lines[opening + 1 : last])
    return Mutant(found["name"], found["file"], (opening, last), body[:start] + found["replacement"] + body[end:])


def woven(text: str, mutants: list[Mutant]) -> str:
    """A file with its mutants in it. Each ends in a line that names it."""
    lines = text.splitlines(keepends=True)
    for opening, last in {mutant.lines for mutant in mutants}:
        # Two iterators have one type once they are collected.
        before, after = ("Vec::from_iter({", "}).into_iter()") if "-> impl Iterator" in lines[opening] else ("{", "}")
        own = [mutant for mutant in mutants if mutant.lines == (opening, last)]
        arms = "".join(f"{it.id} => return {before} // from {it.id}\n{it.body}{after}, // to\n" for it in own)
        lines[opening] += f"match crate::mutant() {{\n{arms}_ => {{}}\n}}\n{before}\n"
        lines[last] = f"{after}\n{lines[last]}"
    return "".join(lines)


def copy_tree(mutants: list[Mutant]) -> None:
    names = subprocess.check_output(["git", "ls-files", "-co", "--exclude-standard"], cwd=ROOT, text=True)
    for name in names.splitlines():
        content, copy = (ROOT / name).read_bytes(), TREE / name
        if own := [mutant for mutant in mutants if mutant.file == name]:
            content = woven(content.decode(), own).encode()
        if name in ("contract/src/lib.rs", "checker/src/lib.rs"):
            content += SWITCH.encode()
        if not copy.exists() or copy.read_bytes() != content:
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(content)


def culprit(error: dict[str, Any]) -> int:
    """The id of the mutant that a compiler's error lies in."""
    for span in error["spans"]:
        if span["is_primary"] and (file := TREE / span["file_name"]).exists():
            above = "\n".join(file.read_text().splitlines()[: span["line_start"]])
            if inside := re.search(r"// from (\d+)((?!// from |// to\n).)*\Z", above, re.DOTALL):
                return int(inside[1])
    sys.exit(error["rendered"])


def is_test_binary(message: dict[str, Any]) -> bool:
    return bool(message.get("executable") and message["profile"]["test"])


def binary_name(message: dict[str, Any]) -> str:
    """Every crate's integration tests are called `suite`, so those go by their crate's folder."""
    name: str = message["target"]["name"]
    return Path(message["manifest_path"]).parent.name if name == "suite" else name


def build(mutants: list[Mutant]) -> tuple[dict[str, str], set[int]]:
    """The test binaries by name, and the ids of the mutants that do not compile."""
    record = WORK / "unviable.json"
    unviable = set(json.loads(record.read_text()) if record.exists() else [])
    while True:
        copy_tree([mutant for mutant in mutants if mutant.id not in unviable])
        done = subprocess.run([*BUILD.split(), "--target-dir", WORK], cwd=TREE, stdout=subprocess.PIPE, text=True)
        messages = [json.loads(line) for line in done.stdout.splitlines()]
        if done.returncode == 0:
            return {binary_name(it): it["executable"] for it in messages if is_test_binary(it)}, unviable
        said = [it["message"] for it in messages if it["reason"] == "compiler-message"]
        unviable |= {culprit(it) for it in said if it["level"] == "error" and it["spans"]} or sys.exit(2)
        record.write_text(json.dumps(list(unviable)))


def limit() -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_CPU_SECONDS, MOST_CPU_SECONDS))
    resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))


def outcome(binaries: dict[str, str], file: str, mutant: int) -> str:
    """Runs a file's tests up to the first that fails."""
    env = os.environ | {"MUTANT": str(mutant), "RAYON_NUM_THREADS": "1"}
    for binary, filters in (test[1:] for test in TESTS if re.search(test[0], file)):
        command = [binaries[binary], "--test-threads=1", *filters]
        out, err = subprocess.PIPE, subprocess.DEVNULL
        with subprocess.Popen(command, env=env, stdout=out, stderr=err, text=True, preexec_fn=limit) as tests:
            if any(line.endswith("FAILED\n") for line in tests.stdout or []):
                tests.kill()
                return "caught"
        if tests.returncode != 0:
            return "timeout" if tests.returncode == -9 else "caught"
    return "missed"


def main() -> None:
    mutants = listed()
    binaries, unviable = build(mutants)
    chosen = [mutant for mutant in mutants if re.search("".join(sys.argv[1:2]), mutant.name)]
    counts: Counter[str] = Counter()
    for file in sorted({mutant.file for mutant in chosen}):
        if outcome(binaries, file, 0) != "missed":
            sys.exit(f"the tests of {file} fail with no mutant")
        for mutant in (mutant for mutant in chosen if mutant.file == file):
            result = "unviable" if mutant.id in unviable else outcome(binaries, file, mutant.id)
            counts[f"{file.split('/')[0]} {result}"] += 1
            if result in ("missed", "timeout"):
                print(result, mutant.name, flush=True)
    print(", ".join(f"{kind}: {count}" for kind, count in sorted(counts.items())))


if __name__ == "__main__":
    main()
