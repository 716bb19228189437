"""The editor's HTTP routes, all mounted under a secret token that only its page has."""

import json
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, TypeAdapter, ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.routing import BaseRoute, Mount, Route

from gameplay.assets import ASSETS
from gameplay.common.js_bundler import load_script
from gameplay.core.errors import InputError
from gameplay.core.values import Json, parse_int
from gameplay.editor.analysis.board_renderer import (
    MAX_IMAGE_SIZE,
    MIN_IMAGE_SIZE,
    ImageSize,
    prepare_level_image,
)
from gameplay.editor.forms.text_table import export_texts
from gameplay.editor.forms.uploads import MAX_UPLOAD_BYTES
from gameplay.editor.server import creatives, images
from gameplay.editor.server.exports import PackJob, VideoJob
from gameplay.editor.server.level_table import LevelSetForm
from gameplay.editor.server.phone import Scene
from gameplay.editor.server.service import EditorService
from gameplay.editor.server.sounds import prepare_sound
from gameplay.editor.server.view import describe_constants
from gameplay.i18n.sheet_writer import SheetFormat
from gameplay.preview.routes import PAGE_DIRECTORY as PREVIEW_PAGE
from gameplay.preview.routes import create_file_route, create_frame_routes, create_status_response
from gameplay.preview.variants import CatalogEntry, VariantCatalog
from gameplay.variant.levels.entries import select_levels

_STATIC_DIRECTORY = Path(__file__).parent.with_name("static")
_CONTENT_SECURITY_POLICY = "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'"
_MAX_COMMAND_BYTES = 1_000_000
_MAX_BOARD_PIXELS = 4_000_000
# For an image whose URL contains its cache key.
_CACHE_HEADERS = {"Cache-Control": "private, max-age=3600"}
_SAMPLE_LEVEL = 12
_ARGUMENTS_ADAPTER = TypeAdapter(Json)


class _BoardQuery(BaseModel):
    width: int = Field(ge=MIN_IMAGE_SIZE, le=MAX_IMAGE_SIZE)
    height: int = Field(ge=MIN_IMAGE_SIZE, le=MAX_IMAGE_SIZE)
    ratio: float = Field(ge=0.25, le=10)


class _OpenArguments(BaseModel):
    directory: str
    name: str | None = None


def create_editor_routes(service: EditorService, token: str) -> list[BaseRoute]:
    routes = [*_create_page_routes(), *_create_read_routes(service), *_create_write_routes(service)]
    routes += _create_level_table_routes(service)
    routes += _create_content_routes(service)
    forbidden_response = PlainTextResponse("Open the full URL that playable edit printed.", 403)
    return [Mount(f"/{token}", routes=routes), Route("/{rest:path}", forbidden_response)]


def _create_page_routes() -> list[BaseRoute]:
    files = [*_STATIC_DIRECTORY.glob("*.css"), PREVIEW_PAGE / "base.css"]
    files += [ASSETS / "fonts/display.ttf", ASSETS / "icon.png"]
    index = create_file_route(
        "/", _STATIC_DIRECTORY / "index.html", {"Content-Security-Policy": _CONTENT_SECURITY_POLICY}
    )
    bundle = load_script(_STATIC_DIRECTORY / "main.jsx")
    bundle_route = Route("/editor.js", lambda _: Response(bundle, media_type="text/javascript"))
    return [index, bundle_route, *(create_file_route(f"/{file.name}", file) for file in files)]


