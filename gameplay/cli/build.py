"""`playable build`: build variants into upload files."""

import argparse
import json
from pathlib import Path

from gameplay.cli.build_options import add_build_options
from gameplay.cli.messages import EventPrinter, get_exit_status, print_messages
from gameplay.networks.selection import select_networks

_DEFAULT_NETWORKS = "html,pygbag"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "variants",
        nargs="*",
        type=Path,
        metavar="VARIANT",
        help="variant or level files (default: the built-in variant, with both games)",
    )
    add_build_options(parser, _DEFAULT_NETWORKS)
    parser.add_argument(
        "--out",
        type=Path,
        default=Path("build"),
        metavar="DIR",
        help="write to DIR/VARIANT/NETWORK/ (default: build)",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object for each build")


def run(args: argparse.Namespace) -> int:
    """Build each creative and print one line per upload.

    A failure does not stop other creatives.
    """
    from gameplay.packaging.build_directory import BuildRequest, build_variants

    networks = select_networks(",".join(args.network or [_DEFAULT_NETWORKS]), args.sdk_url)
    request = BuildRequest(args.variants, networks, args.out, args.store_url, args.force)
    with EventPrinter() as print_event:
        uploads, errors = build_variants(request, print_event)
    for upload in uploads:
        row = {key: value for key, value in upload._asdict().items() if key != "downscaled_files"}
        print(json.dumps(row) if args.json else f"{upload.bytes:>10,} bytes  {upload.path}")
    print_messages(errors)
    return get_exit_status(errors)
