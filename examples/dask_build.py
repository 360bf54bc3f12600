"""Builds a world in shards on a Dask cluster, and merges them.

    pip install distributed
    python examples/dask_build.py examples/worlds/continent.toml --out out --shards 16 --format glb,heightmap

The flags of `seamkit build` go to it, before or after the world. Without --scheduler it starts workers on this machine,
which listen on 127.0.0.1 alone. On a cluster, every worker needs seamkit, and must find the world and the output folder
under the same paths as this machine does.
"""

import argparse
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

from distributed import Client, LocalCluster, as_completed

# The flags of `seamkit build` that take a value, which must not be taken for the world.
VALUE_FLAGS = ["--region", "--format", "--tile-size", "--pitch", "--shading", "--origin", "--uv-repeat", "--threads"]
# Those that `seamkit merge` takes too.
MERGE_FLAGS = ["--region", "--no-preview", "--overwrite"]


def build_shard(command: list[str], shard: str) -> str:
    """Runs on a worker. A shard that runs again keeps the tiles that it had finished."""
    run = subprocess.run([*command, "--shard", shard], capture_output=True, text=True, check=False)
    if run.returncode != 0:
        raise RuntimeError(f"shard {shard} ended with code {run.returncode}\n{run.stderr}")
    return " ".join(line for line in run.stdout.splitlines() if line.startswith(("Built", "Wrote")))


def local_cluster(workers: int) -> LocalCluster:
    """Dask's own defaults would serve its status pages on every network."""
    quiet = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    return LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        processes=True,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs=quiet,
    )


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("give a whole number from 1 up")
    return int(text)


def joined(words: list[str]) -> list[str]:
    """Makes one word of each flag and its value: `--origin -3,2` becomes `--origin=-3,2`."""
    rest = iter(words)
    return [f"{word}={next(rest, '')}" if word in VALUE_FLAGS else word for word in rest]


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter, allow_abbrev=False
    )
    parser.add_argument("world", type=Path)
    parser.add_argument("--out", type=Path, default=Path("out"))
    parser.add_argument("--shards", type=positive, default=16, help="a few for each worker (default: 16)")
    parser.add_argument("--tries", type=positive, default=3, help="how often a shard may run (default: 3)")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="a running cluster, such as tcp://HOST:8786")
    parser.add_argument("--workers", type=positive, default=2, help="without --scheduler (default: 2)")
    parser.add_argument("--seamkit", default="seamkit", metavar="PROGRAM", help="the program with your kits")
    args, flags = parser.parse_known_args(joined(sys.argv[1:]))
    where = [str(args.world.resolve()), "--out", str(args.out.resolve())]

    with ExitStack() as stack:
        client = stack.enter_context(Client(args.scheduler or stack.enter_context(local_cluster(args.workers))))
        # Dask itself sends the shards of a worker that dies to another. `retries` is for shards that fail.
        command, retries = [args.seamkit, "build", *where, *flags], args.tries - 1
        shards = [f"{number}/{args.shards}" for number in range(1, args.shards + 1)]
        futures = [client.submit(build_shard, command, shard, retries=retries, pure=False) for shard in shards]
        for future in as_completed(futures):
            if future.status == "error":
                print(f"error: {future.exception()}\nRun this again to resume.", file=sys.stderr)
                return 2
            print(future.result(), flush=True)

    shared = [flag for flag in flags if flag.partition("=")[0] in MERGE_FLAGS]
    return subprocess.run([args.seamkit, "merge", *where, *shared], check=False).returncode


if __name__ == "__main__":
    sys.exit(main())
