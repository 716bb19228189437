"""Command-line options shared by `build` and `pack`."""

import argparse

from gameplay.common.files import FORCE_HELP
from gameplay.networks import NETWORKS
from gameplay.networks.selection import add_sdk_option


def add_build_options(parser: argparse.ArgumentParser, default_networks: str | None) -> None:
    default_suffix = f" (default: {default_networks})" if default_networks else ""
    parser.add_argument(
        "--network",
        action="append",
        required=not default_networks,
        metavar="A,B|all",
        help=f"any of {', '.join(NETWORKS)}; all selects every network{default_suffix}",
    )
    parser.add_argument("--store-url", metavar="URL", help="override each variant's storeUrl")
    add_sdk_option(parser)
    parser.add_argument("--force", action="store_true", help=FORCE_HELP)
