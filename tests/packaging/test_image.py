"""The page's ROMFS image: two concatenated deflate streams that must decompress as one."""

import zlib
from random import Random

import pytest

from gameplay.core import registry
from gameplay.packaging.bytecode import image
from gameplay.packaging.bytecode.modules import (
    CANVAS_ENTRY,
    collect_bytecode,
    list_optional_modules,
)
from gameplay.packaging.bytecode.romfs import create_romfs_image
from gameplay.session.settings import AD_FLOW, CAMPAIGN_FLOW

pytestmark = pytest.mark.usefixtures("runtime")
MODULES = [registry.get_game_module("ball_sort"), registry.list_skins("ball_sort")[0].module]


@pytest.mark.parametrize("flow_module", [AD_FLOW, CAMPAIGN_FLOW])
def test_compressed_image_decompresses_to_full_romfs_image(flow_module):
    modules = [flow_module, *MODULES]
    code = collect_bytecode([CANVAS_ENTRY, *modules], list_optional_modules())
    for size in (0, 1, 2, 127, 128, 70_000):
        data = {"assets/a.json": Random(size).randbytes(size)}
        assert zlib.decompress(image.create_compressed_image(modules, data)) == create_romfs_image(
            code | data
        )


def test_compressed_image_reuses_bytecode_for_same_modules(monkeypatch):
    image.create_compressed_image(MODULES, {})
    monkeypatch.delattr(image, "collect_bytecode")
    assert b"other" in zlib.decompress(image.create_compressed_image(MODULES[::-1], {"other": b""}))
