"""The installable site: a progressive web app for any static host, playable offline."""

import hashlib
import html
import json
from pathlib import Path
from urllib.parse import urljoin

from gameplay.common.js_bundler import load_script
from gameplay.networks import Network
from gameplay.packaging.notices import get_notices_file
from gameplay.packaging.pages.html_page import CanvasPage
from gameplay.packaging.pages.site_images import SHARE_SIZE, SiteImages
from gameplay.packaging.staging import StagedBuild
from gameplay.ui.theme import Theme
from gameplay.variant.variant import Variant

_SCRIPT_DIRECTORY = Path(__file__).parent
_PAGE, _MANIFEST, _WORKER, _SHARE_IMAGE = "index.html", "manifest.json", "worker.js", "share.jpg"
_ICONS = (("icon-192.png", 192, "any"), ("icon-512.png", 512, "any"))
_MASKABLE_ICON = ("icon-maskable.png", 512, "maskable")
_APPLE_ICON, _APPLE_SIDE = "icon-apple.png", 180


def build_installable_site(
    page: CanvasPage, network: Network, links: dict[str, str], variant: Variant
) -> dict[str, bytes]:
    """Return the site's files by name."""
    staged = page.staged
    theme = staged.theme
    images = SiteImages(variant, theme)
    files = {name: images.render_icon(side) for name, side, _ in _ICONS}
    files[_MASKABLE_ICON[0]] = images.render_maskable_icon(_MASKABLE_ICON[1])
    files[_APPLE_ICON] = images.render_maskable_icon(_APPLE_SIDE)
    files[_MANIFEST] = _create_manifest(staged, theme)
    files[_PAGE] = page.render(
        network, links, _render_meta_tags(staged, theme, variant.keys.site_url)
    )
    version = hashlib.sha256(b"".join(files.values())).hexdigest()[:16]
    worker = load_script(
        _SCRIPT_DIRECTORY / "site_worker.js", files=sorted(files), page=_PAGE, version=version
    )
    return (
        files
        | {_WORKER: worker.encode(), _SHARE_IMAGE: images.render_share_image()}
        | get_notices_file()
    )


def _get_title_and_description(staged: StagedBuild) -> tuple[str, str]:
    """Return the English title and hook text."""
    texts = staged.texts["en"]
    return texts["title"], texts[f"{staged.settings.games[0]}.hook"]


def _create_manifest(staged: StagedBuild, theme: Theme) -> bytes:
    title, description = _get_title_and_description(staged)
    manifest = {
        "name": title,
        "description": description,
        "start_url": _PAGE,  # some hosts serve no index at a directory's URL
        "scope": "./",
        "display": "standalone",
        "background_color": theme.bottom,
        "theme_color": theme.top,
        "icons": [
            {"src": name, "sizes": f"{side}x{side}", "type": "image/png", "purpose": purpose}
            for name, side, purpose in (*_ICONS, _MASKABLE_ICON)
        ],
    }
    return json.dumps(manifest, indent=2).encode()


def _render_meta_tags(staged: StagedBuild, theme: Theme, site_url: str | None) -> str:
    title, description = _get_title_and_description(staged)
    names = {
        "description": description,
        "theme-color": theme.top,
        "twitter:card": "summary_large_image",
    }
    properties = {
        "og:type": "website",
        "og:title": title,
        "og:description": description,
        "og:image": urljoin(_to_directory_url(site_url), _SHARE_IMAGE)
        if site_url
        else _SHARE_IMAGE,
        "og:image:width": str(SHARE_SIZE[0]),
        "og:image:height": str(SHARE_SIZE[1]),
    } | ({"og:url": site_url} if site_url else {})
    links = {"manifest": _MANIFEST, "icon": _ICONS[0][0], "apple-touch-icon": _APPLE_ICON}
    tags = [
        *(f'<meta name="{key}" content="{html.escape(names[key])}">' for key in names),
        *(
            f'<meta property="{key}" content="{html.escape(properties[key])}">'
            for key in properties
        ),
        *(f'<link rel="{kind}" href="{name}">' for kind, name in links.items()),
        f"<script>{load_script(_SCRIPT_DIRECTORY / 'site.js', worker=_WORKER)}</script>",
    ]
    return "".join(tags)


def _to_directory_url(site_url: str) -> str:
    path = site_url.partition("#")[0].partition("?")[0]
    return path if path.endswith(("/", ".html")) else path + "/"
