"""The self-contained page of the canvas host, for a site or any ad network."""

from pathlib import Path

from gameplay.common.js_bundler import load_script
from gameplay.networks import Network
from gameplay.networks.network import format_sdk_tag
from gameplay.packaging.pages.card import create_card_script
from gameplay.packaging.pages.markup import create_bridge_script, create_fonts_script, render_head
from gameplay.packaging.pages.payload import create_canvas_payload
from gameplay.packaging.staging import StagedBuild


class CanvasPage:
    """Caches the network-independent part of a page, so that it is generated once."""

    def __init__(self, staged: StagedBuild) -> None:
        self.staged = staged
        payload = create_canvas_payload(staged)
        card = create_card_script(staged) + load_script(Path(__file__).with_name("watchdog.js"))
        fonts = f"<script>{create_fonts_script(staged)}</script>"
        self.sizes = payload.sizes | {"font": len(fonts), "fallback card": len(card)}
        game = (payload.host_script, payload.boot_script)
        scripts = fonts + "".join(f"<script data-game>{text}</script>" for text in game)
        self._page_suffix = (
            f"{payload.markup}{scripts}<script>{card}</script></body></html>\n".encode()
        )

    def render(self, network: Network, links: dict[str, str], tags: str = "") -> bytes:
        """Return the page with `network`'s tags and bridge, and the extra `tags` in its head."""
        sdk = format_sdk_tag(network) if network.sdk_parent_tag == "body" else ""
        page_prefix = (
            f"<!DOCTYPE html><html><head>{render_head(self.staged, network)}{tags}</head>"
            f'<body><canvas id="canvas"></canvas>{sdk}'
            f"<script>{create_bridge_script(self.staged, network, links)}</script>"
        )
        return page_prefix.encode() + self._page_suffix
