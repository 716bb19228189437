"""Images decode to the pixels that Chromium draws, or are rejected with the cause."""

import base64
import io
import struct
import zlib

import av
import numpy as np
import pytest
from fontTools.ttLib import TTFont
from PIL import Image

from gameplay.core.errors import InputError
from gameplay.media.image_decoder import decode_image
from gameplay.media.svg_process import render_svg
from tests.media.samples import encode_image, make_linear_grey_profile, make_wide_gamut_profile
from tests.texts.bars import write_bar_font

SIZE = 64
ORANGE = Image.new("RGB", (SIZE, SIZE), (200, 100, 40))
DRAW_IMAGE = """async ([url, side]) => {
  const image = Object.assign(new Image(), { src: url });
  await image.decode();
  const context = new OffscreenCanvas(side, side).getContext("2d");
  context.drawImage(image, 0, 0, side, side);
  return [...context.getImageData(0, 0, side, side).data];
}"""


@pytest.fixture(scope="module")
def assert_matches_browser(chromium):
    page = chromium.new_page()
    page.route("**/*", lambda route: route.abort())

    def compare_pixels(image, data, mime_type, max_mismatch=0.0):
        """Up to the fraction `max_mismatch` of the pixels may differ, for antialiasing."""
        pixels = page.evaluate(DRAW_IMAGE, [make_data_url(mime_type, data), SIZE])
        expected = Image.frombytes("RGBA", (SIZE, SIZE), bytes(pixels))
        assert expected.getbbox()
        actual, expected = (np.asarray(source.convert("RGBa"), int) for source in (image, expected))
        mismatches = np.abs(actual - expected).max(axis=2) > 3
        assert mismatches.mean() <= max_mismatch, (actual[mismatches][0], expected[mismatches][0])

    yield compare_pixels
    page.close()


def make_data_url(mime_type, data):
    return f"data:{mime_type};base64,{base64.b64encode(data).decode()}"


def make_chunk(chunk_type, data):
    return (
        struct.pack(">I", len(data))
        + chunk_type
        + data
        + struct.pack(">I", zlib.crc32(chunk_type + data))
    )


def make_png(*chunks, image=ORANGE, **options):
    data = encode_image(image, **options)
    return data[:33] + b"".join(chunks) + data[33:]


