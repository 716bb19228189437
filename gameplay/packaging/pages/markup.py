"""Markup common to all pages: the head, the platform bridge and the font loader."""

import base64
import html
import json
from pathlib import Path

import gameplay.hosts.page
import gameplay.networks
from gameplay.assets import COLOR_FONT_SUFFIX
from gameplay.common.js_bundler import encode_script_json, load_script
from gameplay.networks import Network
from gameplay.networks.links import get_links_by_user_agent
from gameplay.networks.network import format_meta_tag, format_sdk_tag, get_callee_name
from gameplay.packaging.staging import StagedBuild

_HOST_SCRIPTS = Path(gameplay.hosts.page.__file__).parent
_NETWORK_SCRIPTS = Path(gameplay.networks.__file__).with_name("scripts")


def render_head(staged: StagedBuild, network: Network) -> str:
    """Return the content of the `head` element."""
    title = staged.texts["en"]["title"]
    escaped_title = _to_html_entities(title) if network.is_ad_network else html.escape(title)
    tags = [
        '<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width,initial-scale=1,viewport-fit=cover">',
        format_meta_tag(network),
        f"<title>{escaped_title}</title>",
        "" if network.is_ad_network or network.id == "site" else '<link rel="icon" href="data:,">',
        format_sdk_tag(network) if network.sdk_parent_tag == "head" else "",
    ]
    return "".join(tags)


def create_bridge_script(staged: StagedBuild, network: Network, links: dict[str, str]) -> str:
    """Return the bridge script, including only the adapters of `network`."""
    parts = [
        load_script(_HOST_SCRIPTS / "bridge.js"),
        load_script(
            _HOST_SCRIPTS / "language.js", languages=json.loads(staged.files["languages.json"])
        ),
        load_script(Path(__file__).with_name("page.js"), color=staged.theme.bottom),
        _create_store_call(network, links)
        if staged.settings.ad_boards
        else load_script(_HOST_SCRIPTS / "saves.js"),
        *(load_script(_NETWORK_SCRIPTS / f"{name}.js") for name in network.scripts),
    ]
    return "".join(parts)


def _create_store_call(network: Network, links: dict[str, str]) -> str:
    """Return JavaScript that defines `playableBridge.openStore`.

    The call appears literally, since networks scan for its text. The SDK object is looked up at
    call time, since a network may inject it late.
    """
    sdk_object = get_callee_name(network.store_call).split(".")[0]
    link = f"var url={_create_link_expression(links)};" if network.needs_store_url else ""
    call = f'if(typeof {sdk_object}!=="undefined"){network.store_call}'
    return f"playableBridge.openStore=function(){{{link}{call}}};\n"


def _create_link_expression(links: dict[str, str]) -> str:
    """Return a JavaScript expression that selects the store link by user agent."""
    *choices, (_, default_link) = get_links_by_user_agent(links)
    tests = [
        f"/{pattern}/.test(navigator.userAgent)?{encode_script_json(link)}:"
        for pattern, link in choices
        if link != default_link
    ]
    return "".join(tests) + encode_script_json(default_link)


def _to_html_entities(text: str) -> str:
    """Encode `text` as numeric entities, so that a network's scanner cannot read it as code."""
    return "".join(f"&#{ord(character)};" for character in text)


def create_fonts_script(staged: StagedBuild) -> str:
    """Return the script that registers the fonts. Place it between the bridge and the game."""
    from gameplay.media.fonts import convert_to_woff2  # fontTools is slow to import

    fonts = {
        Path(name).stem: base64.b64encode(convert_to_woff2(font)).decode()
        for name, font in sorted(staged.files.items())
        if name.startswith("fonts/") and name.endswith(".ttf") and COLOR_FONT_SUFFIX not in name
    }
    return load_script(Path(__file__).with_name("fonts.js"), fonts=fonts)
