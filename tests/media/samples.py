"""Builds test images, ICC profiles and audio files, as users' tools would save them."""

import io
import itertools
import struct

import av
import numpy as np
import soundfile
from PIL import Image, TiffImagePlugin

D50 = (0.9642, 1.0, 0.8249)
DISPLAY_P3 = ((0.5151, 0.2412, -0.0011), (0.2920, 0.6922, 0.0419), (0.1571, 0.0666, 0.7841))


def encode_image(image, image_format="PNG", **options):
    file = io.BytesIO()
    image.save(file, image_format, **options)
    return file.getvalue()


def make_float_tiff(color, size=(16, 8)):
    """Return a solid-colour TIFF with 32-bit float samples, which Pillow cannot write."""
    channel_count, pixels = len(color), np.tile(np.array(color, "<f4"), size[0] * size[1]).tobytes()
    tags = TiffImagePlugin.ImageFileDirectory_v2()
    tag_values = {"IMAGEWIDTH": size[0], "IMAGELENGTH": size[1], "ROWSPERSTRIP": size[1]}
    tag_values |= {
        "BITSPERSAMPLE": (32,) * channel_count,
        "SAMPLEFORMAT": (3,) * channel_count,
        "COMPRESSION": 1,
    }
    tag_values |= {"SAMPLESPERPIXEL": channel_count, "PHOTOMETRIC_INTERPRETATION": 2}
    for name, value in (tag_values | {"STRIPOFFSETS": 0, "STRIPBYTECOUNTS": len(pixels)}).items():
        tags[getattr(TiffImagePlugin, name)] = value
    file = io.BytesIO()
    tags.save(file)
    return file.getvalue() + pixels


def make_gradient(size, noise=0, has_transparency=True):
    """Return an RGBA gradient. With `has_transparency`, only a central disc is opaque."""
    y, x = np.mgrid[0 : 1 : size[1] * 1j, 0 : 1 : size[0] * 1j]
    colors = np.dstack([x, y, (1 + np.sin(9 * x * y)) / 2]) * 255
    colors += np.random.default_rng(1).normal(0, noise, colors.shape)
    alpha = 255 * (np.hypot(x - 0.5, y - 0.5) < (0.6 if has_transparency else 1))
    return Image.fromarray(np.dstack([colors, alpha]).clip(0, 255).astype(np.uint8))


def make_wide_gamut_profile():
    """Return an ICC profile with Display P3 primaries and a gamma of 2.2."""
    tags = {f"{name}XYZ": _pack_xyz_tag(primary) for name, primary in zip("rgb", DISPLAY_P3)}
    return _build_profile(
        b"mntrRGB XYZ ", tags | {f"{name}TRC": _pack_gamma_tag(2.2) for name in "rgb"}
    )


def make_linear_grey_profile():
    return _build_profile(b"mntrGRAYXYZ ", {"kTRC": _pack_gamma_tag(1)})


def make_cmyk_profile(lab):
    """Return a CMYK profile that maps every full-coverage combination to the colour `lab`."""
    lab_bytes = bytes((round(lab[0] * 2.55), lab[1] + 128, lab[2] + 128))
    corners = [
        lab_bytes if any(coverages) else b"\xff\x80\x80"
        for coverages in itertools.product((0, 1), repeat=4)
    ]
    identity, ramp = _pack_fixed_point(1, 0, 0, 0, 1, 0, 0, 0, 1), bytes(range(256))
    table = b"mft1\0\0\0\0\4\3\2\0" + identity + ramp * 4 + b"".join(corners) + ramp * 3
    return _build_profile(b"scnrCMYKLab ", {"A2B0": table})


def _build_profile(spaces, tags):
    tags = tags | {"wtpt": _pack_xyz_tag(D50)}
    start, index, body = 132 + 12 * len(tags), b"", b""
    for name, data in tags.items():
        index += name.encode() + struct.pack(">II", start + len(body), len(data))
        body += data
    header = struct.pack(">I4xI12s12x4s28x", start + len(body), 0x02100000, spaces, b"acsp")
    return (
        (header + _pack_fixed_point(*D50)).ljust(128, b"\0")
        + struct.pack(">I", len(tags))
        + index
        + body
    )


def _pack_fixed_point(*numbers):
    return b"".join(struct.pack(">i", round(number * 65536)) for number in numbers)


def _pack_xyz_tag(color):
    return b"XYZ \0\0\0\0" + _pack_fixed_point(*color)


def _pack_gamma_tag(power):
    return b"curv\0\0\0\0" + struct.pack(">IH2x", 1, round(power * 256))


def make_tone(frequency, seconds=1, rate=48_000, phase=0):
    return 0.4 * np.sin(2 * np.pi * frequency * np.arange(round(seconds * rate)) / rate + phase)


def encode_wav(*channels, rate=48_000):
    file = io.BytesIO()
    soundfile.write(file, np.column_stack(channels), rate, "FLOAT", format="WAV")
    return file.getvalue()


class UnseekableOutput(io.BytesIO):
    """An output on which a muxer cannot go back to write the length into its header."""

    def seekable(self):
        return False


def encode_audio(channels, container, codec, rate=48_000, is_piped=False, options=None, **settings):
    """`options` are the muxer's, and `settings` are attributes of the encoder."""
    file, layout = (
        UnseekableOutput() if is_piped else io.BytesIO(),
        ("mono", "stereo")[len(channels) - 1],
    )
    with av.open(file, "w", container, container_options=options) as output:
        stream = output.add_stream(codec, rate, layout=layout)
        for key, value in settings.items():
            setattr(stream.cctx, key, value)
        frame = av.AudioFrame.from_ndarray(np.array(channels, np.float32), "fltp", layout)
        frame.rate, frame.pts = rate, 0
        output.mux(stream.encode(frame) + stream.encode())
    return file.getvalue()


def encode_aac(left, right, container="ipod"):
    """Return an M4A file, or a raw AAC stream if `container` is "adts"."""
    return encode_audio([left, right], container, "aac")
