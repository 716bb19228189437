"""Rasterises the shapes of `gameplay.graphics.host`. Boxes and paths are rendered as SVG."""

import math
import tempfile
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any

import pygame

from gameplay.graphics.host import Shape
from gameplay.hosts.pygame_host.fonts import Fonts


def create_svg_document(shapes: list[Shape], size: tuple[int, int], scale: float) -> str:
    body = "".join(_format_element(shape, f"g{index}") for index, shape in enumerate(shapes))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{size[0]}" height="{size[1]}">'
        f'<g transform="translate({size[0] / 2} {size[1] / 2}) scale({scale:.6f})" '
        f'stroke-linecap="round" stroke-linejoin="round">{body}</g></svg>'
    )


def _format_element(shape: Shape, name: str) -> str:
    if shape[0] == "box":
        _, x, y, width, height, radius, paint, stroke = shape
        start = (
            f'rect x="{x - width / 2:.3f}" y="{y - height / 2:.3f}" '
            f'width="{width:.3f}" height="{height:.3f}" rx="{max(0, radius):.3f}"'
        )
    else:
        _, data, paint, stroke, x, y, scale_x, scale_y = shape
        transform = f"translate({x:.3f} {y:.3f}) scale({scale_x:.5f} {scale_y:.5f})"
        start = f'path d="{data}" transform="{transform}"'
    attribute, stroke_attributes = (
        ("stroke", f'fill="none" stroke-width="{stroke:.3f}"') if stroke else ("fill", "")
    )
    if isinstance(paint, str):
        color, opacity = paint[:7], _format_opacity(paint)
        style = f'{attribute}="{color}" {attribute}-opacity="{opacity}"'
        return f"<{start} {stroke_attributes} {style}/>"
    return (
        f'{_format_gradient(paint, name)}<{start} {stroke_attributes} {attribute}="url(#{name})"/>'
    )


def _format_gradient(paint: tuple[Any, ...], name: str) -> str:
    kind, *numbers, stops = paint
    keys = ("x1", "y1", "x2", "y2") if kind == "linear" else ("cx", "cy", "r")
    geometry = " ".join(f'{key}="{number:.3f}"' for key, number in zip(keys, numbers))
    body = "".join(
        f'<stop offset="{offset}" stop-color="{color[:7]}" '
        f'stop-opacity="{_format_opacity(color)}"/>'
        for offset, color in zip(stops[::2], stops[1::2])
    )
    tag = f"{kind}Gradient"
    return f'<{tag} id="{name}" gradientUnits="userSpaceOnUse" {geometry}>{body}</{tag}>'


def _format_opacity(color: str) -> str:
    return f"{int(color[7:] or 'ff', 16) / 255:.3f}"


