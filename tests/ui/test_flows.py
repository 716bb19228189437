"""Which flow a build gets, and that neither flow carries or runs the other's code."""

from pathlib import PurePosixPath

import pytest

from gameplay.hosts.offscreen.player import OffscreenPlayer
from gameplay.hosts.offscreen.recording_host import RecordingHost
from gameplay.networks import NETWORKS
from gameplay.packaging.bytecode import modules
from gameplay.packaging.staging import Stager
from gameplay.packaging.staging.build_kind import AD, CAMPAIGN, select_build_kind
from gameplay.variant.reader import parse_variants
from tests.support.boards import TRAY_LEVEL, TUBES, TUBES_WIN

STORE_URL = "https://example.com/app"
AD_PATHS = {"ui/ad", "session/ad_level_flow", "session/near_win"}
CAMPAIGN_PATHS = {
    "ui/campaign",
    "session/campaign_level_flow",
    "session/save_data",
    "session/saved_board",
}


def list_bundled_paths(host, kind):
    """Return the bundle's modules and packages, relative to `gameplay/` and with no suffix."""
    (variant,) = parse_variants(
        {"levels": [TRAY_LEVEL], "intro": "fail", "endCard": {"style": "overlay"}}
    )
    entries = Stager(variant).stage(host, kind, has_sound=False).modules
    if host == "canvas":
        files = modules.collect_bytecode([modules.CANVAS_ENTRY, *entries], modules.OPTIONAL_MODULES)
    else:
        files = modules.collect_sources(
            [*modules.PYGAME_ENTRIES, *entries], modules.OPTIONAL_MODULES
        )
    paths = [PurePosixPath(name).relative_to("gameplay").with_suffix("") for name in files]
    return {str(path) for path in paths} | {str(path.parent) for path in paths}


@pytest.mark.usefixtures("runtime")
@pytest.mark.parametrize("host", ["canvas", "pygame"])
@pytest.mark.parametrize(
    ("kind", "expected"), [(AD, AD_PATHS), (CAMPAIGN, CAMPAIGN_PATHS)], ids=["ad", "campaign"]
)
def test_bundle_carries_only_its_own_flow(host, kind, expected):
    assert list_bundled_paths(host, kind) & (AD_PATHS | CAMPAIGN_PATHS) == expected


@pytest.mark.parametrize(
    ("store_url", "network_id", "expected"),
    [
        (None, None, CAMPAIGN),
        (None, "html", CAMPAIGN),
        (None, "meta", AD),
        (STORE_URL, None, AD),
        (STORE_URL, "html", AD),
    ],
)
def test_select_build_kind_follows_store_link_and_network(store_url, network_id, expected):
    (variant,) = parse_variants({"levels": [TUBES], "storeUrl": store_url})
    assert select_build_kind(variant, NETWORKS.get(network_id)) is expected


def test_ad_flow_keeps_mute_across_replay_without_storage(staged):
    host = RecordingHost(staged(levels=[TUBES], storeUrl=STORE_URL))
    host.load = host.store = host.list_keys = lambda *_: pytest.fail("an ad accessed storage")
    ad = OffscreenPlayer(host, (390, 844))
    ad.tap("mute")
    ad.play(TUBES_WIN)
    ad.wait_for_screen("end")
    ad.tap("replay")
    assert ad.wait_for_screen("play")["muted"]


def test_ad_flow_emits_one_end_event_for_repeated_skips(offscreen):
    ad = offscreen(levels=[TUBES], storeUrl=STORE_URL)
    for _ in range(2):
        ad.app.handle("skip")
        ad.step()
    assert ad.snapshot()["screen"] == "end"
    assert [event for _, event in ad.host.events] == ["end"]


def test_campaign_flow_ignores_ad_network_requests(offscreen):
    game = offscreen(levels=[TUBES])
    expected = game.snapshot()
    game.app.handle("endCard", False)
    game.app.handle("skip")
    assert game.snapshot() == expected
