"""Routes that serve only the ad, to a phone on the local network.

Any host on that network can connect. So the routes are under a secret token, serve only the variant
file given on the command line, and expose no file name, path or error text.
"""

from urllib.parse import urlsplit

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Mount, Route

from gameplay.preview.routes import create_file_route, create_frame_routes, resolve_selection
from gameplay.preview.variants import CatalogEntry, VariantCatalog


class _PhoneCatalog(VariantCatalog):
    """The creatives of the default entry's file, under opaque ids."""

    def __init__(self, catalog: VariantCatalog) -> None:
        super().__init__([catalog.default_entry._replace(id="")])
        self._full_catalog = catalog

    def list_entries(self) -> list[CatalogEntry]:
        by_id = {
            self._full_catalog.get_phone_id(entry): entry
            for entry in self._full_catalog.list_entries()
        }
        self._by_id = {
            key: entry._replace(id=key) for key, entry in by_id.items() if key is not None
        }
        return list(self._by_id.values())


def create_phone_routes(catalog: VariantCatalog, phone_url: str) -> list[BaseRoute]:
    """Return the phone server's routes, mounted under the path of `phone_url`."""
    phone_catalog = _PhoneCatalog(catalog)

    def get_status(request: Request) -> Response:
        selection, latest, error = resolve_selection(request, phone_catalog.get_status)
        return JSONResponse(
            {
                "selection": selection._asdict(),
                "build": latest and {"revision": latest.revision},
                "error": error and "Not up to date. The preview on the computer says why.",
            }
        )

    files = [create_file_route(f"/{name}", name) for name in ("phone.css", "phone.js")]
    routes = [
        create_file_route("/", "phone.html"),
        *files,
        Route("/status", get_status),
        *create_frame_routes(phone_catalog),
    ]
    return [Mount(urlsplit(phone_url).path.rstrip("/"), routes=routes)]
