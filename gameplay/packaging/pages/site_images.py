"""Renders a site's icons and its Open Graph share image."""

import io

from PIL import Image, ImageChops, ImageDraw, ImageOps

from gameplay.assets import ASSETS
from gameplay.common.files import read_bytes
from gameplay.media.image_decoder import decode_image
from gameplay.packaging.staging.images import MAX_IMAGE_BYTES
from gameplay.ui.theme import Theme
from gameplay.variant.localized import Localized
from gameplay.variant.variant import Variant

SHARE_SIZE = (1200, 630)
_SAFE_CIRCLE = 0.8  # safe zone diameter / icon side: a launcher may crop anything outside it
_CORNER_RADIUS_FRACTION = 0.22


class SiteImages:
    """Renders from the variant's icon, falling back to its logo and then the default logo."""

    def __init__(self, variant: Variant, theme: Theme) -> None:
        self._theme = theme
        self._icon, logo = _load_custom_image(variant, "icon"), _load_custom_image(variant, "logo")
        logo = logo and logo.crop(logo.getchannel("A").getbbox())
        self._icon_art = self._icon or logo or Image.open(ASSETS / "default_logo.png")
        self._logo = logo or self._icon_art

    def render_icon(self, side: int) -> bytes:
        """Return a PNG for unmasked display: the variant's icon, or a tile with rounded corners."""
        if self._icon:
            return _encode_image(
                ImageOps.pad(self._icon, (side, side), Image.Resampling.LANCZOS), "PNG"
            )
        image = self._compose_on_background(self._icon_art, (side, side), 0.78)
        mask = Image.new("L", (4 * side, 4 * side))
        ImageDraw.Draw(mask).rounded_rectangle(
            (0, 0, *mask.size), 4 * side * _CORNER_RADIUS_FRACTION, 255
        )
        image.putalpha(mask.reduce(4))
        return _encode_image(image, "PNG")

    def render_maskable_icon(self, side: int) -> bytes:
        """Return a PNG that is opaque to its edges, for launchers that apply their own mask."""
        width, height = self._icon_art.size
        size_fraction = _SAFE_CIRCLE * max(width, height) / (width**2 + height**2) ** 0.5
        is_full_bleed = (
            self._icon and width == height and self._icon.getchannel("A").getextrema()[0] == 255
        )
        return _encode_image(
            self._compose_on_background(
                self._icon_art, (side, side), 1 if is_full_bleed else size_fraction
            ),
            "PNG",
        )

    def render_share_image(self) -> bytes:
        return _encode_image(
            self._compose_on_background(self._logo, SHARE_SIZE, 0.72), "JPEG", quality=90
        )

    def _compose_on_background(
        self, art: Image.Image, size: tuple[int, int], size_fraction: float
    ) -> Image.Image:
        gradient = Image.linear_gradient("L").resize(size)
        image = ImageOps.colorize(gradient, self._theme.top, self._theme.bottom)
        glow = ImageChops.invert(Image.radial_gradient("L")).point(lambda v: v**3 // 150_000)
        image.paste(self._theme.accent, mask=glow.resize(size, Image.Resampling.BICUBIC))
        max_size = (round(size[0] * size_fraction), round(size[1] * size_fraction))
        art = ImageOps.contain(art, max_size, Image.Resampling.LANCZOS)
        image.paste(art, ((size[0] - art.width) // 2, (size[1] - art.height) // 2), art)
        return image


def _load_custom_image(variant: Variant, key: str) -> Image.Image | None:
    """Decode `assets.<key>` from its source file, since staging downscales or omits it."""
    path = getattr(variant.keys.assets, key, None)
    if isinstance(path, Localized):
        path = path.get_value(variant.language)
    return path and decode_image(read_bytes(path, MAX_IMAGE_BYTES), str(path), SHARE_SIZE[0])


def _encode_image(image: Image.Image, image_format: str, **options: int) -> bytes:
    file = io.BytesIO()
    image.save(file, image_format, **options)
    return file.getvalue()
