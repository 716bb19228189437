"""The game's part of a page: the embedded data, the canvas host and the boot call."""

import base64
import json
import zlib
from collections import Counter
from typing import NamedTuple

from gameplay.assets import FONT_NAMES
from gameplay.common.js_bundler import HOST_DIRECTORY, load_script
from gameplay.core.values import Json
from gameplay.graphics.sprites import Z_CLIPPED
from gameplay.graphics.text_layout import RIGHT_TO_LEFT
from gameplay.hosts.constants import (
    MUSIC_VOLUME,
    TEXT_BASELINE_OFFSET,
    VIEWPORT_POLL_INTERVAL_MS,
    WHEEL_ZOOM_FACTOR,
)
from gameplay.packaging.bytecode.image import create_compressed_image
from gameplay.packaging.bytecode.interpreter import WASM
from gameplay.packaging.bytecode.modules import CANVAS_ENTRY
from gameplay.packaging.notices import get_notices_comment
from gameplay.packaging.staging import StagedBuild

_IMAGE_MIME_TYPES = {".png": "image/png", ".jpg": "image/jpeg"}


class Payload(NamedTuple):
    markup: str  # the data; it and the bridge script must precede the two scripts
    host_script: str
    boot_script: str
    sizes: dict[str, int]  # the bytes that each part adds to a page


class _BlobTable:
    """Binary data embedded as hidden elements, which `readBlob` in payload.js reads by index."""

    def __init__(self) -> None:
        self.tags: list[str] = []
        self.sizes: Counter[str] = Counter()

    def add(self, part: str, data: bytes) -> int:
        self.tags.append(f'<div hidden data-playable="{_encode_base64(data)}"></div>')
        self.sizes[part] += len(self.tags[-1])
        return len(self.tags) - 1

    def add_compressed(self, part: str, deflated: bytes) -> dict[str, int]:
        return {"index": self.add(part, deflated), "size": len(zlib.decompress(deflated))}


def get_host_constants() -> Json:
    """Return the Python constants that the canvas host's JavaScript also uses."""
    return {
        "entryModule": CANVAS_ENTRY,
        "clippedDepth": Z_CLIPPED,
        "fontNames": ",".join(FONT_NAMES),
        "baselineOffset": TEXT_BASELINE_OFFSET,
        "rightToLeftMark": RIGHT_TO_LEFT,
        "wheelZoomFactor": WHEEL_ZOOM_FACTOR,
        "viewportPollIntervalMs": VIEWPORT_POLL_INTERVAL_MS,
    }


def create_canvas_payload(staged: StagedBuild) -> Payload:
    """Return the payload of `staged`, which must be staged for the canvas host."""
    files, blobs = staged.files, _BlobTable()
    data = {f"assets/{name}": file for name, file in files.items() if name.endswith(".json")}
    image = create_compressed_image(staged.modules, data)
    sounds = _select_files(files, "sounds/", ".mp3")
    image_urls = {
        name: create_image_url(name, file)
        for name, file in _select_files(files, "pictures/").items()
    }
    parts = {
        "wasm": blobs.add_compressed("interpreter", WASM.read_bytes()),
        "romfs": blobs.add_compressed("game and levels", image),
        "sounds": {name: blobs.add("sounds", file) for name, file in sounds.items()},
        "music": {
            "name": "music",
            "volume": MUSIC_VOLUME,
            "loopSeconds": [*map(float, files["sounds/music.txt"].split())],
        },
        "imageUrls": image_urls,
        "constants": get_host_constants(),
    }
    host = get_notices_comment() + load_script(HOST_DIRECTORY / "main.js")
    boot = create_payload_script(parts) + "playableBoot(playableBridge.payload);"
    sizes = {f"pictures: {name}": len(url) for name, url in image_urls.items()}
    sizes |= {**blobs.sizes, "host script": len(host)}
    return Payload("".join(blobs.tags), host, boot, sizes)


def create_payload_script(parts: Json) -> str:
    """Return the script that stores `parts` on the bridge, where the fallback card reads images."""
    return f"playableBridge.payload={json.dumps(parts, separators=(',', ':'))};"


def create_image_url(file_name: str, data: bytes) -> str:
    return f"data:{_IMAGE_MIME_TYPES[file_name[-4:]]};base64,{_encode_base64(data)}"


def _select_files(files: dict[str, bytes], directory: str, suffix: str = "") -> dict[str, bytes]:
    return {
        name.removeprefix(directory).removesuffix(suffix): file
        for name, file in sorted(files.items())
        if name.startswith(directory) and name.endswith(suffix)
    }


def _encode_base64(data: bytes) -> str:
    return base64.b64encode(data).decode()
