"""Animated images: decoding as a browser does, limits, and quality levels."""

import base64
import io
import struct
import zlib
from itertools import pairwise
from random import Random

import numpy as np
import pytest
from PIL import Image, ImageDraw

from gameplay.core.errors import InputError
from gameplay.media.animation_decoder import MAX_FRAMES, decode_animation
from gameplay.media.animations import FINAL_FRAME_SECONDS, MAX_STAGED_PIXELS, convert_animation

COLORS = [(255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 0)]
FORMATS = ["GIF", "PNG", "WEBP"]
DECODE_IN_BROWSER = """async ([type, text]) => {
  const decoder = new ImageDecoder({ type, data: Uint8Array.fromBase64(text) });
  await Promise.all([decoder.tracks.ready, decoder.completed]);
  const frames = [];
  for (let frameIndex = 0; frameIndex < decoder.tracks.selectedTrack.frameCount; frameIndex++) {
    const { image } = await decoder.decode({ frameIndex });
    const [width, height] = [image.displayWidth, image.displayHeight];
    const context = new OffscreenCanvas(width, height).getContext("2d");
    context.drawImage(image, 0, 0);
    frames.push([[...context.getImageData(0, 0, width, height).data], image.duration / 1e6]);
    image.close();
  }
  return [frames, Math.min(decoder.tracks.selectedTrack.repetitionCount, 1000)];
}"""


def encode_frames(frames, image_format, **options):
    file = io.BytesIO()
    frames[0].save(
        file, image_format, save_all=True, append_images=frames[1:], lossless=True, **options
    )
    return file.getvalue()


def create_flat_frames(size=(20, 10)):
    return [Image.new("RGB", size, color) for color in COLORS]


def create_noise_frames(frame_count, side, mode="RGBA"):
    rng = np.random.default_rng(1)
    shape = (side, side, len(mode))
    return [Image.fromarray(rng.integers(0, 256, shape, np.uint8)) for _ in range(frame_count)]


def create_random_box(rng):
    left, top = rng.randrange(6), rng.randrange(6)
    return left, top, rng.randint(1, 8 - left), rng.randint(1, 8 - top)


def create_random_gif(rng):
    """Return an 8x8 GIF with random offsets, palettes, disposals, delays and transparency."""
    data = b"GIF89a" + struct.pack("<2H3B", 8, 8, 0x86, 1, 0) + rng.randbytes(384)
    if (repeat_count := rng.choice([None, 0, 2])) is not None:
        data += b"!\xff\x0bNETSCAPE2.0\3\1" + struct.pack("<HB", repeat_count, 0)
    for _ in range(5):
        flags = rng.randrange(4) << 2 | rng.randrange(2)
        data += b"!\xf9\4" + struct.pack("<BHBB", flags, rng.choice([0, 1, 2, 7]), 0, 0)
        box, palette = create_random_box(rng), rng.choice([b"", rng.randbytes(384)])
        # With 8-bit codes and under 126 pixels, LZW needs no compression.
        codes = bytes([128, *(rng.randrange(3) for _ in range(box[2] * box[3])), 129])
        data += b"," + struct.pack("<4HB", *box, 0x86 * bool(palette)) + palette
        data += bytes([7, len(codes), *codes, 0])
    return data + b";"


def create_random_png(rng):
    """Return an 8x8 palette APNG with random offsets, disposals, blending and translucency."""
    chunks = [
        (b"IHDR", struct.pack(">2I5B", 8, 8, 8, 3, 0, 0, 0)),
        (b"acTL", struct.pack(">2I", 5, rng.randrange(3))),
        (b"PLTE", rng.randbytes(12)),
        (b"tRNS", bytes([0, 128])),
    ]

    def create_pixels(width, height):
        rows = [[0, *(rng.randrange(4) for _ in range(width))] for _ in range(height)]
        return zlib.compress(b"".join(map(bytes, rows)))

    if has_poster := rng.random() < 0.5:
        chunks.append((b"IDAT", create_pixels(8, 8)))
    sequence_numbers = iter(range(10))
    for index in range(5):
        is_default_image = index == 0 and not has_poster
        left, top, width, height = (0, 0, 8, 8) if is_default_image else create_random_box(rng)
        timing = rng.choice([(0, 0), (1, 25), (5, 0)])
        control = (width, height, left, top, *timing, rng.randrange(3), rng.randrange(2))
        chunks.append((b"fcTL", struct.pack(">5I2H2B", next(sequence_numbers), *control)))
        pixels = create_pixels(width, height)
        chunks.append(
            (b"IDAT", pixels)
            if is_default_image
            else (b"fdAT", next(sequence_numbers).to_bytes(4) + pixels)
        )
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        len(body).to_bytes(4) + kind + body + zlib.crc32(kind + body).to_bytes(4)
        for kind, body in [*chunks, (b"IEND", b"")]
    )


def create_random_webp(rng):
    frames = [Image.new("RGBA", (8, 8)) for _ in range(5)]
    for frame in frames:
        left, top, width, height = create_random_box(rng)
        color = (*rng.randbytes(3), rng.choice([128, 255]))
        ImageDraw.Draw(frame).rectangle((left, top, left + width, top + height), color)
    durations = [rng.choice([10, 40, 250]) for _ in frames]
    return encode_frames(frames, "WEBP", duration=durations, loop=rng.randrange(3))


def premultiply_alpha(pixels):
    rgba = np.asarray(pixels, float).reshape(-1, 4)
    return np.column_stack([rgba[:, :3] * rgba[:, 3:] / 255, rgba[:, 3]])


