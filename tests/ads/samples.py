"""Minimal third-party ads that each network accepts, for tests that violate one rule at a time."""

import io
import zipfile

from gameplay.networks import NETWORKS
from gameplay.networks.network import create_config_files, format_meta_tag, format_sdk_tag

LINK = "https://example.com/store"


def create_zip(files, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def create_sample_page(network_id, script="", tags=""):
    network = NETWORKS[network_id]
    hooks = "".join(f"window.{hook} = function () {{}};" for hook in network.hooks)
    return (
        f"<!DOCTYPE html><html><head>{format_meta_tag(network)}{format_sdk_tag(network)}"
        f"</head><body>{tags}"
        '<button id="go" style="position:fixed;bottom:9px;left:40%">Install</button>'
        f'<script>var url = "{LINK}"; go.onclick = function () {{ {network.store_call}; }}; {hooks}'
        f"onload = function () {{ {';'.join(network.lifecycle_calls)} }};\n"
        f"{script}</script></body></html>"
    )


def write_sample(directory, network_id, script="", tags="", swap=("", ""), files=None, **package):
    """Write a sample ad, and return its path.

    `swap` is an `(old, new)` replacement in the page. `files` are added to the zip; a None value
    removes that member. `package` may override `encoding`, `form`, `name` and `entry`.
    """
    network = NETWORKS[network_id]
    page = (
        create_sample_page(network_id, script, tags)
        .replace(*swap)
        .encode(package.get("encoding", "utf-8"))
    )
    form = package.get("form", network.formats[0])
    file = directory / package.get("name", f"index.{form}")
    members = {package.get("entry", network.entry_patterns[0].format(name=file.stem)): page}
    members |= create_config_files(network)
    members = {name: data for name, data in (members | (files or {})).items() if data is not None}
    file.write_bytes(create_zip(members) if form == "zip" else page)
    return file
