"""`playable pack`: build and check variants into one zip for a media buyer."""

import argparse
from functools import partial
from pathlib import Path

from gameplay.cli.build_options import add_build_options
from gameplay.cli.messages import EventPrinter, get_exit_status, print_messages
from gameplay.cli.video_options import add_video_options, read_video_options
from gameplay.core.errors import InputError
from gameplay.networks.selection import select_networks
from gameplay.video.options import VideoOptions


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "variants", nargs="+", type=Path, metavar="VARIANT", help="variant or level files"
    )
    add_build_options(parser, None)
    parser.add_argument(
        "--out", type=Path, required=True, metavar="FILE.zip", help="the zip to write"
    )
    parser.add_argument("--static", action="store_true", help="skip the run in a browser")
    parser.add_argument("--videos", action="store_true", help="add each creative's videos")
    add_video_options(parser)


def run(args: argparse.Namespace) -> int:
    """Write the zip. If any creative fails, write nothing and leave an existing zip unchanged."""
    from gameplay.design.studio import format_count
    from gameplay.packaging.pack.archive import PackRequest, pack_variants
    from gameplay.video.operation import record_pack_videos

    networks = select_networks(",".join(args.network), args.sdk_url)
    options = read_video_options(args)
    if options != VideoOptions() and not args.videos:
        raise InputError("--play, --seconds, --size and --language apply only with --videos")
    record_videos = partial(record_pack_videos, options) if args.videos else None
    request = PackRequest(
        args.variants, networks, args.out, args.store_url, args.static, args.force, record_videos
    )
    try:
        with EventPrinter() as print_event:
            creatives = pack_variants(request, print_event)
    except ExceptionGroup as group:
        print_messages(group.exceptions)
        return get_exit_status(group.exceptions)
    summary = (
        f"{format_count(len(creatives), 'creative')} on {format_count(len(networks), 'network')}"
    )
    if args.videos:
        summary += f", and {format_count(sum(len(item.videos) for item in creatives), 'video')}"
    print(f"{args.out.stat().st_size:>10,} bytes  {args.out}: {summary}")
    return 0
