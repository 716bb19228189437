"""Rasterises an SVG in a child process: a small file can overflow resvg's stack or take hours."""

import re
import subprocess
import sys
from pathlib import Path

from gameplay.common.reporting import LocatedMessage
from gameplay.core.errors import InputError

RENDER_TIMEOUT_SECONDS = 30
_XML_START = re.compile(rb"(\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*<")
_IMPORT_ROOT = Path(__file__).parents[2]


def is_xml(data: bytes) -> bool:
    return bool(_XML_START.match(data))


def rasterize_svg(data: bytes, name: str, target_size: int) -> bytes:
    """Render SVG `data` to a PNG whose longer side is `target_size` pixels.

    Raises `InputError`, prefixed with `name`.
    """
    command = [sys.executable, "-X", "utf8", "-m", "gameplay.media.svg_process", str(target_size)]
    try:
        process = subprocess.run(
            command,
            input=data,
            capture_output=True,
            timeout=RENDER_TIMEOUT_SECONDS,
            cwd=_IMPORT_ROOT,
        )
    except subprocess.TimeoutExpired:
        cause = f"drawing the SVG takes longer than the limit of {RENDER_TIMEOUT_SECONDS} seconds"
        raise InputError(LocatedMessage(name, f"{cause}; export it as PNG")) from None
    if process.returncode == 0:
        return process.stdout
    if process.returncode == 1:
        last_line = process.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise InputError(LocatedMessage(name, last_line))
    raise InputError(LocatedMessage(name, "the SVG is too complex to draw; export it as PNG"))
