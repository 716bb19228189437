"""Static rules for a page's encoding, tags and resource URLs."""

import posixpath
import re
from collections.abc import Iterator
from urllib.parse import unquote

from gameplay.networks import Network
from gameplay.networks.checker.finding import (
    Finding,
    create_error,
    create_error_if_enforced,
    create_warning,
    quote_excerpt,
)
from gameplay.networks.checker.markup import MarkupScanner, find_css_urls
from gameplay.networks.checker.package import Package
from gameplay.networks.checker.sources import Source
from gameplay.networks.network import format_meta_tag

_INLINE_URL_PREFIXES = ("data:", "blob:", "about:", "#", "%23")
_EXTERNAL_URL = re.compile(r"[a-z][a-z0-9+.-]*:|[/\\]{2}", re.IGNORECASE)


def check_markup(
    package: Package, network: Network, page_name: str, sources: list[Source]
) -> Iterator[Finding]:
    """Yield the markup findings for `page_name`, the ad's page in `package`, and its CSS files."""
    plain_texts = {source.file_name: source.text for source in sources if not source.is_packed}
    markup = MarkupScanner(plain_texts[page_name])
    yield from _check_encoding(package.files[page_name], network)
    yield from _check_required_tags(markup, network)
    yield from _check_forbidden_tags(markup, network)
    for url in dict.fromkeys(markup.resource_urls):
        yield from _check_resource_url(url, page_name, package, network)
    stylesheet_urls = {
        name: find_css_urls(text) for name, text in plain_texts.items() if name.endswith(".css")
    }
    for file_name, urls in (stylesheet_urls | {page_name: markup.style_urls}).items():
        for url in dict.fromkeys(urls):
            yield from _check_resource_url(url, file_name, package, network, is_in_style=True)


def _check_encoding(page: bytes, network: Network) -> Iterator[Finding]:
    try:
        page.decode()
    except UnicodeDecodeError:
        yield create_error_if_enforced(network, "encoding", "the page is not UTF-8")


def _check_required_tags(markup: MarkupScanner, network: Network) -> Iterator[Finding]:
    if network.sdk_url and not network.has_mraid and network.sdk_url not in markup.script_urls:
        yield create_error("sdk", f"the page has no script tag for {network.sdk_url}")
    if network.meta_tags and not _has_required_meta_tag(markup, network):
        yield create_error("meta", f"the page needs {format_meta_tag(network)}")


def _has_required_meta_tag(markup: MarkupScanner, network: Network) -> bool:
    """Return whether the first of `network.meta_tags` that the page has is an allowed value."""
    for name, allowed in network.meta_tags:
        if name in markup.meta_tags:
            return markup.meta_tags[name].replace(" ", "") in allowed
    return False


def _check_forbidden_tags(markup: MarkupScanner, network: Network) -> Iterator[Finding]:
    if markup.tags & {"iframe", "frame"}:
        yield create_error_if_enforced(network, "frame", "the page has a frame")
    if "refresh" in markup.http_headers:
        yield create_error("redirect", "the page has a meta refresh")
    if "csp" in network.enforced_rules and "content-security-policy" in markup.http_headers:
        message = f"the page's Content-Security-Policy meta tag blocks {network.title}'s tester"
        yield create_error("csp", message)
    if "crossorigin" in network.enforced_rules and markup.cross_origin_tags:
        tag = quote_excerpt(markup.cross_origin_tags[0])
        yield create_error("crossorigin", f"a {tag} tag has the attribute crossorigin")
    if markup.has_module:
        yield create_warning("module", "the page has a module script, which some hosts do not run")


def _check_resource_url(
    url: str, file_name: str, package: Package, network: Network, is_in_style: bool = False
) -> Iterator[Finding]:
    """Yield a finding if `url`, referenced by `file_name`, is external or not in `package`."""
    if url == network.sdk_url or not url or url.lower().startswith(_INLINE_URL_PREFIXES):
        return
    path = unquote(re.split("[?#]", url)[0])
    if _EXTERNAL_URL.match(url):
        yield create_error(
            "external", f"{file_name} loads {quote_excerpt(url)} from outside the package"
        )
    elif (
        posixpath.normpath(posixpath.join(posixpath.dirname(file_name), path)) not in package.files
    ):
        # A CSS rule may never apply. If it does, the browser run reports the request.
        create_finding, verb = (
            (create_warning, "has a style with") if is_in_style else (create_error, "loads")
        )
        yield create_finding(
            "missing", f"{file_name} {verb} {quote_excerpt(url)}, which is not in the package"
        )
