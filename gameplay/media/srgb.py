"""Converts an image in any colour space to 8-bit sRGB, which every host draws."""

import io
from contextlib import suppress

from PIL import Image, ImageCms, ImageFilter

_GREY_MODES = ("1", "L", "LA", "La")
# The sRGB colour on coated paper of each corner of the CMY cube: none, cyan, magenta, both, and the
# same four with yellow. Cyan's red is negative, since it is outside the sRGB gamut.
_CMY_CORNER_COLORS = (
    *((255, 255, 255), (-50, 174, 239), (236, 0, 140), (46, 49, 146)),
    *((255, 242, 0), (-30, 166, 81), (237, 28, 36), (54, 54, 57)),
)
_TONE_GAMMA = 1.12  # 50% coverage is slightly lighter than linear interpolation gives
_CMY_CORNER_COLORS_WITH_BLACK = (
    *((35, 31, 32), (0, 15, 36), (36, 0, 0), (0, 0, 2)),
    *((28, 26, 0), (0, 19, 0), (34, 0, 0), (0, 0, 0)),
)


def convert_to_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    """Convert `image` to sRGB RGBA through the ICC `profile`, and strip its metadata."""
    if image.mode == "CMYK":
        result = (_apply_profile(profile, image) or _convert_untagged_cmyk(image)).convert("RGBA")
    else:
        result = image.convert("RGBA")
        if image.mode != "LAB" and profile:
            is_grey = image.mode in _GREY_MODES and profile[16:20] == b"GRAY"
            color_channels = result.convert("L" if is_grey else "RGB")
            colors = _apply_profile(profile, color_channels) or color_channels.convert("RGB")
            result = Image.merge("RGBA", (*colors.split(), result.getchannel("A")))
    result.info.clear()  # keeps GPS and camera data out of the ad
    return result


def _apply_profile(profile: bytes | None, image: Image.Image) -> Image.Image | None:
    """Convert `image` from `profile` to sRGB.

    Return None if `profile` is absent, corrupt or for another mode. Browsers ignore those too.
    """
    with suppress(ImageCms.PyCMSError):
        return ImageCms.profileToProfile(
            image,
            io.BytesIO(profile or b""),
            ImageCms.createProfile("sRGB"),
            ImageCms.Intent.RELATIVE_COLORIMETRIC,
            "RGB",
            flags=ImageCms.Flags.BLACKPOINTCOMPENSATION,
        )
    return None


def _convert_untagged_cmyk(image: Image.Image) -> Image.Image:
    """Convert CMYK with no profile to RGB, approximating print on coated paper.

    This matches design tools. Naive inversion would give oversaturated colours.
    """
    *cmy_channels, black = image.point(
        lambda coverage: round(255 * (coverage / 255) ** _TONE_GAMMA)
    ).split()
    cmy_image = Image.merge("RGB", cmy_channels)
    without_black, with_black = (
        cmy_image.filter(
            ImageFilter.Color3DLUT(2, [level / 255 for color in corner_colors for level in color])
        )
        for corner_colors in (_CMY_CORNER_COLORS, _CMY_CORNER_COLORS_WITH_BLACK)
    )
    return Image.composite(with_black, without_black, black)