@pytest.mark.parametrize(
    ("subtype", "create_file"),
    [("gif", create_random_gif), ("png", create_random_png), ("webp", create_random_webp)],
)
def test_decode_animation_equals_browser(tab, tmp_path, subtype, create_file):
    page_file = tmp_path / "page.html"
    page_file.write_text("<script>window.playable = true</script>")
    page = tab().open(page_file).page
    for seed in range(25):
        data = create_file(Random(seed))
        argument = [f"image/{subtype}", base64.b64encode(data).decode()]
        expected_frames, repeat_count = page.evaluate(DECODE_IN_BROWSER, argument)
        animation = decode_animation(data, "a")
        assert animation.play_count == (0 if repeat_count == 1000 else repeat_count + 1), seed
        for frame, (pixels, seconds) in zip(animation.frames, expected_frames, strict=True):
            difference = premultiply_alpha(frame.image) - premultiply_alpha(pixels)
            assert np.abs(difference).max() <= 3, seed
            # `ImageDecoder` reports the stored duration, which an <img> then clamps.
            assert frame.seconds == pytest.approx(seconds if seconds > 0.01 else 0.1), seed


@pytest.mark.parametrize("image_format", FORMATS)
def test_convert_animation_keeps_colors_and_durations(image_format):
    data = encode_frames(create_flat_frames(), image_format, duration=[40, 200, 10, 60], loop=0)
    images, timeline = convert_animation(data, "a", 128).best
    assert timeline == [(0, 0.04), (1, 0.2), (2, 0.1), (3, 0.06)]
    decoded = [Image.open(io.BytesIO(image.data)).convert("RGB") for image in images]
    assert [image.getcolors() for image in decoded] == [[(200, color)] for color in COLORS]


@pytest.mark.parametrize("image_format", [*FORMATS, "JPEG"])
def test_convert_animation_returns_none_for_still_image(image_format):
    file = io.BytesIO()
    create_flat_frames()[0].save(file, image_format)
    assert convert_animation(file.getvalue(), "a", 128) is None


def test_convert_animation_stops_on_last_frame_of_finite_loop():
    data = encode_frames(create_flat_frames()[:2], "WEBP", duration=50, loop=2)
    timeline = convert_animation(data, "a", 128).best.timeline
    assert timeline == [(0, 0.05), (1, 0.05), (0, 0.05), (1, FINAL_FRAME_SECONDS)]


def test_convert_animation_stores_repeated_frame_once():
    red, green, blue, _ = create_flat_frames()
    data = encode_frames([red, green, blue, green], "GIF", duration=50, loop=0)
    images, timeline = convert_animation(data, "a", 128).best
    assert (len(images), [index for index, _ in timeline]) == (3, [0, 1, 2, 1])


def test_convert_animation_limits_staged_pixels():
    data = encode_frames(create_flat_frames((2400, 1800)), "GIF", loop=0)
    images = convert_animation(data, "a", 2400).best.images
    total_pixels = sum(image.width * image.height for image in images)
    assert total_pixels == pytest.approx(MAX_STAGED_PIXELS, rel=0.01)


@pytest.mark.parametrize("mode", ["RGB", "RGBA"])
def test_animation_ladder_lowers_size_then_quality_then_frame_count(mode):
    data = encode_frames(create_noise_frames(13, 96, mode), "PNG", duration=50)
    ladder = convert_animation(data, "a", 128)
    levels = [ladder.get_encoding(level) for level in range(9)]
    shapes = [(level.images[0].width, len(level.images)) for level in levels]
    assert shapes[:6] == [(96, 13), (72, 13), (72, 13), (48, 13), (48, 13), (48, 7)]
    assert all(len(better.data) > len(worse.data) for better, worse in pairwise(levels[:6]))
    for level in levels:
        assert sum(seconds for _, seconds in level.timeline) == pytest.approx(0.65)


@pytest.mark.parametrize("image_format", FORMATS)
def test_decode_animation_rejects_too_many_frames(image_format):
    frames = [Image.new("RGB", (1, 1), COLORS[index % 2]) for index in range(MAX_FRAMES + 1)]
    assert decode_animation(encode_frames(frames[1:], image_format, duration=20), "a")
    with pytest.raises(InputError, match="a: the animation has more frames than the limit of 300"):
        decode_animation(encode_frames(frames, image_format, duration=20), "a")


def test_decode_animation_rejects_too_many_pixels_before_decoding():
    data = encode_frames(create_flat_frames() * 3, "GIF")
    with pytest.raises(InputError, match="12 frames of 5000x5000, past the limit"):
        decode_animation(data[:6] + struct.pack("<2H", 5000, 5000) + data[10:], "a")


@pytest.mark.parametrize("image_format", FORMATS)
def test_convert_animation_rejects_truncated_file(image_format):
    data = encode_frames(create_noise_frames(4, 32, "RGB"), image_format, duration=50)
    with pytest.raises(InputError, match="a: the image is damaged or truncated"):
        convert_animation(data[: len(data) * 7 // 8], "a", 128)


@pytest.mark.parametrize("create_file", [create_random_gif, create_random_png, create_random_webp])
def test_convert_animation_raises_only_input_error_for_corrupt_file(create_file):
    rng, error_count = Random(1), 0
    for _ in range(150):
        data = bytearray(create_file(rng))
        data[rng.randrange(12, len(data))] ^= 1 << rng.randrange(4)
        try:
            convert_animation(bytes(data[: rng.choice([None, rng.randrange(len(data))])]), "a", 128)
        except InputError:
            error_count += 1
    assert error_count
