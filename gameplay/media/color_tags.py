"""Turns the colour tags that Pillow does not apply into an ICC profile, as Chromium reads them.

They are CICP (ITU-T H.273) in AVIF, HEIC and PNG, PNG's gAMA and cHRM, and BMP's embedded profile.
"""

import io
import re
import struct
from collections.abc import Iterable, Sequence

from PIL import Image

from gameplay.common.reporting import LocatedMessage
from gameplay.core.errors import InputError

_D65 = (0.3127, 0.329)
_D50_XYZ = (0.9642, 1.0, 0.8249)
_BRADFORD = ((0.8951, 0.2664, -0.1614), (-0.7502, 1.7135, 0.0367), (0.0389, -0.0685, 1.0296))
# By CICP code: the x and y of white, red, green and blue, in the order of PNG's cHRM.
_PRIMARIES = {
    **dict.fromkeys((1, 2), (*_D65, 0.64, 0.33, 0.3, 0.6, 0.15, 0.06)),  # sRGB, unspecified
    4: (0.31, 0.316, 0.67, 0.33, 0.21, 0.71, 0.14, 0.08),  # NTSC 1953
    5: (*_D65, 0.64, 0.33, 0.29, 0.6, 0.15, 0.06),  # PAL
    **dict.fromkeys((6, 7), (*_D65, 0.63, 0.34, 0.31, 0.595, 0.155, 0.07)),  # SMPTE C
    9: (*_D65, 0.708, 0.292, 0.17, 0.797, 0.131, 0.046),  # BT.2020
    11: (0.314, 0.351, 0.68, 0.32, 0.265, 0.69, 0.15, 0.06),  # DCI-P3
    12: (*_D65, 0.68, 0.32, 0.265, 0.69, 0.15, 0.06),  # Display P3
    22: (*_D65, 0.63, 0.34, 0.295, 0.605, 0.155, 0.077),  # EBU 3213
}
_SRGB_PRIMARIES = _PRIMARIES[1]
# A curve is the parameters (g, a, b, c, d) of y = (a * x + b) ** g if x >= d else c * x.
_SRGB_CURVE = (2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045)
_VIDEO_TRANSFERS = (1, 6, 14, 15)
_SRGB_TRANSFERS = (2, 13, *_VIDEO_TRANSFERS)
_GAMMAS = {4: 2.2, 5: 2.8, 8: 1.0}
_PNG_GAMMAS = _GAMMAS | dict.fromkeys(_VIDEO_TRANSFERS, 2.4)
_HDR_TRANSFERS = {16: "PQ", 18: "HLG"}


def get_icc_profile(image: Image.Image, data: bytes, name: str) -> bytes | None:
    """Return the ICC profile of `image`, freshly opened from `data`, or None for sRGB.

    Raises `InputError`, prefixed with `name`, for HDR or an unsupported colour space.
    """
    profile: bytes | None = image.info.get("icc_profile")
    if image.format == "PNG":
        return _get_png_profile(image, data, name)
    if image.format == "AVIF" and not profile:
        return _convert_cicp(*_read_avif_cicp(data), _GAMMAS, name)
    if (nclx := image.info.get("nclx_profile")) and not profile:
        codes = nclx["color_primaries"], nclx["transfer_characteristics"]
        return _convert_cicp(*codes, _GAMMAS, name)
    if image.format == "BMP" and data[14] == 124 and data[70:74] == b"DEBM":  # a V5 header
        offset, size = struct.unpack_from("<II", data, 126)
        return data[14 + offset :][:size]
    return profile