def _create_read_routes(service: EditorService) -> list[BaseRoute]:
    catalog = VariantCatalog([CatalogEntry("edited", "", "", service.phone.builds)])

    def get_board(request: Request) -> Response:
        width, height, ratio = (
            _BoardQuery.model_validate(request.query_params).model_dump().values()
        )
        size = ImageSize(width, height, min(ratio, (_MAX_BOARD_PIXELS / (width * height)) ** 0.5))
        try:
            return _create_json_response(service.draw(partial(images.prepare_board, size=size)))
        except InputError:  # the analysis reports it
            return _create_json_response(None)

    def get_thumbnail(request: Request) -> Response:
        level = service.read(
            lambda editor: editor.find_level_by_image_key(request.query_params["key"])
        )
        try:
            return (
                _create_thumbnail_response(service, level) if level else Response(status_code=204)
            )
        except InputError:
            return Response(status_code=204)

    def get_creative_thumbnail(request: Request) -> Response:
        jpeg = service.draw(partial(creatives.prepare_thumbnail, key=request.query_params["key"]))
        if jpeg is None:
            return Response(status_code=204)
        return Response(jpeg, media_type="image/jpeg", headers=_CACHE_HEADERS)

    def get_sample(request: Request) -> Response:
        entries = select_levels(_SAMPLE_LEVEL, [], [request.query_params["game"]])
        return _create_thumbnail_response(service, entries[0].level, images.SAMPLE_SIZE, {})

    def get_file_thumbnail(request: Request) -> Response:
        png = service.draw(
            partial(images.prepare_file_thumbnail, name=request.query_params["name"])
        )
        return Response(png, media_type="image/png")

    def get_build_status(request: Request) -> Response:
        creative_index, level_index = (
            max(0, _get_int_parameter(request, name)) for name in ("creative", "level")
        )
        query = request.query_params
        is_end_card, is_arranging = query.get("scene") == "end", query.get("arranging") == "true"
        service.set_phone_scene(Scene(creative_index, level_index, is_end_card, is_arranging))
        return create_status_response(catalog, request)

    def download_export(request: Request) -> Response:
        if not service.export or service.export.state != "done":
            raise HTTPException(404)
        return FileResponse(service.export.output_path, filename=service.export.output_path.name)

    def get_view(request: Request) -> Response:
        return _create_json_response(service.poll_view(_get_int_parameter(request, "after")))

    endpoints = {
        "/board": get_board,
        "/thumbnail": get_thumbnail,
        "/creative": get_creative_thumbnail,
        "/sample": get_sample,
        "/file": get_file_thumbnail,
        "/status": get_build_status,
        "/layout": lambda _: _create_json_response(service.phone.builds.describe_layout_issues()),
        "/download": download_export,
        "/view": get_view,
    }
    return [
        Route("/constants", lambda request: _create_json_response(describe_constants())),
        *(
            Route(path, _with_bad_request_handling(endpoint))
            for path, endpoint in endpoints.items()
        ),
        *create_frame_routes(catalog),
    ]


def _create_write_routes(service: EditorService) -> list[BaseRoute]:
    def run_command(request: Request, body: bytes) -> Json:
        return service.run(request.path_params["name"], _ARGUMENTS_ADAPTER.validate_json(body))

    def upload_file(request: Request, body: bytes) -> Json:
        query = request.query_params
        if "kind" in query:
            return service.upload_layer_file(query["kind"], query["name"], body)
        return service.upload(tuple(query.getlist("key")), query["name"], body)

    def start_pack(request: Request, body: bytes) -> Json:
        return service.start_export(PackJob.model_validate_json(body))

    def start_video(request: Request, body: bytes) -> Json:
        return service.start_export(VideoJob.model_validate_json(body))

    return [
        Route(
            "/do/{name}", _create_post_endpoint(run_command, _MAX_COMMAND_BYTES), methods=["POST"]
        ),
        Route("/upload", _create_post_endpoint(upload_file, MAX_UPLOAD_BYTES), methods=["POST"]),
        Route("/pack", _create_post_endpoint(start_pack, _MAX_COMMAND_BYTES), methods=["POST"]),
        Route("/video", _create_post_endpoint(start_video, _MAX_COMMAND_BYTES), methods=["POST"]),
        Route(
            "/stop", _create_post_endpoint(lambda *_: service.stop_export(), 100), methods=["POST"]
        ),
    ]


def _create_level_table_routes(service: EditorService) -> list[BaseRoute]:
    table = service.level_table

    def get_table(request: Request) -> Response:
        query = request.query_params
        indices = [parse_int(text) for text in query["visible"].split(",")]
        visible_indices = [index for index in indices if index is not None]
        return _create_json_response(table.describe(query["skill"], visible_indices))

    handlers: dict[str, Callable[[Request, bytes], Json]] = {
        "generate": lambda _, body: table.start_generation(LevelSetForm.model_validate_json(body)),
        "stop": lambda *_: table.stop_generation(),
        "remove_duplicates": lambda *_: table.remove_duplicates(),
    }
    return [
        Route("/table", _with_bad_request_handling(get_table)),
        *(
            Route(
                f"/table/{name}",
                _create_post_endpoint(handler, _MAX_COMMAND_BYTES),
                methods=["POST"],
            )
            for name, handler in handlers.items()
        ),
    ]


