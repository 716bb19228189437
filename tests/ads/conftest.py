import json
from functools import cache

import pytest

from gameplay.cli.main import main
from gameplay.networks import NETWORKS
from gameplay.packaging.build_directory import BuildRequest, build_variants
from tests.ads.ad_tab import LINKS, VARIANTS, AdTab, read_page


@pytest.fixture(scope="session")
def build_ad(runtime, tmp_path_factory):
    """Return a cached function that builds one of `VARIANTS` for a network and returns its path."""
    directory = tmp_path_factory.mktemp("ads")

    @cache
    def build_once(network, variant="short"):
        file = directory / f"{variant}.json"
        file.write_text(json.dumps(VARIANTS[variant] | {"storeUrl": LINKS}))
        (row,) = build_variants(BuildRequest([file], [NETWORKS[network]], directory)).uploads
        return directory / row.path

    return build_once


@pytest.fixture
def ad_tab(chromium):
    """Return a tab factory. Fail the test if any tab logged an error or made a request."""
    tabs = []

    def open_tab(**options):
        tabs.append(AdTab(chromium, **options))
        return tabs[-1]

    yield open_tab
    for tab in tabs:
        tab.context.close()
    assert [problem for tab in tabs for problem in tab.errors + tab.requests] == []


@pytest.fixture
def open_ad(ad_tab, build_ad):
    """Return a function that opens a network's build against its mock host."""

    def open_build(network, variant="short", device=None, **options):
        return ad_tab(**(device or {})).load(
            read_page(build_ad(network, variant)), network, **options
        )

    return open_build


@pytest.fixture
def playable(capsys):
    """Return a function that runs the CLI and returns `(status, stdout, stderr)`."""

    def run(*argv):
        return main([str(argument) for argument in argv]), *capsys.readouterr()

    return run
