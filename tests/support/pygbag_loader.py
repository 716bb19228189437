"""Boots a pygbag site in Chromium on pygbag's own pygame-ce wheel, with Pyodide as the CPython.

pygbag's interpreter comes only from its CDN. So the page's request for `pythons.js` is answered
with a stand-in that supplies what that loader would, and runs the page's own boot Python.
"""

import json
import os
from pathlib import Path

from tests.support.tab import Tab

PYODIDE = Path(__file__).resolve().parents[2] / "node_modules/pyodide"
REQUIREMENTS = (
    "pygbag's cp312 pygame-ce wheel in PLAYABLE_PYGBAG_WHEEL, and `npm ci --ignore-scripts`"
)
SITE = "http://127.0.0.1:1/"  # never connected to: every request is answered by the test
LOADER = """
const { loadPyodide } = await import("SITEpyodide/pyodide.mjs");
const python = await loadPyodide({ indexURL: "SITEpyodide/", stderr: console.error });
python._api._skip_unwind_fatal_error = true;
python.canvas.setCanvas2D(document.getElementById("canvas"));
const wheel = await (await fetch("SITEwheel")).arrayBuffer();
python.unpackArchive(wheel, "zip", { extractDir: "/wheel" });
await python._api.loadDynlib("/wheel/pygame/base.cpython-312-wasm32-emscripten.so", true);
python.runPython(SUPPLY);
python.runPython(document.querySelector("script[src$='pythons.js']").text);
"""
LOADER_SHIM = """
import asyncio, builtins, contextlib, io, os, platform, sys, traceback, types
import js, pyodide.ffi, pyodide.http

sys.path.append("/wheel")


def run(coroutine):
    async def reported():
        try:
            await coroutine
        except Exception:
            js.console.error(traceback.format_exc())

    asyncio.ensure_future(reported())


async def sleep(seconds, plain=asyncio.sleep):
    if seconds:
        return await plain(seconds)
    await js.eval("new Promise(requestAnimationFrame)")


@contextlib.asynccontextmanager
async def fopen(name, mode):
    yield io.BytesIO(await (await pyodide.http.pyfetch(name)).bytes())


def run_main(config, loaderhome, loadermain):
    os.chdir(loaderhome)
    sys.path.insert(0, str(loaderhome))


async def source(main, callback):
    from gameplay.hosts.pygame_host.host import PygameHost

    def listen(host, listener, plain=PygameHost.listen):
        plain(host, listener)
        expose = js.eval("ask => window.playable = { snapshot: () => JSON.parse(ask('snapshot')) }")
        expose(pyodide.ffi.create_proxy(listener))

    PygameHost.listen = listen
    exec(compile(main.read_text(), main, "exec"), {"__name__": "__main__"})


async def start_toplevel(shell, console):
    assert shell is platform.shell


asyncio.run, asyncio.sleep = run, sleep
platform.window, platform.fopen, platform.run_main = js, fopen, run_main
platform.shell = builtins.shell = types.SimpleNamespace(source=source, interactive=lambda: None)
builtins.TopLevel_async_handler = types.SimpleNamespace(start_toplevel=start_toplevel)
builtins.PyConfig = None
sys.modules["aio.pep0723"] = types.SimpleNamespace(Config=types.SimpleNamespace(pkg_repolist=[]))
sys.modules["embed"] = types.SimpleNamespace(counter=lambda: 0)
"""


def find_pygame_wheel() -> Path | None:
    """Return the wheel's path, or None if the wheel or Pyodide is missing."""
    wheel = os.environ.get("PLAYABLE_PYGBAG_WHEEL")
    return Path(wheel) if wheel and PYODIDE.is_dir() else None


def open_site(tab: Tab, site: Path, wheel: Path, query: str = "") -> Tab:
    files = {file.name: file for file in site.iterdir()} | {"wheel": wheel}
    files |= {f"pyodide/{file.name}": file for file in PYODIDE.iterdir()}
    for name, file in files.items():
        kind = {"content_type": "text/javascript"} if name.endswith("js") else {}
        tab.responses[SITE + name] = {"path": file, **kind}
    tab.responses[SITE + "index.html" + query] = {"path": site / "index.html"}
    loader = LOADER.replace("SITE", SITE).replace("SUPPLY", json.dumps(LOADER_SHIM))
    headers = {"content-type": "text/javascript", "access-control-allow-origin": "*"}
    tab.context.route("**/pythons.js", lambda route: route.fulfill(body=loader, headers=headers))
    tab.page.goto(SITE + "index.html" + query)
    tab.page.wait_for_function("window.playable !== undefined", timeout=90_000)
    return tab
