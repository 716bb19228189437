"""Runs the benchmarks: `python -m benchmarks [PART...]`."""

import argparse
import importlib
from pathlib import Path

from benchmarks.harness import open_benchmark_context

BENCHMARK_NAMES = (
    "sizes startup busy pygbag frames scene memory desktop commands builds pack video editor"
    " verdicts duplicates levels"
)


def main() -> None:
    names = BENCHMARK_NAMES.split()
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "parts", nargs="*", metavar="PART", help=f"any of: {BENCHMARK_NAMES}; default all"
    )
    parser.add_argument("--tiny", action="store_true", help="smoke test with minimal workloads")
    parser.add_argument(
        "--against",
        type=Path,
        metavar="CHECKOUT",
        help="for levels and the first four: measure this checkout too. Its runtime must be built",
    )
    parser.add_argument("--skins", nargs="+", default=[], help="measure only these skins")
    parser.add_argument("--boards", nargs="+", default=[], help="for levels: more level files")
    args = parser.parse_args()
    if unknown := set(args.parts) - set(names):
        parser.error(f"there is no part {min(unknown)}")
    if args.against and not (args.against / "gameplay").is_dir():
        parser.error(f"{args.against} is not a checkout")
    with open_benchmark_context(args.tiny, args.against, args.skins) as bench:
        if unknown := set(args.skins) - {case.skin for case in bench.cases}:
            parser.error(f"there is no skin {min(unknown)}")
        for name in args.parts or names:
            print(f"\n== {name}", flush=True)
            module = importlib.import_module(f"benchmarks.{name}")
            if name == "levels":
                module.main(_build_levels_argv(args))
            else:
                module.run(bench)


def _build_levels_argv(args: argparse.Namespace) -> list[str]:
    argv = ["--boards", *args.boards] if args.boards else []
    argv += ["--against", str(args.against)] if args.against else []
    return argv + ["--tiny"] * bool(args.tiny)


if __name__ == "__main__":
    main()