def _create_content_routes(service: EditorService) -> list[BaseRoute]:
    """Return the routes for sheets of texts, sounds, and opening another file."""

    def download_sheet(request: Request, sheet_format: SheetFormat) -> Response:
        variant, directory = service.read(lambda editor: (editor.variant, editor.directory))
        data = export_texts(variant, directory, sheet_format)
        return Response(data, media_type="application/octet-stream")

    def get_sound(request: Request) -> Response:
        encode = service.read(partial(prepare_sound, name=request.query_params["name"]))
        return Response(encode(), media_type="audio/mpeg")

    def list_files(request: Request) -> Response:
        query, open_path = request.query_params, service.read(lambda editor: editor.document.path)
        try:
            listing = service.files.describe_directory(
                query["directory"], query["search"], open_path
            )
        except InputError as error:
            listing = {"error": str(error)}
        return _create_json_response(listing)

    def import_sheet(request: Request, body: bytes) -> Json:
        return service.import_sheet(request.query_params["name"], body)

    def open_file(request: Request, body: bytes) -> Json:
        arguments = _OpenArguments.model_validate_json(body)
        return service.open_file(arguments.directory, arguments.name)

    endpoints: dict[str, Callable[[Request], Response]] = {
        "/texts.csv": partial(download_sheet, sheet_format="csv"),
        "/texts.xlsx": partial(download_sheet, sheet_format="xlsx"),
        "/sound": get_sound,
        "/files": list_files,
    }
    return [
        *(
            Route(path, _with_bad_request_handling(endpoint))
            for path, endpoint in endpoints.items()
        ),
        Route(
            "/texts/import", _create_post_endpoint(import_sheet, MAX_UPLOAD_BYTES), methods=["POST"]
        ),
        Route("/open", _create_post_endpoint(open_file, _MAX_COMMAND_BYTES), methods=["POST"]),
    ]


def _create_post_endpoint(
    handler: Callable[[Request, bytes], Json], max_bytes: int
) -> Callable[[Request], Awaitable[Response]]:
    """Wrap `handler` in an endpoint that requires the same origin and at most `max_bytes`."""

    async def handle_post(request: Request) -> Response:
        if request.headers.get("origin") != f"http://{request.headers['host']}":
            raise HTTPException(403)
        body = await _read_body(request, max_bytes)
        return await run_in_threadpool(
            _with_bad_request_handling(lambda _: _create_json_response(handler(request, body))),
            request,
        )

    return handle_post


async def _read_body(request: Request, max_bytes: int) -> bytes:
    too_large_error = HTTPException(
        413, f"The request is larger than the limit of {max_bytes / 1e6:g} MB."
    )
    if (parse_int(request.headers.get("content-length")) or 0) > max_bytes:
        raise too_large_error
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > max_bytes:
            raise too_large_error
    return bytes(body)


def _with_bad_request_handling(
    endpoint: Callable[[Request], Response],
) -> Callable[[Request], Response]:
    """Wrap `endpoint` so that invalid or missing parameters give HTTP 400."""

    def handle_request(request: Request) -> Response:
        try:
            return endpoint(request)
        except (InputError, ValidationError, KeyError) as error:
            raise HTTPException(400, str(error)) from None

    return handle_request


def _create_thumbnail_response(
    service: EditorService,
    level: Json,
    size: ImageSize = images.THUMBNAIL_SIZE,
    headers: Json = _CACHE_HEADERS,
) -> Response:
    rendered = service.draw(lambda editor: prepare_level_image(editor.style, level, size))
    return Response(rendered.jpeg, media_type="image/jpeg", headers=headers)


def _get_int_parameter(request: Request, name: str) -> int:
    """Return the query parameter `name` as an integer, or -1 if it is missing or invalid."""
    number = parse_int(request.query_params.get(name))
    return -1 if number is None else number


def _create_json_response(value: Any) -> Response:
    """Return `value` as ASCII-escaped JSON, since a file name may contain lone surrogates."""
    return Response(json.dumps(value, separators=(",", ":")), media_type="application/json")