class Rasterizer:
    def __init__(self, assets: Path, images: dict[int, pygame.Surface]) -> None:
        self.fonts = Fonts(assets / "fonts")
        self._image_directory = assets / "pictures"
        self._images = images
        self._temporary_directory = tempfile.TemporaryDirectory()

    def rasterize(
        self, shapes: list[Shape], width: float, height: float, scale: float
    ) -> pygame.Surface:
        # Even dimensions align the centre with a pixel corner, so that a static image is sharp.
        size = 2 * max(1, math.ceil(width * scale / 2)), 2 * max(1, math.ceil(height * scale / 2))
        surface = pygame.Surface(size, pygame.SRCALPHA)
        runs = groupby(shapes, lambda shape: shape[0] in ("box", "path"))
        for index, (is_vector, run) in enumerate(runs):
            if is_vector:
                layer = self._rasterize_svg(create_svg_document(list(run), size, scale))
                # Adding to a transparent surface is a copy, which is much faster than blending.
                surface.blit(layer, special_flags=0 if index else pygame.BLEND_RGBA_ADD)
                continue
            for kind, *values in run:
                piece, x, y = getattr(self, "_render_" + kind)(scale, *values)
                center = round(size[0] / 2 + x * scale), round(size[1] / 2 + y * scale)
                surface.blit(piece, piece.get_rect(center=center))
        return surface

    def close(self) -> None:
        self._temporary_directory.cleanup()

    def _rasterize_svg(self, document: str) -> pygame.Surface:
        file = Path(self._temporary_directory.name, "art.svg")  # pygbag loads only from paths
        file.unlink(missing_ok=True)  # overwriting a file is slower than recreating it
        file.write_text(document)
        return pygame.image.load(file)

    def _render_text(
        self, scale: float, text: str, x: float, y: float, size: float, *style: Any
    ) -> tuple[pygame.Surface, float, float]:
        color, edge, edge_width = style
        return self.fonts.render(text, size * scale, color, edge, edge_width * scale), x, y

    def _render_stamp(
        self, scale: float, image: int, x: float, y: float, degrees: float
    ) -> tuple[pygame.Surface, float, float]:
        return transform_surface(self._images[image], 1, 1, degrees), x, y

    def _render_picture(
        self, scale: float, file: str, x: float, y: float, *style: Any
    ) -> tuple[pygame.Surface, float, float]:
        width, height, tint, opacity = style
        size = max(1, round(width * scale)), max(1, round(height * scale))
        image = pygame.transform.smoothscale(_load_image(self._image_directory / file), size)
        return _apply_tint(image, tint, opacity), x, y

    def _render_slices(
        self, scale: float, file: str, width: float, height: float, border: float, *style: Any
    ) -> tuple[pygame.Surface, float, float]:
        source = _load_image(self._image_directory / file)
        size = max(1, round(width * scale)), max(1, round(height * scale))
        image = pygame.Surface(size, pygame.SRCALPHA)
        for source_rect, rect in zip(_list_slices(source.size, border), _list_slices(size, border)):
            if source_rect and rect:
                piece = pygame.transform.smoothscale(source.subsurface(source_rect), rect.size)
                image.blit(piece, rect, special_flags=pygame.BLEND_RGBA_ADD)
        return _apply_tint(image, *style), 0, 0


def _apply_tint(image: pygame.Surface, tint: str | None, opacity: float) -> pygame.Surface:
    """Multiply `image` in place by `tint` and `opacity`, and return it."""
    tint_color = pygame.Color(tint or "white")
    tint_color.a = round(opacity * 255)
    image.fill(tint_color, special_flags=pygame.BLEND_RGBA_MULT)
    return image


def _list_slices(size: tuple[int, int], border: float) -> list[pygame.Rect]:
    """Return the nine slices of `size`. A corner's side is `border` times the short side."""
    corner = int(min(size) * border)
    columns, rows = (
        ((0, corner), (corner, length - 2 * corner), (length - corner, corner)) for length in size
    )
    return [pygame.Rect(x, y, width, height) for x, width in columns for y, height in rows]


def transform_surface(
    image: pygame.Surface, scale_x: float, scale_y: float, degrees: float
) -> pygame.Surface:
    """Return `image` scaled and rotated clockwise; the same surface for an identity transform."""
    if round(degrees) % 90 and 0.5 < scale_x == scale_y:  # below 0.5, rotozoom skips pixels
        return pygame.transform.rotozoom(image, -degrees, scale_x)
    if scale_x < 0 or scale_y < 0:
        image = pygame.transform.flip(image, scale_x < 0, scale_y < 0)
    if abs(scale_x) != 1 or abs(scale_y) != 1:
        size = round(image.width * abs(scale_x)), round(image.height * abs(scale_y))
        image = pygame.transform.smoothscale(image, (max(1, size[0]), max(1, size[1])))
    if round(degrees) % 90:
        return pygame.transform.rotozoom(image, -degrees, 1)
    return pygame.transform.rotate(image, -round(degrees)) if round(degrees) % 360 else image


@lru_cache(maxsize=16)
def _load_image(file: Path) -> pygame.Surface:
    """Load `file` as a 32-bit surface. `convert_alpha` would need a window."""
    image = pygame.image.load(file)
    surface = pygame.Surface(image.size, pygame.SRCALPHA)
    surface.blit(image)
    return surface
