"""Stages one variant, as the full game or as an ad."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from gameplay.assets import ASSETS
from gameplay.common.files import encode_compact_json, read_bytes, serialize_level_lines
from gameplay.common.reporting import LevelLocation, format_message
from gameplay.core import registry
from gameplay.core.errors import InputError
from gameplay.core.game import ArtSlot
from gameplay.core.values import Json
from gameplay.media.quality import QualitySelector
from gameplay.packaging.staging.build_kind import AD, CAMPAIGN, BuildKind
from gameplay.packaging.staging.fonts import convert_font_for_pygame
from gameplay.packaging.staging.images import StagedImages
from gameplay.packaging.staging.levels import create_level_records
from gameplay.packaging.staging.modules import filter_unused_sounds, list_entry_modules
from gameplay.packaging.staging.scene import SceneImage, StagedScene
from gameplay.packaging.staging.texts import stage_texts
from gameplay.packaging.staging.themes import resolve_piece_colors, stage_themes
from gameplay.packaging.staging.tutorials import collect_tutorial_texts
from gameplay.packaging.staging.validation_cache import ValidationCache
from gameplay.session.settings import Settings
from gameplay.session.texts import Catalog
from gameplay.ui.theme import Theme
from gameplay.variant.levels.entries import LevelEntry
from gameplay.variant.problems import KeyPath, ValidationIssue, VariantError, create_key_issue
from gameplay.variant.variant import Variant

HostKind = Literal["canvas", "pygame"]


class StagedBuild(NamedTuple):
    settings: Settings
    texts: Catalog
    files: dict[str, bytes]  # by `Host.read` path
    modules: list[str]  # modules that the game imports by name

    @property
    def theme(self) -> Theme:
        """The variant's theme, for page elements outside the game canvas."""
        return Theme(json.loads(self.files["themes.json"])[self.settings.theme])


class Appearance(NamedTuple):
    piece_colors: dict[str, str]  # as in `Settings`
    files: dict[str, bytes]  # for the pygame host
    problems: list[ValidationIssue]


