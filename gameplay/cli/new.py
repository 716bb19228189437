"""`playable new`: create a variant file, and a JSON Schema and any template's art beside it."""

import argparse
import json
import os
import re
import shlex
from pathlib import Path

from gameplay.assets import ASSETS
from gameplay.cli.messages import print_messages
from gameplay.common.files import FORCE_HELP, FileTransaction, OutputExistsError, read_bytes
from gameplay.core import registry
from gameplay.core.errors import InputError
from gameplay.core.values import Json

SCHEMA_NAME = "variant.schema.json"
TEMPLATE_DIRECTORY = ASSETS / "templates"  # has NAME.json, and its art in NAME/


def add_arguments(parser: argparse.ArgumentParser) -> None:
    games = registry.GAME_IDS
    parser.add_argument("name", metavar="NAME", help="writes NAME.json")
    parser.add_argument("--game", choices=[*games, "both"], help=f"default: {games[0]}")
    parser.add_argument(
        "--template",
        choices=sorted(path.stem for path in TEMPLATE_DIRECTORY.glob("*.json")),
        help="start from this example ad, and copy its images to NAME_art/",
    )
    parser.add_argument(
        "--from",
        dest="logo",
        type=Path,
        metavar="LOGO",
        help="use this logo and derive colours from it",
    )
    parser.add_argument("--force", action="store_true", help=FORCE_HELP)


def run(args: argparse.Namespace) -> int:
    from gameplay.variant.reader import parse_variants
    from gameplay.variant.schema import build_schema

    variant_path = Path(args.name if args.name.lower().endswith(".json") else f"{args.name}.json")
    if (
        not variant_path.name[: -len(".json")].strip(". ")
        or variant_path.name.lower() == SCHEMA_NAME
    ):
        raise InputError(f"{args.name!r} is not a valid variant name")
    if args.template and (args.game or args.logo):
        raise InputError(
            f"--template cannot be combined with {'--game' if args.game else '--from'}: "
            "a template has its own game, logo and colours, which you can edit afterwards"
        )
    schema_path = variant_path.with_name(SCHEMA_NAME)
    variant = _create_starter_variant(variant_path, args.game or registry.GAME_IDS[0])
    if args.logo:
        variant |= _create_logo_keys(args.logo, variant_path)
    parse_variants(variant, variant_path)
    art_files: dict[str, bytes] = {}
    if args.template:
        variant, art_files = _load_template(args.template, variant["name"])
    notices = []
    with FileTransaction(force=args.force, input_paths=filter(None, [args.logo])) as transaction:
        transaction.write(variant_path, _encode_indented_json(variant))
        for relative_path, data in art_files.items():
            transaction.write(variant_path.parent / relative_path, data)
        transaction.write(schema_path, _encode_indented_json(build_schema()))
        try:
            transaction.validate(schema_path)
        except OutputExistsError:  # the variant does not need the schema
            transaction.discard(schema_path)
            hint = "to update it, delete it and run this command again"
            notices.append(f"{schema_path} differs from the current schema and was kept; {hint}")
        transaction.commit()
        print(
            f"Wrote {variant_path}. See it with: "
            f"playable preview {shlex.quote(variant_path.as_posix())}"
        )
        print_messages(notices)
    return 0


def _create_starter_variant(variant_path: Path, game: str) -> Json:
    from gameplay.variant.texts import get_default_english_texts

    game_ids = filter(_has_built_in_levels, registry.GAME_IDS) if game == "both" else [game]
    text_keys = [*(f"{game_id}.hook" for game_id in game_ids), "cta"]
    return {
        "$schema": f"./{SCHEMA_NAME}",
        "name": variant_path.stem.encode(errors="replace").decode(),
        "game": game,
        "levels": _create_starter_levels(game),
        "themeId": None,
        "assets": {"logo": None, "bgMusic": None},
        "texts": {
            "en": {
                key: get_default_english_texts()[key]
                for key in text_keys
                if key in get_default_english_texts()
            }
        },
        "storeUrl": None,
    }


def _load_template(template: str, name: str) -> tuple[Json, dict[str, bytes]]:
    """Return `template` as a variant called `name`, and its art by path relative to that variant.

    The template's `storeUrl` is a placeholder. It is cleared, so that no upload links to it.
    """
    art_directory = re.sub(r"[^\w-]+", "_", name) + "_art"
    source = (TEMPLATE_DIRECTORY / f"{template}.json").read_text(encoding="utf-8")
    keys = json.loads(source.replace(f'"{template}/', f'"{art_directory}/'))
    art_files = {
        f"{art_directory}/{path.name}": path.read_bytes()
        for path in sorted((TEMPLATE_DIRECTORY / template).iterdir())
    }
    return {"$schema": f"./{SCHEMA_NAME}", **keys, "name": name, "storeUrl": None}, art_files


def _create_starter_levels(game_id: str) -> list[Json] | None:
    """Return None, which selects the built-in levels, or a generated level if there are none."""
    from gameplay.design.generation import GenerationRequest, generate_levels, get_generator_options
    from gameplay.design.options import parse_values

    if game_id == "both" or _has_built_in_levels(game_id):
        return None
    default_values = parse_values(get_generator_options(game_id), {})
    return list(generate_levels(GenerationRequest(game_id, default_values, seed=0)))


def _has_built_in_levels(game_id: str) -> bool:
    from gameplay.variant.levels.entries import select_levels

    return bool(select_levels(0, (), [game_id]))


def _create_logo_keys(logo_path: Path, variant_path: Path) -> Json:
    """Return the `colors` and `assets` keys of a variant that uses the logo at `logo_path`."""
    from gameplay.media.dominant_colors import find_dominant_colors
    from gameplay.packaging.staging.images import MAX_IMAGE_BYTES
    from gameplay.variant.theme.logo_colors import derive_logo_colors

    dominant_colors = find_dominant_colors(read_bytes(logo_path, MAX_IMAGE_BYTES), str(logo_path))
    try:
        path = Path(os.path.relpath(logo_path.resolve(), variant_path.parent.resolve()))
    except ValueError:  # on Windows, the paths are on different drives
        path = logo_path.resolve()
    return {
        "colors": derive_logo_colors(dominant_colors),
        "assets": {"logo": path.as_posix(), "bgMusic": None},
    }


def _encode_indented_json(value: Json) -> bytes:
    return (json.dumps(value, indent=2, ensure_ascii=False) + "\n").encode()
