"""The specification of one network, read by the packager, the checker and the mock host."""

import html
import json
from typing import Literal, NamedTuple

PackageFormat = Literal["html", "zip", "site"]


class Network(NamedTuple):
    id: str
    title: str
    store_call: str  # JavaScript that opens the store, emitted verbatim; `url` is the store link
    max_bytes: int | None = None  # the size limit; None if this is not an ad network
    is_size_limit_advisory: bool = False  # True if `max_bytes` is only a recommendation
    alternative_calls: tuple[str, ...] = ()  # other store calls that the checker accepts
    mraid_version: int = 3  # of the mock host, if `has_mraid`
    formats: tuple[PackageFormat, ...] = ("html",)  # accepted formats; builds use the first
    # Accepted paths of the entry page in a zip; builds use the first. `{name}` is the zip's stem.
    entry_patterns: tuple[str, ...] = ("index.html",)
    scripts: tuple[str, ...] = ()  # the names of its bridge scripts, in `scripts/`
    lifecycle_calls: tuple[str, ...] = ()  # required calls; the ready call, if any, is first
    optional_calls: tuple[str, ...] = ()
    hooks: tuple[str, ...] = ()  # global functions that the host calls on show and on close
    events: tuple[str, ...] = ()  # window events that the host sends to pause and to resume
    sdk_url: str = ""  # the only script that may load from outside the package
    sdk_parent_tag: Literal["head", "body"] = "head"
    # (name, allowed contents) pairs, of which a page needs one. Builds use the first of each.
    meta_tags: tuple[tuple[str, tuple[str, ...]], ...] = ()
    # A dotted key path in config.json, and its allowed values. Builds use the first value.
    config: tuple[str, tuple[int, ...]] | None = None
    has_config_metadata: bool = False  # whether config.json also needs a `name` and a `version`
    max_page_bytes: int | None = None  # the limit for the entry page inside a zip
    max_zip_bytes: int | None = None  # the limit for a zip, if it differs from `max_bytes`
    max_files: int | None = None
    path_pattern: str = ".*"  # a regex that every path in a zip must match
    enforced_rules: tuple[str, ...] = ()  # checker rule ids that are errors on this network

    @property
    def is_ad_network(self) -> bool:
        return self.max_bytes is not None

    @property
    def store_calls(self) -> tuple[str, ...]:
        return (self.store_call, *self.alternative_calls)

    @property
    def needs_store_url(self) -> bool:
        return "(url)" in self.store_call

    @property
    def has_mraid(self) -> bool:
        return "mraid" in self.scripts


def get_callee_name(call: str) -> str:
    """Return the dotted function name in the JavaScript `call`, relative to `window`."""
    return call.partition("(")[0].removeprefix("window.")


def format_meta_tag(network: Network) -> str:
    """Return the HTML of the meta tag that `network` requires, or an empty string."""
    return "".join(
        f'<meta name="{name}" content="{contents[0]}">' for name, contents in network.meta_tags[:1]
    )


def create_config_files(network: Network, upload_name: str = "playable") -> dict[str, bytes]:
    """Return the config.json that `network` requires in the zip, if any, keyed by file name."""
    if network.config is None:
        return {}
    path, values = network.config
    *parent_keys, leaf_key = path.split(".")
    content: dict[str, object] = {leaf_key: values[0]}
    for key in reversed(parent_keys):
        content = {key: content}
    if network.has_config_metadata:
        content = {"name": upload_name, "version": "1.0.0"} | content
    return {"config.json": json.dumps(content).encode()}


def format_sdk_tag(network: Network) -> str:
    """Return the `<script>` tag that loads the SDK of `network`, or an empty string."""
    return f'<script src="{html.escape(network.sdk_url)}"></script>' if network.sdk_url else ""
