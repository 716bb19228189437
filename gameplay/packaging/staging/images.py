"""Stages the images of one build: art slots, scene layers and level backgrounds."""

import base64
import json
import zlib
from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from gameplay.common.files import read_bytes
from gameplay.common.reporting import LocatedMessage
from gameplay.core.errors import InputError
from gameplay.core.game import PIECES, ArtSlot
from gameplay.core.level_json import read_background
from gameplay.core.values import Json
from gameplay.media.quality import QualitySelector
from gameplay.packaging.staging.scene import SceneImage
from gameplay.packaging.staging.texts import list_supported_languages
from gameplay.variant.levels.entries import LevelEntry
from gameplay.variant.localized import Localized
from gameplay.variant.model import BACKGROUND
from gameplay.variant.variant import Variant, get_image_key

if TYPE_CHECKING:
    from gameplay.media.images import EncodedImage

MAX_IMAGE_BYTES = 50_000_000
MAX_SCENE_FRAMES = 1500  # distinct frames in all animated images


class StagedImages:
    def __init__(self, variant: Variant, quality: QualitySelector) -> None:
        self._variant = variant
        self._quality = quality
        self.by_role: dict[str, tuple[str, int, int]] = {}
        self.animations: dict[str, list[tuple[str, float]]] = {}
        self._frame_count = 0
        self.files: dict[str, bytes] = {}

    def add_slot(self, slot: ArtSlot) -> None:
        """Add the variant's image for `slot`, if any. A list gets the roles `KEY0`, `KEY1`..."""
        value = self._variant.keys.assets[slot.key]
        if isinstance(value, Localized):
            self._add_localized(slot.key, value, partial(self._add_file, slot))
        elif slot.is_list:
            for index, path in enumerate(value or ()):
                self._add_file(slot, f"{slot.key}{index}", path)
        elif value:
            self._add_file(slot, slot.key, value)

    def add_scene_image(self, role: str, image: SceneImage) -> None:
        """Add a layer's image, which may be animated, in each language."""
        self._add_localized(role, image.paths, partial(self._add_scene_file, image.max_side))

    def add_background(self, entry: LevelEntry) -> Json | None:
        """Add the level's background image, if any, and return its run-time `background` value."""
        background, key = read_background(entry.level.get("background")), get_image_key(entry)
        if background and background.data_url:
            name: str = LocatedMessage(entry.origin, "background")
            data = _decode_data_url(str(background.data_url), name)
        elif background and key and (path := self._variant.find_image(key)):
            data, name = read_bytes(path, MAX_IMAGE_BYTES), str(path)
        else:
            return None
        role = f"level{zlib.crc32(data):08x}"
        # Level files from other tools may embed a transparent placeholder.
        self._add(role, BACKGROUND, data, name, allow_blank=bool(background.data_url))
        return {"imageKey": role, "opacity": background.opacity}

    def locate_fingertip(self) -> tuple[float, float]:
        """Return the fingertip of the `hand` image, as fractions of its width and height."""
        if "hand" not in self.by_role:
            return 0.5, 0
        from gameplay.media.image_analysis import find_fingertip

        return find_fingertip(self.files[f"pictures/{self.by_role['hand'][0]}"])

    def get_piece_colors(self) -> list[str]:
        """Return each `pieces` image's dominant colour, or `[]` if any is too faint to have one."""
        names = [name for role, (name, *_) in self.by_role.items() if role.startswith(PIECES.key)]
        if not names:
            return []
        from gameplay.media.dominant_colors import find_dominant_colors

        dominant_colors = [
            find_dominant_colors(self.files[f"pictures/{name}"], name) for name in names
        ]
        return [colors[0].color for colors in dominant_colors] if all(dominant_colors) else []

    def _add_localized(
        self, role: str, paths: Localized[Path], add_file: Callable[[str, Path], None]
    ) -> None:
        """Add the default image as `role`, and as `role@TAG` that of each language with another."""
        add_file(role, paths.default)
        roles_by_path = {paths.default: role}
        for tag in self._languages if len(paths) > 1 else ():
            path, language_role = paths.get_value(tag), f"{role}@{tag}"
            if path not in roles_by_path:
                add_file(roles_by_path.setdefault(path, language_role), path)
            elif path != paths.default:
                self.by_role[language_role] = self.by_role[roles_by_path[path]]
                if timeline := self.animations.get(roles_by_path[path]):
                    self.animations[language_role] = timeline

    @cached_property
    def _languages(self) -> list[str]:
        return list_supported_languages(self._variant)

    def _add_file(self, slot: ArtSlot, role: str, path: Path) -> None:
        self._add(role, slot, read_bytes(path, MAX_IMAGE_BYTES), str(path))

    def _add_scene_file(self, max_side: int, role: str, path: Path) -> None:
        from gameplay.media.animations import convert_animation

        data = read_bytes(path, MAX_IMAGE_BYTES)
        ladder = convert_animation(data, str(path), max_side)
        if ladder is None:
            self._add(role, ArtSlot(role, "", max_side), data, str(path))
            return
        self._frame_count += len(ladder.best.images)
        if self._frame_count > MAX_SCENE_FRAMES:
            reason = (
                f"the scene's animations have more frames than the limit of {MAX_SCENE_FRAMES:,}"
            )
            raise InputError(LocatedMessage(str(path), reason))
        images, timeline = self._quality.select_encoding(ladder)
        frame_roles = [role, *(f"{role}.{index}" for index in range(1, len(images)))]
        for frame_role, image in zip(frame_roles, images):
            self._store_image(frame_role, image)
        if len(images) > 1:
            self.animations[role] = [(frame_roles[index], seconds) for index, seconds in timeline]

    def _store_image(self, role: str, image: EncodedImage) -> None:
        self.by_role[role] = (role + image.suffix, image.width, image.height)
        self.files[f"pictures/{role}{image.suffix}"] = image.data

    def _add(
        self, role: str, slot: ArtSlot, data: bytes, name: str, allow_blank: bool = False
    ) -> None:
        from gameplay.media.image_analysis import find_container_interior, find_post_base
        from gameplay.media.images import ImageTreatment, convert_image

        if role not in self.by_role:
            shape: ImageTreatment = (
                "rounded" if slot.is_rounded else "trimmed" if slot.is_trimmed else "plain"
            )
            treatment: ImageTreatment = "tinted" if slot.is_tinted else shape
            versions = convert_image(data, name, slot.max_side, treatment, allow_blank)
            image = self._quality.select_encoding(versions)
            self._store_image(role, image)
            if slot.is_container:
                is_post = any(slot.key in skin.post_slots for skin in self._variant.skins.values())
                geometry = (
                    find_post_base(image.data)
                    if is_post
                    else find_container_interior(image.data, name)
                )
                self.files[f"{role}.json"] = json.dumps(geometry, separators=(",", ":")).encode()


def _decode_data_url(url: str, name: str) -> bytes:
    header, _, body = url.partition(",")
    try:
        if header.strip().lower().startswith("data:") and header.lower().endswith(";base64"):
            return base64.b64decode(body + "==")
    except ValueError:
        pass
    raise InputError(
        LocatedMessage(name, "dataUrl must be an image URL: data:image/...;base64,...")
    )
