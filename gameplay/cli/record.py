"""`playable record`: record videos of the game, or store screenshots."""

import argparse
from pathlib import Path

from gameplay.cli.messages import EventPrinter
from gameplay.cli.video_options import add_video_options, read_video_options
from gameplay.common.files import FORCE_HELP
from gameplay.video.operation import RecordRequest, record_variant
from gameplay.video.options import PRESETS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_argument = parser.add_argument
    add_argument("variant", type=Path, metavar="VARIANT", help="a variant or a level file")
    add_argument(
        "--out",
        type=Path,
        metavar="FILE.mp4",
        help="where there are several, each name gains its creative, size or language",
    )
    add_argument("--stills", type=Path, metavar="DIR", help="write four store screenshots here")
    add_argument(
        "--creative",
        action="append",
        default=[],
        metavar="NAME",
        help="record only this creative of a matrix; may be repeated",
    )
    add_argument("--preset", choices=PRESETS, help="record the full game, as an App Store preview")
    add_argument("--force", action="store_true", help=FORCE_HELP)
    add_video_options(parser)


def run(args: argparse.Namespace) -> int:
    options = read_video_options(args)._replace(preset=args.preset)
    request = RecordRequest(args.variant, args.out, args.stills, options, args.creative, args.force)
    with EventPrinter() as print_event:
        paths = record_variant(request, print_event)
    for path in paths:
        print(f"{path.stat().st_size:>10,} bytes  {path}")
    return 0
