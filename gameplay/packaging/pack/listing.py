"""The records that describe a pack's contents, and their export as `creatives.csv`."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from gameplay.common.csv_export import encode_csv
from gameplay.networks import Network

PASSED, PASSED_STATIC, NOT_CHECKED = "pass", "pass (static)", "not checked"
VIDEO = "video"  # in place of a network's id, in the zip, in `fileName` and in the sheet


class ListedUpload(NamedTuple):
    network: Network
    path: str  # in the zip
    bytes: int
    check: str
    downscaled_files: tuple[str, ...]  # user files that were reduced to fit the size cap


class RecordedVideo(NamedTuple):
    path: Path
    size: tuple[int, int]
    language: str


class ListedVideo(NamedTuple):
    path: str  # in the zip
    bytes: int
    size: tuple[int, int]
    language: str


class ListedCreative(NamedTuple):
    name: str
    variant: str  # the variant file's name, from `get_directory_names`
    axes: dict[str, str]
    uploads: list[ListedUpload]
    languages: list[str]  # BCP 47 tags; the first is the default
    videos: Sequence[ListedVideo] = ()


def collect_axes(creatives: list[ListedCreative]) -> dict[str, list[str]]:
    """Return each matrix axis with its patch names, in order of first appearance."""
    axes: dict[str, dict[str, None]] = {}
    for creative in creatives:
        for axis, patch in creative.axes.items():
            axes.setdefault(axis, {})[patch] = None
    return {axis: list(patches) for axis, patches in axes.items()}


def create_listing_csv(creatives: list[ListedCreative]) -> bytes:
    axes = list(collect_axes(creatives))
    rows: list[list[object]] = [["file", "network", "bytes", "check", *axes]]
    for creative in creatives:
        patches = [creative.axes.get(axis, "") for axis in axes]
        for upload in creative.uploads:
            rows.append([upload.path, upload.network.id, upload.bytes, upload.check, *patches])
        for video in creative.videos:
            rows.append([video.path, VIDEO, video.bytes, NOT_CHECKED, *patches])
    return encode_csv(rows)
