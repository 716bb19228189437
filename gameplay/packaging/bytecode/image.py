"""The compressed ROMFS image in a page: a creative's data, followed by its bytecode.

The bytecode is deflated separately and the two streams are concatenated, so creatives with the same
modules share one compression. For the full game, and for each single-skin ad, the stream is
precompressed with zopfli.
"""

import base64
import hashlib
import json
import zlib
from collections.abc import Iterable, Mapping
from functools import cache

from gameplay.assets import ASSETS
from gameplay.core import registry
from gameplay.packaging.bytecode import romfs
from gameplay.packaging.bytecode.modules import (
    CANVAS_ENTRY,
    PRAISE,
    collect_bytecode,
    list_game_modules,
    list_optional_modules,
)
from gameplay.session.settings import AD_FLOW, CAMPAIGN_FLOW

_CACHE_FILE = ASSETS / "runtime/images.json"


def create_compressed_image(modules: Iterable[str], data: Mapping[str, bytes]) -> bytes:
    """Return the image as a zlib stream. `modules` are those that the game imports by name."""
    code, compressed_code = _get_code_streams(frozenset(modules))
    entries = romfs.encode_entries(data)
    prefix = romfs.encode_header(len(entries) + len(code)) + entries
    compressor = zlib.compressobj(9)
    checksum = zlib.adler32(prefix + code).to_bytes(4)
    return (
        compressor.compress(prefix)
        + compressor.flush(zlib.Z_SYNC_FLUSH)
        + compressed_code
        + checksum
    )


def store_images() -> None:
    """Precompress the bytecode of the full game and of each single-skin ad into `_CACHE_FILE`."""
    import zopfli.zlib

    codes = [_encode_modules([CAMPAIGN_FLOW, *list_game_modules(registry.GAME_IDS), PRAISE])]
    codes += [
        _encode_modules([AD_FLOW, registry.get_game_module(game), skin.module, PRAISE])
        for game in registry.GAME_IDS
        for skin in registry.list_skins(game)
    ]
    images = {
        _compute_cache_key(code): _load_cache().get(_compute_cache_key(code))
        or _encode_base64(zopfli.zlib.compress(code))
        for code in codes
    }
    _CACHE_FILE.write_text(json.dumps(images))


@cache
def _get_code_streams(modules: frozenset[str]) -> tuple[bytes, bytes]:
    """Return the ROMFS entries of `modules`, both uncompressed and as a raw deflate stream."""
    code = _encode_modules(modules)
    stored = _load_cache().get(_compute_cache_key(code))
    return code, (base64.b64decode(stored) if stored else zlib.compress(code, 9))[2:-4]


def _encode_modules(modules: Iterable[str]) -> bytes:
    return romfs.encode_entries(collect_bytecode([CANVAS_ENTRY, *modules], list_optional_modules()))


@cache
def _load_cache() -> dict[str, str]:
    return json.loads(_CACHE_FILE.read_bytes()) if _CACHE_FILE.is_file() else {}


def _compute_cache_key(code: bytes) -> str:
    return hashlib.sha256(code).hexdigest()[:24]


def _encode_base64(data: bytes) -> str:
    return base64.b64encode(data).decode()
