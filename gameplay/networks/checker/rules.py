"""The entry point for all static rules."""

from collections.abc import Sequence

from gameplay.networks import Network
from gameplay.networks.checker.finding import Finding
from gameplay.networks.checker.markup_rules import check_markup
from gameplay.networks.checker.package import Package
from gameplay.networks.checker.package_rules import check_structure
from gameplay.networks.checker.sources import read_sources
from gameplay.networks.checker.text_rules import check_source_text


def check_package(package: Package, network: Network, calls: Sequence[str] = ()) -> list[Finding]:
    """Return the findings of every static rule for `package` on `network`.

    `calls` are the calls observed in a browser run, which need not appear in the source text.
    """
    findings = list(check_structure(package, network))
    if page := package.find_main_page(network):
        sources = read_sources(package)
        findings += check_markup(package, network, page, sources)
        findings += check_source_text(sources, network, calls)
    return findings
