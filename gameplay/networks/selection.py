"""Resolves the `--network` and `--sdk-url` options to `Network` records."""

import argparse
from urllib.parse import urlsplit

from gameplay.common.reporting import create_parameter_error
from gameplay.core.errors import InputError
from gameplay.core.values import format_value
from gameplay.networks import NETWORKS, Network


def add_sdk_option(parser: argparse.ArgumentParser) -> None:
    """Add `--sdk-url`, whose value goes to `select_networks`."""
    parser.add_argument(
        "--sdk-url", metavar="URL", help="override the URL of one network's SDK script"
    )


def select_networks(names: str, sdk_url: str | None = None) -> list[Network]:
    """Return the distinct networks in the comma-separated `names`; "all" selects every one.

    `sdk_url` overrides the SDK URL of a single network. Raises `InputError` for an unknown name.
    """
    requested_names = names.lower().replace(",", " ").split() or [names]
    network_ids = [
        network_id
        for name in requested_names
        for network_id in (NETWORKS if name == "all" else [name])
    ]
    networks = [_get_network(name) for name in dict.fromkeys(network_ids)]
    return networks if sdk_url is None else [_override_sdk_url(networks, sdk_url)]


def _get_network(name: str) -> Network:
    from gameplay.common.suggestions import format_suggestion

    if name not in NETWORKS:
        raise InputError(
            f"there is no network {format_value(name)}{format_suggestion(name, NETWORKS)}"
        )
    return NETWORKS[name]


def _override_sdk_url(networks: list[Network], url: str) -> Network:
    remote_sdk_ids = [
        network.id for network in NETWORKS.values() if urlsplit(network.sdk_url).netloc
    ]
    if len(networks) != 1 or networks[0].id not in remote_sdk_ids:
        raise create_parameter_error(
            "sdk-url", f"goes with just one of {', '.join(remote_sdk_ids)}"
        )
    if not url.startswith("https://") or not url.isprintable():
        raise create_parameter_error(
            "sdk-url", f"must start with https://, not {format_value(url)}"
        )
    return networks[0]._replace(sdk_url=url)
