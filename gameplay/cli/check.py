"""`playable check`: check built ads, including third-party ones, against a network's rules."""

import argparse
import json
from pathlib import Path

from gameplay.cli.messages import print_messages
from gameplay.core.errors import InputError
from gameplay.networks import NETWORKS, Network
from gameplay.networks.checker.package import Ad, read_package
from gameplay.networks.checker.verdict import CheckResult, check_ads
from gameplay.networks.selection import add_sdk_option, select_networks

_CHECKABLE_NETWORK_IDS = [
    network.id for network in NETWORKS.values() if network.formats != ("site",)
]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="an HTML or zip upload")
    parser.add_argument(
        "--network", required=True, help=f"one of {', '.join(_CHECKABLE_NETWORK_IDS)}"
    )
    add_sdk_option(parser)
    parser.add_argument("--static", action="store_true", help="skip the run in a browser")
    parser.add_argument("--strict", action="store_true", help="treat warnings as errors")
    parser.add_argument("--json", action="store_true", help="print one JSON object per file")


def run(args: argparse.Namespace) -> int:
    """Check each file. Return 2 if any is unreadable, else 1 if any does not pass, else 0."""
    network, *other_networks = select_networks(args.network, args.sdk_url)
    if other_networks or network.id not in _CHECKABLE_NETWORK_IDS:
        raise InputError(f"--network must be just one of {', '.join(_CHECKABLE_NETWORK_IDS)}")
    ads = _read_ads(args.files, network)
    status = 0 if len(ads) == len(set(args.files)) else 2
    check_results = check_ads([*ads.values()], is_static=args.static, is_strict=args.strict)
    for check_result, file in zip(check_results, ads):
        print(
            (_format_json if args.json else _format_text)(file, network, check_result), flush=True
        )
        status = max(status, 0 if check_result.status == "pass" else 1)
    return status


def _read_ads(files: list[Path], network: Network) -> dict[Path, Ad]:
    """Load `files`, printing an error for each unreadable one and continuing with the rest."""
    ads = {}
    for file in dict.fromkeys(files):
        try:
            ads[file] = Ad(read_package(file), network)
        except InputError as error:
            print_messages([error])
    return ads


def _format_json(file: Path, network: Network, check_result: CheckResult) -> str:
    return json.dumps(
        {
            "file": str(file),
            "network": network.id,
            "ok": check_result.status == "pass",
            "errors": check_result.errors,
            "warnings": check_result.warnings,
            "runSkipped": check_result.run_skip_reason,
            "runUnfinished": check_result.run_abort_reason,
        }
    )


def _format_text(file: Path, network: Network, check_result: CheckResult) -> str:
    lines = [f"error: {line}" for line in check_result.errors]
    lines += [f"warning: {line}" for line in check_result.warnings]
    if check_result.run_skip_reason:
        lines.append(f"The run in a browser was skipped: {check_result.run_skip_reason}")
    if check_result.run_abort_reason:
        lines.append(f"The run in a browser did not finish: {check_result.run_abort_reason}")
    return "\n".join([*lines, f"{file}: {_format_summary(network, check_result)}"])


def _format_summary(network: Network, check_result: CheckResult) -> str:
    if error_count := len(check_result.errors):
        return f"fails for {network.title}, with {error_count} error{'s' * (error_count > 1)}"
    if check_result.inconclusive_reason:
        hint = (
            "--static checks it without a run"
            if check_result.run_skip_reason
            else "try it on a device"
        )
        return f"has no verdict for {network.title}; {hint}"
    run_suffix = "" if check_result.run_skip_reason else " and a run against a mock host"
    return f"passes the static rules{run_suffix} for {network.title}"
