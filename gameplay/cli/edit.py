"""`playable edit`: serve the browser editor, which validates the level after each change."""

import argparse
import sys
from contextlib import closing
from pathlib import Path

from gameplay.cli.serving import add_serving_options, open_browser
from gameplay.core.errors import InputError

_DEFAULT_FILE_NAME = "my-ad.json"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    help_text = f"a variant or level file, which need not exist (default: {_DEFAULT_FILE_NAME})"
    parser.add_argument(
        "file", nargs="?", type=Path, default=Path(), metavar="FILE", help=help_text
    )
    add_serving_options(parser)


def run(args: argparse.Namespace) -> int:
    """Serve until interrupted."""
    import secrets

    from gameplay.editor.server.routes import create_editor_routes
    from gameplay.editor.server.service import EditorService
    from gameplay.preview.listener import listen_on_loopback
    from gameplay.preview.server import serve_until_interrupted, start_server

    listener, token = listen_on_loopback(args.port), secrets.token_urlsafe(16)
    sys.setswitchinterval(0.001)  # so that a search or build thread delays a request only briefly
    with closing(EditorService(_resolve_variant_path(args.file))) as service:
        server = start_server(listener, create_editor_routes(service, token))
        print(url := f"{listener.url}{token}/", flush=True)
        if notice := service.read(lambda editor: editor.document.startup_notice):
            print(notice, file=sys.stderr)
        if not args.no_browser:
            open_browser(url)
        serve_until_interrupted(server)
    return 0


def _resolve_variant_path(raw_path: Path) -> Path:
    """Return the file to edit: a directory gets the default name, and a new file gets `.json`."""
    if raw_path.is_dir():
        return raw_path / _DEFAULT_FILE_NAME
    if not raw_path.parent.is_dir():
        raise InputError(f"{raw_path.parent}: no such directory")
    is_complete_name = raw_path.exists() or raw_path.suffix.lower() == ".json"
    return raw_path if is_complete_name else raw_path.with_name(f"{raw_path.name}.json")
