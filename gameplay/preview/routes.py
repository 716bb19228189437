"""The preview's HTTP routes. They are read-only and use relative URLs, so mount anywhere."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from urllib.parse import urlencode

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, JSONResponse, Response
from starlette.routing import BaseRoute, Route

from gameplay.common.reporting import Message
from gameplay.core.values import Json
from gameplay.networks import Network
from gameplay.networks.mocks import inject_mock_host
from gameplay.preview.builds import SuccessfulBuild
from gameplay.preview.selection import FRAMED_NETWORKS, Selection
from gameplay.preview.variants import UnknownSelectionError, VariantCatalog

PAGE_DIRECTORY = Path(__file__).with_name("page")

_POLL_TIMEOUT_SECONDS = 1
# As strict as the strictest network's policy, so that a framed ad can make no request.
_AD_CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval'; img-src data:; "
    "media-src data:; form-action 'none'; frame-ancestors 'self'; "
    "sandbox allow-scripts allow-same-origin"
)
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}


def create_preview_routes(catalog: VariantCatalog, phone_url: str | None = None) -> list[BaseRoute]:
    """Return the routes of the preview page, its static files and its API."""

    def list_choices(request: Request) -> Response:
        entries = [
            {"id": item.id, "group": item.group, "label": item.label}
            for item in catalog.list_entries()
        ]
        networks = [{"id": item.id, "label": item.title} for item in FRAMED_NETWORKS.values()]
        return JSONResponse({"variants": entries, "networks": networks})

    def get_status(request: Request) -> Response:
        return create_status_response(catalog, request)

    def get_phone_link(request: Request) -> Response:
        return JSONResponse(
            phone_url and resolve_selection(request, partial(_describe_qr_code, catalog, phone_url))
        )

    names = ("base.css", "preview.css", "preview.js", "report.js")
    files = [create_file_route(f"/{name}", name) for name in names]
    api_routes = [
        Route("/choices", list_choices),
        Route("/status", get_status),
        Route("/phone", get_phone_link),
    ]
    return [
        create_file_route("/", "index.html"),
        *files,
        *api_routes,
        *create_frame_routes(catalog),
    ]


def create_status_response(catalog: VariantCatalog, request: Request) -> Response:
    selection, latest, error = resolve_selection(request, catalog.get_status)
    build = latest and _describe_build(latest, FRAMED_NETWORKS[selection.network])
    message = error and error.encode(errors="replace").decode()
    status: dict[str, object] = {"selection": selection._asdict(), "build": build, "error": message}
    if isinstance(error, Message) and all(str(key).isprintable() for key in error.key_path):
        status["errorKeyPath"] = error.key_path
    return JSONResponse(status)


def create_frame_routes(catalog: VariantCatalog) -> list[BaseRoute]:
    """Return the routes that embed a build and watch for changes. The caller adds `/status`."""

    def get_ad_page(request: Request) -> Response:
        selection, latest, _ = resolve_selection(request, catalog.get_status)
        if latest is None:
            raise HTTPException(404)
        network = FRAMED_NETWORKS[selection.network]
        page = inject_mock_host(latest.build.page, network, language=selection.language or None)
        return HTMLResponse(page, headers={"Content-Security-Policy": _AD_CONTENT_SECURITY_POLICY})

    def wait_for_change(request: Request) -> Response:
        resolve_selection(request, catalog.find).builds.watcher.wait(_POLL_TIMEOUT_SECONDS)
        return JSONResponse({})

    return [
        Route("/ad", get_ad_page),
        Route("/wait", wait_for_change),
        create_file_route("/frame.js", "frame.js"),
    ]


def resolve_selection[T](request: Request, lookup: Callable[[Selection], T]) -> T:
    """Call `lookup` with the selection in the query string. An unknown one gives HTTP 404."""
    try:
        return lookup(Selection.from_query(request.query_params))
    except UnknownSelectionError:
        raise HTTPException(404) from None


def create_file_route(path: str, name: str | Path, headers: dict[str, str] | None = None) -> Route:
    """Serve at `path` the file `name`, which is absolute or relative to `PAGE_DIRECTORY`."""
    file = PAGE_DIRECTORY / name
    return Route(
        path, lambda request: FileResponse(file, 200, headers, _MEDIA_TYPES.get(file.suffix))
    )


def _describe_qr_code(catalog: VariantCatalog, url: str, selection: Selection) -> Json:
    """Return the phone URL and QR code of `selection`, or of the default if it is not shared."""
    import segno

    phone_id = catalog.get_phone_id(catalog.find(selection))
    phone_selection = Selection() if phone_id is None else selection._replace(variant=phone_id)
    if query := urlencode(
        {field: value[:80] for field, value in phone_selection._asdict().items() if value}
    ):
        url += f"?{query}"
    data_uri = segno.make_qr(url).svg_data_uri(border=3, light="#fff", omitsize=True)
    return {"link": url, "qr": data_uri, "isVariantShared": phone_id is not None}


def _describe_build(latest: SuccessfulBuild, network: Network) -> Json:
    build = latest.build
    return {
        "revision": latest.revision,
        "file": next(iter(build.files)),
        "bytes": build.size,
        "maxBytes": network.max_bytes,
        "isSizeLimitAdvisory": network.is_size_limit_advisory,
        "parts": build.sizes,
        "downscaledFiles": [Path(name).name for name in build.downscaled_files],
        "languages": latest.languages,
        "errors": build.errors,
        "warnings": [text.encode(errors="replace").decode() for text in latest.warnings],
        "hasPlaceholderLink": latest.has_placeholder_link,
    }
