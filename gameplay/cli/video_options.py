"""The video flags that `record` and `pack` share."""

import argparse

from gameplay.variant.video import DEFAULT_SECONDS, PLAY_MODES
from gameplay.video.options import DEFAULT_SIZE, VideoOptions, parse_seconds, parse_size


def add_video_options(parser: argparse.ArgumentParser) -> None:
    add_argument = parser.add_argument_group("video options").add_argument
    add_argument("--play", choices=PLAY_MODES, help="default: the variant's, or else win")
    add_argument(
        "--seconds", metavar="N", help=f"default: the variant's, or else {DEFAULT_SECONDS}"
    )
    size_help = "one video for each; default: {}x{}".format(*DEFAULT_SIZE)
    add_argument("--size", metavar="WxH,...", help=size_help)
    add_argument(
        "--language",
        metavar="TAG,...",
        help="one video for each; default: English, or else the variant's first",
    )


def read_video_options(args: argparse.Namespace) -> VideoOptions:
    return VideoOptions(
        play_mode=args.play,
        seconds=None if args.seconds is None else parse_seconds(args.seconds),
        sizes=tuple(map(parse_size, _split_list(args.size))),
        languages=_split_list(args.language),
    )


def _split_list(text: str | None) -> tuple[str, ...]:
    """Return the items of the comma-separated `text`, which may end with a comma."""
    items = [] if text is None else text.strip().removesuffix(",").split(",")
    return tuple(item.strip() for item in items)
