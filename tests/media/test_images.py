"""Image conversion preserves appearance, in every supported format and colour space."""

import base64
import io
from pathlib import Path
from random import Random

import numpy as np
import pytest
from PIL import Image, ImageDraw

from gameplay.core.errors import InputError
from gameplay.media.dominant_colors import find_dominant_colors
from gameplay.media.images import convert_image
from tests.media.samples import (
    encode_image,
    make_cmyk_profile,
    make_float_tiff,
    make_gradient,
    make_linear_grey_profile,
    make_wide_gamut_profile,
)
from tests.support.boards import TRAY_LEVEL

# 64x32, red on the left and blue on the right, with metadata to rotate it 90 degrees clockwise.
HEIC = Path(__file__).with_name("turned.heic").read_bytes()
RED_SQUARE = '<rect width="20" height="10" fill="#e02030"/>'


def convert_to_rgba(data, max_size=1280, treatment="plain"):
    result = convert_image(data, "it", max_size, treatment).best
    return Image.open(io.BytesIO(result.data)).convert("RGBA")


def get_converted_color(image, image_format="PNG", **options):
    return convert_to_rgba(encode_image(image, image_format, **options)).getpixel((4, 4))


def make_solid_image(mode, color):
    return Image.new(mode, (16, 16), color)


def make_svg(body=RED_SQUARE, size='viewBox="0 0 20 10"'):
    namespaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:x="http://www.w3.org/1999/xlink"'
    return f"<svg {namespaces} {size}>{body}</svg>".encode()


def test_convert_image_rotates_downscales_and_strips_metadata():
    exif = Image.Exif()
    exif[0x0112], exif[0x010F] = 6, "SecretCam"
    photo = encode_image(Image.new("CMYK", (4000, 2000)), "JPEG", exif=exif, comment="SecretNote")
    assert convert_to_rgba(photo).size == (640, 1280)
    assert b"Secret" not in convert_image(photo, "it", 1280).best.data


def test_convert_image_removes_plain_background_when_tinted():
    photo = Image.new("RGB", (300, 300), "white")
    photo.paste("red", (110, 50, 190, 250))
    car = convert_to_rgba(encode_image(photo, "JPEG"), 192, "tinted")
    assert car.width / car.height == pytest.approx(0.4, abs=0.06)


@pytest.mark.parametrize("has_transparency", [True, False])
def test_convert_image_keeps_gradient_lossless(has_transparency):
    logo = make_gradient((600, 400), has_transparency=has_transparency)
    assert convert_to_rgba(encode_image(logo), 720, "trimmed").tobytes() == logo.tobytes()


def test_convert_image_encodes_photo_as_near_lossless_jpeg():
    photo = make_gradient((720, 1280), noise=2, has_transparency=False)
    assert convert_image(encode_image(photo), "it", 1280).best.suffix == ".jpg"
    assert np.abs(np.asarray(convert_to_rgba(encode_image(photo)), int) - photo).mean() < 1.5


@pytest.mark.parametrize("image_format", ["PNG", "JPEG", "TIFF", "WEBP", "AVIF"])
def test_convert_image_applies_wide_gamut_profile(image_format):
    actual = get_converted_color(
        make_solid_image("RGB", (200, 100, 80)),
        image_format,
        icc_profile=make_wide_gamut_profile(),
        quality=100,
    )
    assert actual == pytest.approx((215, 92, 71, 255), abs=4)


def test_convert_image_applies_profile_to_translucent_and_indexed_images():
    translucent, indexed = (
        make_solid_image("RGBA", (200, 100, 80, 99)),
        make_solid_image("RGB", (200, 100, 80)).quantize(),
    )
    assert get_converted_color(translucent, icc_profile=make_wide_gamut_profile()) == pytest.approx(
        (215, 92, 71, 99), abs=2
    )
    assert get_converted_color(indexed, icc_profile=make_wide_gamut_profile())[:3] == pytest.approx(
        (215, 92, 71), abs=2
    )


@pytest.mark.parametrize(
    "image",
    [
        make_solid_image("L", 128),
        make_solid_image("LA", (128, 255)),
        make_solid_image("I;16", 0x8080),
    ],
)
def test_convert_image_applies_grey_profile(image):
    actual = get_converted_color(image, icc_profile=make_linear_grey_profile())
    assert actual == pytest.approx((188, 188, 188, 255), abs=2)


@pytest.mark.parametrize("image_format", ["JPEG", "TIFF"])
def test_convert_image_converts_cmyk_with_and_without_profile(image_format):
    green = make_solid_image("CMYK", (255, 0, 255, 0))
    grey_press = make_cmyk_profile((50, 0, 0))
    assert get_converted_color(green, image_format, icc_profile=grey_press)[:3] == pytest.approx(
        [119] * 3, abs=4
    )
    assert get_converted_color(green, image_format)[:3] == pytest.approx((0, 166, 81), abs=2)
    assert get_converted_color(make_solid_image("CMYK", (0, 0, 0, 0)), image_format) == (
        255,
        255,
        255,
        255,
    )