def make_raw_png(color_type, left, right, *chunks, bit_depth=16):
    """Return a PNG with the samples `left` in its left half and `right` in its right half."""
    bits = "".join(f"{sample:0{bit_depth}b}" for sample in left * (SIZE // 2) + right * (SIZE // 2))
    row = b"\0" + int(bits, 2).to_bytes(len(bits) // 8)
    header = make_chunk(b"IHDR", struct.pack(">IIBB3x", SIZE, SIZE, bit_depth, color_type))
    pixels = make_chunk(b"IDAT", zlib.compress(row * SIZE))
    return b"\x89PNG\r\n\x1a\n" + header + b"".join(chunks) + pixels + make_chunk(b"IEND", b"")


def make_trns(*samples):
    return make_chunk(b"tRNS", struct.pack(f">{len(samples)}H", *samples))


def make_gama(gamma):
    return make_chunk(b"gAMA", struct.pack(">I", round(100_000 / gamma)))


def make_cicp(primaries, transfer, is_full_range=True):
    return make_chunk(b"cICP", bytes([primaries, transfer, 0, is_full_range]))


def make_avif(primaries, transfer, image=ORANGE, **options):
    data = encode_image(image, "AVIF", quality=100, subsampling="4:4:4", **options)
    offset = data.index(b"nclx") + 4
    return data[:offset] + struct.pack(">HH", primaries, transfer) + data[offset + 4 :]


def make_avif_without_colr_box():
    """Return an AVIF that declares Display P3 only in its AV1 sequence header."""
    file = io.BytesIO()
    with av.open(file, "w", "avif") as output:
        stream = output.add_stream("libsvtav1", width=SIZE, height=SIZE, pix_fmt="yuv420p")
        stream.cctx.color_primaries, stream.cctx.color_trc, stream.cctx.colorspace = 12, 13, 6
        output.mux(stream.encode(av.VideoFrame.from_image(ORANGE)) + stream.encode())
    return file.getvalue().replace(b"colrnclx", b"freenclx")


def make_bmp_with_profile(profile):
    pixels = ORANGE.tobytes("raw", "BGR")
    fields = 124, SIZE, SIZE, 1, 24, b"DEBM", 4, 124 + len(pixels), len(profile)
    body = struct.pack("<IiiHH40x4s48xIII4x", *fields) + pixels + profile
    return struct.pack("<2sI4xI", b"BM", 14 + len(body), 14 + 124) + body


P3_CHRM = make_chunk(
    b"cHRM", struct.pack(">8I", 31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000)
)
GREY_ICCP = make_chunk(b"iCCP", b"grey\0\0" + zlib.compress(make_linear_grey_profile()))
RASTERS = {
    **{f"avif_primaries_{code}": make_avif(code, 13) for code in (2, 4, 5, 6, 9, 11, 12, 22)},
    **{f"avif_transfer_{code}": make_avif(12, code) for code in (1, 2, 4, 5, 8, 14)},
    "avif_p3_alpha": make_avif(12, 13, Image.new("RGBA", (SIZE, SIZE), (200, 100, 40, 128))),
    "avif_icc_over_cicp": make_avif(9, 13, icc_profile=make_wide_gamut_profile()),
    **{f"png_cicp_transfer_{code}": make_png(make_cicp(12, code)) for code in (1, 6, 8, 13, 14)},
    "png_cicp_over_icc": make_png(make_cicp(1, 13), icc_profile=make_wide_gamut_profile()),
    "png_cicp_narrow_range": make_png(make_cicp(12, 13, is_full_range=False)),
    **{f"png_gamma_{gamma}": make_png(make_gama(gamma)) for gamma in (1, 1.8, 2.2)},
    "png_gamma_grey": make_png(make_gama(1), image=ORANGE.convert("L")),
    "png_gamma_palette": make_png(make_gama(1), image=ORANGE.quantize()),
    "png_chrm": make_png(P3_CHRM, make_gama(2.2)),
    "png_chrm_without_gamma": make_png(P3_CHRM),
    "png_srgb_over_gamma": make_png(make_chunk(b"sRGB", b"\0"), make_gama(1)),
    "png_trns_grey_16": make_raw_png(0, [0x8080], [0x8081], make_trns(0x8080)),
    "png_trns_black_16": make_raw_png(0, [0], [1], make_trns(0)),
    "png_trns_grey_16_icc": make_raw_png(0, [9], [0x8080], GREY_ICCP, make_trns(9)),
    "png_trns_rgb_16": make_raw_png(2, [900, 0, 65535], [901, 0, 65535], make_trns(900, 0, 65535)),
    "png_trns_low_rgb_16": make_raw_png(2, [9, 9, 9], [0x909] * 3, make_trns(9, 9, 9)),
    "png_trns_rgb_8": make_raw_png(2, [9, 9, 9], [9, 9, 8], make_trns(9, 9, 9), bit_depth=8),
    **{
        f"png_trns_grey_{depth}": make_raw_png(0, [1], [0], make_trns(1), bit_depth=depth)
        for depth in (1, 2, 4, 8)
    },
    "png_grey_alpha_16_icc": make_raw_png(4, [0x8080, 0x8080], [0x4040, 0xFFFF], GREY_ICCP),
    "bmp_icc": make_bmp_with_profile(make_wide_gamut_profile()),
}


@pytest.mark.parametrize("case", RASTERS)
def test_decode_image_applies_color_tags_as_a_browser_does(assert_matches_browser, case):
    image = decode_image(RASTERS[case], "it", SIZE)
    assert_matches_browser(image, RASTERS[case], f"image/{case.partition('_')[0]}")


def test_decode_image_reads_cicp_from_the_av1_sequence_header(assert_matches_browser):
    data = make_avif_without_colr_box()
    assert_matches_browser(decode_image(data, "it", SIZE), data, "image/avif")


def test_decode_image_converts_a_display_p3_heic():
    import pillow_heif

    file = io.BytesIO()
    pillow_heif.from_pillow(ORANGE).save(file, color_primaries=12, transfer_characteristics=13)
    pixel = decode_image(file.getvalue(), "it", SIZE).getpixel((9, 9))
    assert pixel == pytest.approx((215, 93, 6, 255), abs=6)


@pytest.mark.parametrize(
    "data, cause",
    [
        (make_avif(9, 16), r"HDR \(PQ\)"),
        (make_png(make_cicp(9, 18)), r"HDR \(HLG\)"),
        (make_avif(10, 17), "primaries 10, transfer 17"),
    ],
    ids=["pq", "hlg", "xyz"],
)
def test_decode_image_rejects_an_unsupported_color_space(data, cause):
    with pytest.raises(InputError, match=f"it: .*{cause}"):
        decode_image(data, "it", SIZE)


def make_svg(body, root_attributes=""):
    namespaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    size = f'width="{SIZE}" height="{SIZE}" viewBox="0 0 {SIZE} {SIZE}"'
    return f"<svg {namespaces} {size} {root_attributes}>{body}</svg>".encode()


def make_rect(attributes=""):
    return f'<rect x="8" y="8" width="32" height="24" {attributes}/>'


def make_styled_svg(css, body=None):
    body = body or f'<g id="group">{make_rect('class="a"')}</g>'
    return make_svg(f"<style><![CDATA[{css}]]></style>{body}")


def make_image_svg(mime_type, data):
    url = make_data_url(mime_type, data)
    return make_svg(f'<image width="{SIZE}" height="{SIZE}" xlink:href="{url}"/>')


def make_foreign_object(style, content="", box='width="64" height="64"'):
    div = f'<div xmlns="http://www.w3.org/1999/xhtml" style="{style};height:100%;width:100%">'
    return f"<foreignObject {box}>{div}{content}</div></foreignObject>"


def render_image(data):
    return Image.open(io.BytesIO(render_svg(data, SIZE))).convert("RGBA")


COLORS = [
    *("rgb(10 200 30 / 50%)", "rgba(10% 80% none / .5)", "RGB(10, 200, 30)", "#0f08", "#F08"),
    *("hsl(0.3turn 50% 50% / .4)", "hsl(120 60 40)", "hsla(120, 50%, 50%, .5)", "hwb(20 10% 30%)"),
    *("lab(60% 40 -30)", "lch(60 50 200deg)", "oklab(.6 .1 -.1)", "oklch(62% .2 250 / .8)"),
    *("oklch(.7 .35 150)", "color(display-p3 .9 .3 .1)", "color(srgb-linear .5 .2 .1)"),
    *("color(a98-rgb .5 .3 .2)", "color(prophoto-rgb .5 .3 .2)", "color(xyz .3 .2 .1)"),
    *("RebeccaPurple", "transparent", "Canvas", "currentcolor", "light-dark(#e02030, blue)"),
    *("color-mix(in srgb, red 30%, blue)", "color-mix(in oklch longer hue, red, 20% blue)"),
    *("color-mix(in oklab, red 20%, white 40%)", "color-mix(in hsl, white, blue)"),
    *("color-mix(in srgb, currentColor 40%, transparent)", "color-mix(in lch, teal, black 25%)"),
    *("rgb(from teal b r g / 50%)", "oklch(from #e0203080 calc(l * 1.1) c calc(h + 90))"),
    *("hsl(from teal h s calc((l + 10) * 2))", "color(from teal display-p3 g b r)"),
    *("rgb(calc(100 + 2 * 50) min(90, 300) clamp(0, -5, 9))", "contrast-color(navy)"),
    *("var(--unset, var(--other, oklch(.6 .2 30)))", "rgb(var(--channels) / var(--alpha, .5))"),
    *("var(--unset)", "var(--channels)", "not-a-color", "rgb(1 2)", "unset", "initial"),
    *("color(rec2020 .5 .3 .2)", "url(#missing) lab(60 40 -30)"),
]


@pytest.mark.parametrize("color", COLORS)
def test_render_svg_computes_a_color_as_a_browser_does(assert_matches_browser, color):
    """Covers an attribute, a style attribute, a style sheet and a gradient stop."""
    data = make_svg(
        f"<style>.a{{fill:olive;fill:{color}}}</style>"
        f'<linearGradient id="g"><stop stop-color="{color}"/></linearGradient>'
        f'<rect width="8" height="8" fill="{color}"/><rect x="8" width="8" height="8" class="a"/>'
        f'<path d="M0 20H64" stroke-width="8" style="stroke:{color}"/>'
        '<rect y="32" width="8" height="8" fill="url(#g)"/><rect y="56" width="8" height="8"/>',
        'fill="gold" color="crimson" style="--channels: 10 200 30"',
    )
    assert_matches_browser(render_image(data), data, "image/svg+xml")


SYMBOL = f'<symbol id="s">{make_rect('fill="var(--c, gold)"')}</symbol>'
STYLE_SHEETS = {
    "root_variable": ":root{--brand:#e02030} .a{fill:var(--brand)}",
    "scoped_variable": "svg{--c:red} #group{--c:var(--d);--d:teal} .a{fill:var(--c, blue)}",
    "inherited_variable": "svg{--a:red;--b:var(--a)} .a{--a:blue;fill:var(--b)}",
    "circular_variable": ".a{--a:var(--b);--b:var(--a);fill:var(--a, teal)}",
    "case_sensitive_variable": ".a{--c:red;--C:blue;FILL:VAR(--c)}",
    "registered_variable": "@property --c{syntax:'*';inherits:true;initial-value:teal}"
    ".a{fill:var(--c)}",
    "length_variable": ".a{--w:2px;stroke:red;stroke-width:calc(var(--w) * 2);opacity:calc(1/2)}",
    "keyword_case": ".a{DISPLAY:NONE} svg{background:TEAL}",
    "background_shorthand": "svg{background:rgb(0, 128, 128) none repeat scroll 0% 0%}",
    "background_color_last": "svg{background:no-repeat center teal}",
    "background_reset": "svg{background:teal} svg{background:none}",
    "background_image_none": "svg{background-color:teal;background-image:none}",
    "rem_length": ".a{stroke:red;stroke-width:.5rem}",
    "specificity": "#group rect{fill:teal} .a{fill:red} rect{fill:blue}",
    "important": "rect{fill:teal!important} #group .a{fill:red}",
    "selectors": "g>:is(.a,.b):not(.c):nth-child(1){fill:teal} .a:hover,.a::after{fill:red}",
    "invalid_selector": ".a{fill:teal} .a,!{fill:red} /* .a{fill:red} */",
    "dark_media": ".a{fill:teal} @media (prefers-color-scheme: dark){.a{fill:white}}",
    "light_media": "@media screen and (prefers-color-scheme:light){.a{fill:teal}}"
    "@media print{.a{fill:red}}",
    "width_media": "@media (min-width:50px){.a{fill:teal}} @media (width > 99px){.a{fill:red}}",
    "supports": "@supports (fill:oklch(0 0 0)){.a{fill:teal}}"
    "@supports not (fill:red){.a{fill:red}}",
    "layers": "@layer a,b; @layer b{rect{fill:teal}} @layer a{#group .a{fill:red;opacity:.2}}"
    "rect{opacity:.5}",
    "nesting": "g{fill:red; .a{fill:teal} & > rect{opacity:.5}}",
    "dark_scheme": "svg{color-scheme:dark} .a{fill:light-dark(red,teal)}",
    "both_schemes": "svg{color-scheme:light dark} .a{fill:light-dark(teal,red)}",
    "current_color": "g{color:oklch(.6 .2 30);fill:currentColor} .a{color:lab(60 -40 0)}",
    "geometry": ".a{x:16px;width:8px;fill:teal}",
    "transform": ".a{transform:translateX(40px) rotate(.25turn);fill:teal}",
    "individual_transforms": ".a{scale:50%;translate:8px 16px;fill:teal}",
    "transform_origin": ".a{transform:rotate(180deg);transform-origin:center;fill:teal}",
    "drop_shadow": ".a{fill:teal;filter:drop-shadow(8px 8px 0 rgb(255 0 0 / 100%))}",
    "root_background_shorthand": "svg{background:gold} .a{fill:teal}",
    "root_background": "svg{background-color:light-dark(gold,red)} .a{background:red}",
    "keyframes": "@keyframes k{to{fill:red}} .a{-inkscape-x:(a);fill:teal}",
}
DOCUMENTS = {case: make_styled_svg(css) for case, css in STYLE_SHEETS.items()} | {
    "use_variables": make_svg(
        f'{SYMBOL}<use href="#s" style="--c:teal"/><use xlink:href="#s" y="32"/>'
        '<defs><use id="u" href="#s"/></defs><use href="#u" x="24" style="--c:red"/>'
    ),
    "circular_use": make_svg(f'<g id="g">{make_rect('fill="var(--c,teal)"')}<use href="#g"/></g>'),
    "blend_mode": make_styled_svg(
        ".a{mix-blend-mode:multiply}", make_rect('fill="gold"') + make_rect('class="a" fill="teal"')
    ),
    "inline_over_sheet": make_styled_svg("#r{fill:red}", make_rect('id="r" style="fill:teal"')),
    "sheet_over_attribute": make_styled_svg("*{fill:teal}", make_rect('fill="red"')),
    "photoshop_mime_type": make_image_svg("img/png", encode_image(ORANGE)),
    "wrong_mime_type": make_image_svg("image/png", encode_image(ORANGE, "JPEG")),
    "generic_mime_type": make_image_svg("application/octet-stream", encode_image(ORANGE, "GIF")),
    "embedded_avif": make_image_svg("image/avif", make_avif(12, 13)),
    "embedded_bmp": make_image_svg("image/bmp", encode_image(ORANGE, "BMP")),
    "embedded_profile": make_image_svg(
        "image/png", make_png(icc_profile=make_wide_gamut_profile())
    ),
    "embedded_svg": make_image_svg("image/svg+xml", make_styled_svg(".a{fill:oklch(.6 .2 30)}")),
    "foreign_object_color": make_svg(make_foreign_object("background:rgb(0 128 128 / .5)")),
    "figma_background_blur": make_svg(
        make_rect('fill="teal"') + make_foreign_object("backdrop-filter:blur(4px)")
    ),
    "non_scaling_stroke_unscaled": make_svg(
        '<g transform="scale(2)" stroke="red" stroke-width="4">'
        + make_rect('transform="matrix(.5 0 0 .5 2 2)" vector-effect="non-scaling-stroke"')
        + "</g>"
    ),
    "non_scaling_stroke_absent": make_svg(
        make_rect('transform="scale(.5)" stroke="none" vector-effect="non-scaling-stroke"')
    ),
    "illustrator_private_data": make_svg(
        '<switch><foreignObject requiredExtensions="http://ns.adobe.com/AdobeIllustrator/10.0/" '
        f'width="1" height="1">private</foreignObject>{make_rect('fill="teal"')}</switch>'
    ),
}


@pytest.mark.parametrize("case", DOCUMENTS)
def test_render_svg_draws_a_document_as_a_browser_does(assert_matches_browser, case):
    assert_matches_browser(render_image(DOCUMENTS[case]), DOCUMENTS[case], "image/svg+xml")


@pytest.mark.parametrize(
    "gradient",
    [
        "from 90deg,rgba(255, 0, 0, 1) 0deg,rgba(0, 0, 255, 1) 360deg",
        "from 90deg,rgba(255, 0, 0, 0) -40deg,rgba(0, 200, 90, .6) 100deg,gold 400deg",
        "red, gold, teal 50% 75%, navy",
        "at 40% 55%, oklch(.7 .1 30) 25%, oklch(.6 .1 250)",
        "in hsl longer hue, red, orange",
    ],
)
def test_render_svg_draws_figmas_angular_gradient(assert_matches_browser, gradient):
    box = 'x="-1100" y="-1100" width="2200" height="2200"'
    div = make_foreign_object(f"background:conic-gradient({gradient});opacity:0.9", box=box)
    data = make_svg(
        f'<g clip-path="url(#c)"><g transform="matrix(0 .03 -.03 0 32 32)">{div}</g></g>'
        '<clipPath id="c"><rect x="4" y="4" width="56" height="56"/></clipPath>',
        'fill="none"',
    )
    assert_matches_browser(render_image(data), data, "image/svg+xml", max_mismatch=0.02)


def test_render_svg_draws_text_in_an_embedded_font(assert_matches_browser, tmp_path):
    font = write_bar_font(tmp_path / "bars.woff2", {"A": 3, "B": 7}, flavor="woff2")
    assert TTFont(font)["name"].getDebugName(1) != "Brand Sans"
    url = make_data_url("font/woff2", font.read_bytes())
    data = make_styled_svg(
        f"@font-face{{font-family:'Brand Sans';src:url({url})}} text{{font:40px 'Brand Sans'}}",
        '<text x="8" y="48" fill="teal">AB</text>',
    )
    assert_matches_browser(render_image(data), data, "image/svg+xml", max_mismatch=0.02)


def test_render_svg_uses_the_alternative_that_a_switch_gives_for_html():
    body = f"<switch>{make_foreign_object('', 'Label')}{make_rect('fill="teal"')}</switch>"
    assert render_image(make_svg(body)).getpixel((16, 16)) == (0, 128, 128, 255)


@pytest.mark.parametrize(
    "data, cause",
    [
        (make_svg(make_foreign_object("", "Brand")), "HTML in a <foreignObject>"),
        (make_svg(make_foreign_object("border:1px solid")), "HTML in a <foreignObject>"),
        (make_svg(make_foreign_object("background:radial-gradient(red,blue)")), "radial-gradient"),
        (make_svg(make_rect(), 'style="background:linear-gradient(red,blue)"'), "linear-gradient"),
        (make_styled_svg(".a{clip-path:circle(40%)}"), r"clip-path: circle\(40%\)"),
        (make_styled_svg(".a{rotate:9deg;transform-box:fill-box}"), "transform-box: fill-box"),
        (make_styled_svg(".a{transform:translate(50%)}"), r"translate\(50%\)"),
        (make_styled_svg(".a{stroke-width:calc(1em + 2px)}"), r"calc\(1em \+ 2px\)"),
        (make_styled_svg(".a{fill:device-cmyk(0 1 1 0)}"), "device-cmyk"),
        (make_styled_svg(".a{fill:Highlight}"), "system's colour Highlight"),
        (make_styled_svg(".a{stroke-width:2vw}"), "the length 2vw"),
        (make_styled_svg("@scope (g){rect{fill:red}}"), "@scope"),
        (make_image_svg("image/png", encode_image(ORANGE)[:60]), "embedded in it: not a valid PNG"),
        (
            make_styled_svg("g{stroke:red;scale:2} .a{vector-effect:non-scaling-stroke}"),
            "non-scaling-stroke",
        ),
        (
            make_svg(
                make_rect('transform="matrix(2,0,0,.5,0,0)" vector-effect="non-scaling-stroke"'),
                'stroke="red"',
            ),
            "non-scaling-stroke",
        ),
        (make_svg(""), "blank"),
        (make_svg(make_rect('fill="none"')), "blank"),
    ],
    ids=range(17),
)
def test_decode_image_rejects_an_svg_that_would_lose_content(data, cause):
    with pytest.raises(InputError, match=f"^it: .*{cause}"):
        decode_image(data, "it", SIZE)