def _get_png_profile(image: Image.Image, data: bytes, name: str) -> bytes | None:
    """Return the profile from the first of: cICP, iCCP, sRGB, gAMA with any cHRM."""
    chunks_before_pixels = data[: image.tile[0].offset] if image.tile else b""  # type: ignore[attr-defined]
    if cicp := re.search(rb"\0\0\0\x04cICP(.)(.)\0\x01", chunks_before_pixels, re.DOTALL):
        return _convert_cicp(ord(cicp[1]), ord(cicp[2]), _PNG_GAMMAS, name)
    profile: bytes | None = image.info.get("icc_profile")
    gamma, primaries = image.info.get("gamma"), image.info.get("chromaticity")
    if profile or "srgb" in image.info or not gamma:
        return profile
    if not primaries and abs(gamma * 2.2 - 1) < 0.05:
        return None
    try:
        return _build_profile(primaries or _SRGB_PRIMARIES, (1 / gamma, 1, 0, 0, 0))
    except ValueError, ArithmeticError, struct.error:
        return None  # browsers ignore degenerate values


def _read_avif_cicp(data: bytes) -> tuple[int, int]:
    """Return (primaries, transfer) from the first `colr` box or the AV1 sequence header."""
    if box := re.search(rb"\0\0\0\x13colrnclx(..)(..)", data, re.DOTALL):
        return int.from_bytes(box[1]), int.from_bytes(box[2])
    import av

    with av.open(io.BytesIO(data), "r", "mov") as container:
        codec = container.streams.video[0].cctx
        return codec.color_primaries, codec.color_trc


def _convert_cicp(
    primaries: int, transfer: int, gammas: dict[int, float], name: str
) -> bytes | None:
    """Build the ICC profile for the CICP codes, or return None if they mean sRGB."""
    if transfer in _HDR_TRANSFERS:
        raise InputError(
            LocatedMessage(
                name, f"the image is HDR ({_HDR_TRANSFERS[transfer]}); export it as SDR, in sRGB"
            )
        )
    if primaries not in _PRIMARIES or transfer not in (*gammas, *_SRGB_TRANSFERS):
        raise InputError(
            LocatedMessage(
                name,
                f"its colour space (CICP primaries {primaries}, transfer {transfer}) "
                "is not supported; export it in sRGB",
            )
        )
    curve = (gammas[transfer], 1, 0, 0, 0) if transfer in gammas else _SRGB_CURVE
    if (_PRIMARIES[primaries], curve) == (_SRGB_PRIMARIES, _SRGB_CURVE):
        return None
    return _build_profile(_PRIMARIES[primaries], curve)


def _build_profile(chromaticities: Sequence[float], curve: Sequence[float]) -> bytes:
    """Build an ICC matrix profile, with the primaries adapted to D50 as ICC requires."""
    import numpy as np

    points = zip(chromaticities[::2], chromaticities[1::2])
    white, *primaries = (np.array([x / y, 1, (1 - x - y) / y]) for x, y in points)
    to_xyz = np.column_stack(primaries)
    to_xyz *= np.linalg.solve(to_xyz, white)
    cone_gains = np.dot(_BRADFORD, _D50_XYZ) / np.dot(_BRADFORD, white)
    to_d50 = np.linalg.inv(_BRADFORD) @ np.diag(cone_gains) @ _BRADFORD @ to_xyz
    tags = {b"wtpt": b"XYZ \0\0\0\0" + _pack_fixed_point(_D50_XYZ)}
    for channel, column in zip((b"r", b"g", b"b"), to_d50.T):
        tags[channel + b"XYZ"] = b"XYZ \0\0\0\0" + _pack_fixed_point(column)
        tags[channel + b"TRC"] = b"para\0\0\0\0\0\3\0\0" + _pack_fixed_point(curve)
    body_offset, table, body = 132 + 12 * len(tags), b"", b""
    for signature, tag in tags.items():
        table += signature + struct.pack(">II", body_offset + len(body), len(tag))
        body += tag
    size, version = body_offset + len(body), 0x04000000
    header = struct.pack(">I4xI12s12x4s28x", size, version, b"mntrRGB XYZ ", b"acsp")
    header = (header + _pack_fixed_point(_D50_XYZ)).ljust(128, b"\0")
    return header + struct.pack(">I", len(tags)) + table + body


def _pack_fixed_point(numbers: Iterable[float]) -> bytes:
    return b"".join(struct.pack(">i", round(number * 65536)) for number in numbers)
