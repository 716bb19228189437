"""The JavaScript bundler: minification preserves behaviour, and its cache is never stale."""

import re
import shutil
import subprocess

import pytest

from gameplay.common import js_bundler
from gameplay.core.errors import InputError
from gameplay.networks import NETWORKS
from gameplay.packaging.creative import Creative
from gameplay.variant.reader import read_variant
from tests.support.boards import TUBES
from tests.support.environment import ROOT

pytestmark = pytest.mark.usefixtures("runtime")


def run_node(script):
    return subprocess.check_output(["node", "-e", script], text=True)


def test_load_script_preserves_comment_and_placeholder_syntax_in_literals(tmp_path):
    file = tmp_path / "sample.js"
    file.write_text('// Gone.\nvar a = "x // y";\nconsole.log(a, /y$/.test(a), `1\n  2`, $name);')
    script = js_bundler.load_script(file, name="$name </script>")
    assert "Gone" not in script and "</script" not in script
    assert run_node(script) == "x // y true 1\n  2 $name </script>\n"


def test_load_script_minifies_edited_file_or_returns_source_without_node(tmp_path, monkeypatch):
    file = tmp_path / "sample.js"
    for number in (1, 2):
        file.write_text(f"console.log({number})")
        assert run_node(js_bundler.load_script(file)) == f"{number}\n"
    file.write_text("console.log(3)")
    monkeypatch.setenv("PATH", "")
    assert js_bundler.load_script(file) == "console.log(3)"


def test_load_script_rebundles_after_edit_to_imported_file(tmp_path, monkeypatch):
    directory = shutil.copytree(js_bundler.HOST_DIRECTORY, tmp_path / "js")
    shutil.copy(ROOT / "package.json", tmp_path)
    (tmp_path / "node_modules").symlink_to(ROOT / "node_modules")
    monkeypatch.setattr(js_bundler, "HOST_DIRECTORY", directory)
    with (directory / "python.js").open("a") as file:
        file.write('console.log("edited");')
    with monkeypatch.context() as without_node, pytest.raises(InputError, match="stale.*Node"):
        without_node.setenv("PATH", "")
        js_bundler.load_script(directory / "main.js")
    assert "edited" in js_bundler.load_script(directory / "main.js")


def test_preact_bundle_follows_imports_and_includes_license(tmp_path, monkeypatch):
    (tmp_path / "node_modules").symlink_to(ROOT / "node_modules")
    entry_point = tmp_path / "main.jsx"
    entry_point.write_text('import { node } from "./node.jsx"; console.log(node.type);')
    for tag in ("b", "i"):
        (tmp_path / "node.jsx").write_text(f"export const node = <{tag} />;")
        bundle = js_bundler.load_script(entry_point)
        assert run_node(bundle) == f"{tag}\n"
    assert (ROOT / "node_modules/preact/LICENSE").read_text("utf-8") in bundle
    (tmp_path / "node.jsx").write_text("export const node = <u />;")
    monkeypatch.setenv("PATH", "")
    with pytest.raises(InputError, match="stale.*Node"):
        js_bundler.load_script(entry_point)


def test_load_script_rejects_non_es5_bridge(tmp_path):
    file = tmp_path / "hosts/page/bridge.js"
    file.parent.mkdir(parents=True)
    file.write_text("var a;\nclass B {}")
    with pytest.raises(InputError, match=r"(?s)es5.*bridge\.js:2"):
        js_bundler.load_script(file)


def test_page_contains_network_calls_literally(variant_file):
    variant = read_variant(variant_file(levels=[TUBES], storeUrl="https://example.com/app"))
    creative = Creative(variant, "sample")
    for network in (entry for entry in NETWORKS.values() if entry.is_ad_network):
        page = creative.build(network).page.decode()
        assert network.store_call in page
        for call in network.lifecycle_calls:  # esbuild may rename a variable that is passed
            assert re.sub(r" |^window\.|(?<=\()\w+\)", "", call) in page, network.id