@pytest.mark.parametrize("profile", [b"junk", make_linear_grey_profile()], ids=["damaged", "grey"])
def test_convert_image_ignores_unusable_profile(profile):
    assert get_converted_color(make_solid_image("RGB", (9, 99, 199)), icc_profile=profile) == (
        9,
        99,
        199,
        255,
    )


@pytest.mark.parametrize("mode", ["I;16", "I;16B"])
def test_convert_image_scales_16_bit_grey(mode):
    assert get_converted_color(make_solid_image(mode, 0x8080), "TIFF") == (128, 128, 128, 255)


@pytest.mark.parametrize("image_format", ["TIFF", "PNG"])
def test_convert_image_rotates_16_bit_grey_upright(image_format):
    exif = Image.Exif()
    exif[0x0112] = 6
    assert convert_to_rgba(
        encode_image(Image.new("I;16", (16, 8), 0x8080), image_format, exif=exif)
    ).size == (8, 16)


@pytest.mark.parametrize(
    "data",
    [
        make_float_tiff((0.2, 0.4, 0.8)),
        encode_image(make_solid_image("F", 0.5), "TIFF"),
        encode_image(make_solid_image("I", 9), "TIFF"),
    ],
    ids=["float_rgb", "float_grey", "int32"],
)
def test_convert_image_rejects_a_tiff_with_no_defined_white(data):
    with pytest.raises(InputError, match="it: a TIFF with floating-point, signed or 32-bit"):
        convert_to_rgba(data)


def test_convert_image_rejects_empty_file():
    with pytest.raises(InputError, match="it: the file is empty"):
        convert_to_rgba(b"")


def test_convert_image_applies_heic_orientation():
    photo = convert_to_rgba(HEIC)
    assert photo.size == (32, 64)
    assert photo.getpixel((16, 8)) == pytest.approx((255, 0, 0, 255), abs=8)


@pytest.mark.parametrize(
    "data",
    [
        make_svg(),
        make_svg(size='width="20mm" height="10mm" viewBox="0 0 20 10"'),
        make_svg(size='width="100%" height="100%" viewBox="0 0 20 10"'),
        make_svg(size='width="20" height="10"'),
        b'\xef\xbb\xbf<?xml version="1.0"?>\r\n<!-- Logo -->\r\n' + make_svg(),
        ('<?xml version="1.0" encoding="UTF-16"?>' + make_svg().decode()).encode("utf-16"),
        b'<!DOCTYPE svg [<!ENTITY red "#e02030">]>' + make_svg().replace(b"#e02030", b"&red;"),
        make_svg('<style>rect.a{fill:#e02030}</style><rect class="a" width="20" height="10"/>'),
        make_svg(f'<defs><g id="a">{RED_SQUARE}</g></defs><a href="b.html"><use x:href="#a"/></a>'),
        b'\n<?xml version="1.0"?>' + make_svg(),
        make_svg(size='viewBox="0,0,1.4,.7"'),
        make_svg(RED_SQUARE.replace("#e02030", "var(--fill-0, rgb(224, 32, 48))")),
        make_svg(RED_SQUARE.replace("/>", ' style="fill:#000;fill:color(srgb .878 .125 .188)"/>')),
        make_svg().replace(b'xmlns="http://www.w3.org/2000/svg"', b""),
    ],
    ids=range(14),
)
def test_convert_image_renders_svg_at_max_size(data):
    logo = convert_to_rgba(data, 720)
    assert (logo.size, logo.getpixel((700, 350))) == ((720, 360), (224, 32, 48, 255))


def test_convert_image_renders_svg_text_with_fallback_font():
    assert convert_to_rgba(
        make_svg('<text y="9" font-size="9" font-family="Nil">Go</text>')
    ).getbbox()


def test_convert_image_rejects_svg_external_references(tmp_path):
    private = tmp_path / "private.png"
    make_solid_image("RGB", "lime").save(private)
    linked = f'<image width="20" height="10" href="{private}"/>'
    for body in (linked, linked.replace("href", "x:href"), linked.replace("image", "feImage", 1)):
        with pytest.raises(InputError, match="links to .* embedded"):
            convert_to_rgba(make_svg(body))
    with pytest.raises(InputError, match="not a valid SVG"):
        convert_to_rgba(
            f'<!DOCTYPE svg [<!ENTITY a SYSTEM "{private}">]>'.encode() + make_svg("&a;")
        )

    def get_embedded_color(image_format, data):
        data_url = f"data:image/{image_format};base64,{base64.b64encode(data).decode()}"
        return convert_to_rgba(make_svg(linked.replace(str(private), data_url)), 40).getpixel(
            (20, 10)
        )

    assert get_embedded_color("png", private.read_bytes()) == (0, 255, 0, 255)
    with pytest.raises(InputError, match="embedded in it: it links to"):
        get_embedded_color("svg+xml", make_svg(linked))