class Stager:
    def __init__(self, variant: Variant, validation_cache: ValidationCache | None = None) -> None:
        """Stagers that share `validation_cache` validate each level only once."""
        self.variant = variant
        self._validation_cache = validation_cache or ValidationCache()

    def stage(
        self,
        host: HostKind,
        kind: BuildKind,
        quality: QualitySelector | None = None,
        has_sound: bool = True,
    ) -> StagedBuild:
        """Return the settings, texts, files and entry modules of a `kind` build for `host`.

        Raise `InputError` for an unreadable file, and `OperationError` for an invalid level.
        """
        variant, quality = self.variant, quality or QualitySelector()
        records = create_level_records(variant, kind, self._validation_cache)
        entries = [entry for entry, _ in records]
        games = [game for game in variant.games if any(entry.game == game for entry in entries)]
        images = StagedImages(variant, quality)
        levels = {game: _attach_backgrounds(game, records, images) for game in games}
        files = {f"levels/{game}.json": serialize_level_lines(levels[game]) for game in games}
        for slot in _list_art_slots(variant, games, kind):
            self._add_art(images, slot)
        scene = StagedScene(variant.keys.scene, kind.scene_screens)
        self._convert_scene_images(scene)
        for role, image in scene.images.items():
            self._add_scene_image(images, role, image)
        settings = self._create_settings(games, entries, kind, images)._replace(scene=scene.layers)
        modules = list_entry_modules(settings, records)
        files |= images.files
        if has_sound:
            sounds = self._stage_sounds(host, quality)
            files |= filter_unused_sounds(sounds, modules, scene.built_in_sounds)
            for name, (path, key_path) in scene.sound_files.items():
                files |= self._stage_sound_file(host, quality, name, path, key_path)
        files["settings.json"] = encode_compact_json(settings._asdict())
        files["themes.json"] = encode_compact_json(
            stage_themes(variant, [level for _, level in records], kind)
        )
        texts = stage_texts(variant, host, kind, collect_tutorial_texts(entries))
        files |= texts.files
        if host == "pygame":
            files |= convert_font_for_pygame(variant, files)
        return StagedBuild(settings, texts.catalog, files, modules)

    def check_assets(self) -> None:
        """Raise a `VariantError` that lists every unusable image, sound and font."""
        variant, problems = self.variant, []
        images = StagedImages(variant, QualitySelector())
        scene = StagedScene(variant.keys.scene)
        with suppress(VariantError):  # the checks below report every such error
            self._convert_scene_images(scene)
        checks: list[tuple[KeyPath, Callable[[], object]]] = [
            *(
                (entry.key_path, partial(images.add_background, entry))
                for entry in variant.custom_entries
            ),
            *(
                ((), partial(self._add_art, images, slot))
                for slot in _list_art_slots(variant, variant.games, AD)
            ),
            *(((), partial(self._add_scene_image, images, *item)) for item in scene.images.items()),
            *(
                ((), partial(self._stage_sound_file, "pygame", QualitySelector(), name, *sound))
                for name, sound in scene.sound_files.items()
            ),
            ((), partial(self._stage_sounds, "pygame", QualitySelector())),
            ((), self._check_voice_overs),
            (("assets", "font"), partial(stage_texts, variant, "pygame", CAMPAIGN)),
        ]
        for key_path, check in checks:
            try:
                check()
            except VariantError as error:
                problems += error.issues
            except InputError as error:
                problems.append(
                    ValidationIssue(
                        key_path, format_message(error, self._format_without_variant_path)
                    )
                )
        if problems:
            raise VariantError(problems, variant.path)

    def stage_appearance(self) -> Appearance:
        """Stage only the files needed to draw a board.

        An unusable image is omitted, and reported in `Appearance.problems`.
        """
        variant, problems = self.variant, []
        images = StagedImages(variant, QualitySelector())
        for slot in _list_art_slots(variant, variant.games, AD):
            try:
                self._add_art(images, slot)
            except VariantError as error:
                problems += error.issues
        settings = self._create_settings(list(variant.games), [], AD, images)
        files = images.files | stage_texts(variant, "pygame", AD).files
        files["settings.json"] = encode_compact_json(settings._asdict())
        files["themes.json"] = encode_compact_json(stage_themes(variant, [], AD))
        return Appearance(settings.piece_colors, files, problems)

    def _check_voice_overs(self) -> None:
        for path in dict.fromkeys((self.variant.keys.video.voice_over or {}).values()):
            from gameplay.media.audio_decoder import decode_audio
            from gameplay.media.sounds import MAX_BYTES

            with self._locate_asset_errors(("video", "voiceOver")):
                decode_audio(read_bytes(path, MAX_BYTES), str(path), 1)

    def _format_without_variant_path(self, value: object) -> str | None:
        """A `format_message` callback, for a message to which `VariantError` adds the path."""
        if isinstance(value, LevelLocation) and value.path == self.variant.path:
            return str(value._replace(path=None))
        return "" if value == self.variant.path else None

    def _create_settings(
        self, games: list[str], entries: list[LevelEntry], kind: BuildKind, images: StagedImages
    ) -> Settings:
        """Compute the derived fields, and copy the rest from the variant key of the same name."""
        variant, keys = self.variant, self.variant.keys
        values = dict(keys) | {f"end_{name}": value for name, value in keys.end_card}
        values.update(
            games=tuple(games),
            piece_colors=resolve_piece_colors(variant, entries, images),
            game_modules={game: registry.get_game_module(game) for game in games},
            options={
                key: value for game in games for key, value in variant.get_options(game).items()
            },
            skins={game: (skin.name, skin.module) for game, skin in variant.skins.items()},
            plugin_skins=[
                (game, skin.name, skin.module, skin.suits)
                for game in games
                for skin in registry.list_skins(game)
                if skin.suits and skin not in registry.get_game(game).skins
            ],
            images=images.by_role,
            animations=images.animations,
            scene={},
            fingertip=images.locate_fingertip(),
            has_hint_pointer=True,
            flow_module=kind.flow_module,
            **kind.create_settings(variant, games, entries),
        )
        return Settings(**{name: values[name] for name in Settings._fields})

    def _add_art(self, images: StagedImages, slot: ArtSlot) -> None:
        with self._locate_asset_errors(("assets", slot.key)):
            images.add_slot(slot)

    def _convert_scene_images(self, scene: StagedScene) -> None:
        """Fill the conversion caches with the images of `scene`, on all cores."""
        if len(scene.images) > 1:
            from gameplay.common.parallel import map_threads

            def convert_image(role: str) -> None:
                images = StagedImages(self.variant, QualitySelector())
                self._add_scene_image(images, role, scene.images[role])

            list(map_threads(convert_image, list(scene.images)))

    def _add_scene_image(self, images: StagedImages, role: str, image: SceneImage) -> None:
        with self._locate_asset_errors(image.key_path):
            images.add_scene_image(role, image)

    @contextmanager
    def _locate_asset_errors(self, key_path: KeyPath) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            problem = create_key_issue(key_path, error, ": ")
            raise VariantError([problem], self.variant.path) from None

    def _stage_sounds(self, host: HostKind, quality: QualitySelector) -> dict[str, bytes]:
        directory = ASSETS / ("sounds/mp3" if host == "canvas" else "sounds")
        files = {f"sounds/{file.name}": file.read_bytes() for file in directory.glob("*.*")}
        assets = self.variant.keys.assets
        sound_paths: dict[str, Path | None] = dict(assets.sounds)
        if assets.bg_music and sound_paths["music"]:
            with self._locate_asset_errors(("assets", "sounds", "music")):
                raise InputError("assets.bgMusic also sets the music; remove one of them")
        for name, path in sound_paths.items():
            if path:
                files |= self._stage_sound_file(
                    host, quality, name, path, ("assets", "sounds", name)
                )
        if path := assets.bg_music:
            files |= self._stage_sound_file(host, quality, "music", path, ("assets", "bgMusic"))
        return files

    def _stage_sound_file(
        self, host: HostKind, quality: QualitySelector, name: str, path: Path, key_path: KeyPath
    ) -> dict[str, bytes]:
        """Return the files that play the audio file `path` as the sound `name`."""
        from gameplay.media.sounds import MAX_BYTES, convert_effect, convert_music

        convert = convert_music if name == "music" else convert_effect
        suffix = "mp3" if host == "canvas" else "ogg"
        with self._locate_asset_errors(key_path):
            ladder = convert(read_bytes(path, MAX_BYTES), str(path), suffix)
        files = quality.select_encoding(ladder).get_files(name)
        return {f"sounds/{file_name}": data for file_name, data in files.items()}


def _attach_backgrounds(
    game: str, records: list[tuple[LevelEntry, Json]], images: StagedImages
) -> list[Json]:
    return [
        record
        | ({"background": background} if (background := images.add_background(entry)) else {})
        for entry, record in records
        if entry.game == game
    ]


def _list_art_slots(variant: Variant, games: Sequence[str], kind: BuildKind) -> list[ArtSlot]:
    game_slots = [slot for game in games for slot in registry.get_game(game).art_slots]
    return kind.list_shared_art(variant, games) + game_slots
