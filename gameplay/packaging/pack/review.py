"""The review page. It requests only relative URLs, so it works from disk or any host."""

from collections.abc import Sequence
from html import escape
from pathlib import Path
from string import Template
from urllib.parse import quote

from gameplay.common.js_bundler import encode_script_json
from gameplay.design.studio import format_count
from gameplay.packaging.pack.listing import (
    NOT_CHECKED,
    PASSED,
    ListedCreative,
    ListedUpload,
    ListedVideo,
    collect_axes,
)
from gameplay.packaging.pack.thumbnail import THUMBNAIL_SIZE

_TEMPLATE_DIRECTORY = Path(__file__).parent


def get_play_path(index: int) -> str:
    return f"play/{index + 1}.html"


def get_thumbnail_path(index: int) -> str:
    return f"pictures/{index + 1}.jpg"


def inject_language_script(ad_page: bytes, default_language: str) -> bytes:
    """Make `ad_page` use the language tag in its URL's fragment, or else `default_language`."""
    language = f"location.hash.slice(1)||{encode_script_json(default_language)}"
    script = f'<script>Object.defineProperty(navigator,"languages",{{value:[{language}]}})</script>'
    charset = b'<meta charset="utf-8">'
    return ad_page.replace(charset, charset + script.encode(), 1)


def render_review_page(title: str, creatives: list[ListedCreative]) -> bytes:
    filters = _collect_filters(creatives)
    cards = (_render_card(index, creative, filters) for index, creative in enumerate(creatives))
    markup = Template(_read_template("review.html")).substitute(
        title=escape(title),
        summary=escape(_format_summary(creatives)),
        filters="".join(
            _render_filter(axis_index, *axis) for axis_index, axis in enumerate(filters.items())
        ),
        cards="\n".join(cards),
        style=_read_template("review.css"),
        script=_read_template("review.js"),
    )
    return markup.encode(errors="replace")


def _read_template(name: str) -> str:
    return (_TEMPLATE_DIRECTORY / name).read_text("utf-8")


def _format_summary(creatives: list[ListedCreative]) -> str:
    uploads = [upload for creative in creatives for upload in creative.uploads]
    checks = {upload.check for upload in uploads} - {NOT_CHECKED}
    networks = format_count(len({upload.network.id for upload in uploads}), "network")
    passed = "checks passed" if checks == {PASSED} else "static checks passed"
    summary = f"{format_count(len(creatives), 'creative')} on {networks}"
    if video_count := sum(len(creative.videos) for creative in creatives):
        summary += f" · {format_count(video_count, 'video')}"
    return f"{summary} · {passed}" if checks else summary


def _collect_filters(creatives: list[ListedCreative]) -> dict[str, list[str]]:
    """Return the values of each axis. Several variant files add the reserved axis `variant`."""
    variants = list(dict.fromkeys(creative.variant for creative in creatives))
    return ({"variant": variants} if len(variants) > 1 else {}) | collect_axes(creatives)


def _render_filter(axis_index: int, axis: str, patches: list[str]) -> str:
    chips = "".join(
        f'<button type="button" aria-pressed="false" value="{axis_index}.{index}">'
        f"{escape(patch)}</button>"
        for index, patch in enumerate(patches)
    )
    name = escape(axis)
    return f'<div role="group" aria-label="{name}"><h2>{name}</h2><div>{chips}</div></div>'


def _render_card(index: int, creative: ListedCreative, filters: dict[str, list[str]]) -> str:
    """Render a creative's list item.

    `data-chips` identifies the matching filter chips by index, so no user text reaches a script.
    """
    axis_values = {"variant": creative.variant} | creative.axes
    matching_axes = [
        (axis_index, axis) for axis_index, axis in enumerate(filters) if axis in axis_values
    ]
    chips = " ".join(
        f"{axis_index}.{filters[axis].index(axis_values[axis])}"
        for axis_index, axis in matching_axes
    )
    label = escape(" · ".join(axis_values[axis] for _, axis in matching_axes) or creative.name)
    uploads = "".join(map(_render_upload, creative.uploads))
    width, height = THUMBNAIL_SIZE
    return (
        f'<li data-chips="{chips}" data-languages="{escape(" ".join(creative.languages))}">'
        f'<a class="play" href="{get_play_path(index)}">'
        f'<img src="{get_thumbnail_path(index)}" width="{width}" height="{height}" loading="lazy"'
        f' alt="Play {escape(creative.name)}"></a><h3>{label}</h3>'
        f"<details><summary>{format_count(len(creative.uploads), 'file')}</summary>"
        f"<ul>{uploads}</ul></details>{_render_videos(creative.videos)}</li>"
    )


def _render_videos(videos: Sequence[ListedVideo]) -> str:
    """Render a player and a download link for each video. None loads until it is played."""
    items = ""
    for video in videos:
        url, (width, height) = quote(f"../{video.path}", errors="replace"), video.size
        label = escape(f"{width}×{height} {video.language}")
        items += (
            f'<li class="video"><video src="{url}" width="{width}" height="{height}" controls'
            f' playsinline preload="none" aria-label="{label}"></video>'
            f'<a href="{url}" title="{escape(video.path)}" download>{label}</a>'
            f"<span>{video.bytes / 1000:,.0f} KB</span></li>"
        )
    summary = format_count(len(videos), "video")
    return items and f"<details><summary>{summary}</summary><ul>{items}</ul></details>"


def _render_upload(upload: ListedUpload) -> str:
    url = quote(f"../{upload.path}", errors="replace")
    return (
        f'<li><a href="{url}" title="{escape(upload.path)}" download>'
        f"{escape(upload.network.title)}</a><span>{upload.bytes / 1000:,.0f} KB</span></li>"
    )