def test_convert_image_rejects_svg_on_deep_nesting_or_timeout(monkeypatch):
    with pytest.raises(InputError, match="it: the SVG is nested too deeply"):
        convert_to_rgba(make_svg("<g>" * 5000 + "</g>" * 5000))
    monkeypatch.setattr("gameplay.media.svg.RENDER_TIMEOUT_SECONDS", 0.001)
    with pytest.raises(InputError, match="longer than the limit"):
        convert_to_rgba(make_svg(), 77)


@pytest.mark.parametrize("mode", ["RGB", "RGBA"])
def test_convert_image_encodings_decrease_in_size_for_noise(mode):
    noise = Image.frombytes(mode, (400, 400), Random(1).randbytes(400 * 400 * len(mode)))
    ladder = convert_image(encode_image(noise), "it", 400)
    sizes = [len(ladder.get_encoding(step).data) for step in range(10)]
    assert sizes == sorted(sizes, reverse=True) and sizes[-1] < sizes[0] / 8


def test_convert_image_rejects_oversized_image_and_html():
    with pytest.raises(InputError, match="limit"):
        convert_to_rgba(encode_image(Image.new("1", (9000, 9000))))
    with pytest.raises(InputError, match="it: not an SVG"):
        convert_to_rgba(b"<html><body>Not found</body></html>")


@pytest.mark.filterwarnings("ignore")
def test_convert_image_raises_only_input_error_for_corrupt_files():
    rng, logo, error_count = Random(1), make_gradient((24, 24)), 0
    files = [
        HEIC,
        *(
            encode_image(logo, image_format)
            for image_format in ("PNG", "WEBP", "GIF", "BMP", "TIFF")
        ),
    ]
    for data in [*files, encode_image(logo, "AVIF")] * 20:
        offset = rng.randrange(len(data))
        suffix = rng.choice([b"", rng.randbytes(1) + data[offset + 1 :]])
        try:
            convert_to_rgba(data[:offset] + suffix, 32)
        except InputError:
            error_count += 1
    assert error_count > 30


@pytest.mark.parametrize(
    "background, image_format", [((0, 0, 0, 0), "PNG"), ("white", "PNG"), ("white", "JPEG")]
)
def test_find_dominant_colors_sorts_by_fraction_and_excludes_background(background, image_format):
    logo = Image.new("RGBA", (1200, 900), background)
    ImageDraw.Draw(logo).ellipse((200, 100, 1000, 800), "#0a7d4b")
    ImageDraw.Draw(logo).ellipse((400, 275, 800, 625), "#ffc42e")
    colors = find_dominant_colors(
        encode_image(logo.convert("RGB") if image_format == "JPEG" else logo, image_format), "it"
    )
    assert [fraction for _, fraction in colors] == pytest.approx([0.75, 0.25], abs=0.03)
    levels = [level for color, _ in colors for level in bytes.fromhex(color[1:])]
    assert levels == pytest.approx(
        [*bytes.fromhex("0a7d4bffc42e")], abs=2 * (image_format == "JPEG")
    )


def test_find_dominant_colors_handles_white_and_nearly_transparent_images():
    assert find_dominant_colors(encode_image(make_solid_image("RGB", "white")), "it") == [
        ("#ffffff", 1)
    ]
    assert find_dominant_colors(encode_image(make_solid_image("RGBA", (0, 0, 0, 9))), "it") == []


@pytest.mark.parametrize(
    "data",
    [encode_image(make_solid_image("RGBA", (255, 0, 0, 0))), make_svg("")],
    ids=["png", "svg"],
)
def test_staging_rejects_a_blank_logo(staged, tmp_path, data):
    (tmp_path / "logo").write_bytes(data)
    with pytest.raises(InputError, match="logo: the image is blank"):
        staged(game="ball_sort", storeUrl="https://example.com/app", assets={"logo": "logo"})


def test_staging_accepts_a_blank_placeholder_embedded_in_a_level(staged):
    url = (
        "data:image/png;base64,"
        + base64.b64encode(encode_image(make_solid_image("RGBA", 0))).decode()
    )
    files = staged(levels=[TRAY_LEVEL | {"background": {"dataUrl": url}}])
    assert any(name.startswith("pictures/level") for name in files)
