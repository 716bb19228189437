"""Page object for the editor in a real browser, driven by labels and board cells."""

import contextlib
import re
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import urlsplit

from gameplay.design.editing import Cell
from gameplay.networks import NETWORKS
from tests.support.tab import Tab

CELL_CENTERS_SCRIPT = """(board, coordinates) => {
  const { left, top } = board.getBoundingClientRect();
  const { cells } = editor.getState().renderedBoard;
  const matches = coordinates.map((pair) => cells.find(({ id }) => id === String(pair)));
  return matches.map(({ x, y }) => [left + x, top + y]);
}"""
_DROP_FILE_SCRIPT = """(element, [name, bytes, x, y]) => {
  const { left, top, width, height } = element.getBoundingClientRect();
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
  const position = { clientX: left + x * width, clientY: top + y * height };
  element.dispatchEvent(
    new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true, ...position }),
  );
}"""
IDLE_SELECTOR = "#app[aria-busy=false]:not(:has(#board[aria-busy=true], #verdict[aria-busy=true]))"


@contextlib.contextmanager
def run_editor(file: Path) -> Iterator[str]:
    """Run `playable edit` on `file`, and yield its URL."""
    with start_editor(file) as (url, _):
        yield url


@contextlib.contextmanager
def start_editor(file: Path) -> Iterator[tuple[str, int]]:
    """Run `playable edit` on `file`, and yield its URL and process id."""
    command = [sys.executable, "-m", "gameplay", "edit", str(file), "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            assert process.stdout
            yield process.stdout.readline().strip(), process.pid
        finally:
            process.terminate()


class EditorPage:
    def __init__(self, tab: Tab, address: str) -> None:
        """Open `address` in `tab`, and allow requests to that server only."""
        self.tab, self.page = tab, tab.page
        tab.allow(f"http://{urlsplit(address).netloc}/")
        # Playwright enables interception asynchronously on the first listener, so add one early.
        self.page.on("filechooser", lambda chooser: None)
        self.page.goto(address)
        self.wait_until_idle()

    def wait_until_idle(self) -> None:
        """Wait until every edit has been applied, analysed and rendered."""
        self.page.locator(IDLE_SELECTOR).wait_for()

    def wait_for_ad(self) -> None:
        self.page.locator("#stage[aria-busy=false]:not(.has-placeholder)").wait_for(
            state="attached"
        )
        self.page.frame_locator("#ad").locator("canvas").wait_for(state="attached")

    def press(self, label: str, within: str = "body") -> None:
        """Click or tap the button or radio button named `label`, then wait until idle."""
        scope, name = self.page.locator(within), re.compile(f"^{re.escape(label)}$")
        control = scope.get_by_role("button", name=name).or_(scope.get_by_role("radio", name=name))
        (control.tap if self.tab.touch else control.click)()
        self.wait_until_idle()

    def drop_file(
        self, selector: str, name: str, data: bytes, position: tuple[float, float] = (0.5, 0.5)
    ) -> None:
        """Drop a file on `selector`, at `position` in fractions of that element's size."""
        self.page.locator(selector).evaluate(_DROP_FILE_SCRIPT, [name, list(data), *position])

    def get_cell_centers(self, *cells: Cell) -> list[tuple[float, float]]:
        centers = self.page.locator("#board").evaluate(
            CELL_CENTERS_SCRIPT, [list(cell) for cell in cells]
        )
        return [(x, y) for x, y in centers]

    def drag_without_waiting(self, *cells: Cell) -> None:
        """Drag the mouse through `cells`, without waiting for the server's response."""
        first, *rest = self.get_cell_centers(*cells)
        self.page.mouse.move(*first)
        self.page.mouse.down()
        for point in rest:
            self.page.mouse.move(*point)
        self.page.mouse.up()

    def drag(self, *cells: Cell) -> None:
        self.drag_without_waiting(*cells)
        self.wait_until_idle()

    def download_pack(self, network_ids: Sequence[str], label: str = "Download ads") -> Path:
        """Export the pack for exactly these networks, and return the downloaded file."""
        self.press(label)
        dialog = self.page.locator("dialog")
        for network in NETWORKS.values():
            checkbox = dialog.get_by_role("checkbox", name=network.title, exact=True)
            checkbox.set_checked(network.id in network_ids)
        with self.page.expect_download(timeout=120_000) as download:
            self.press("Save and download")
            dialog.locator("h3.done, h3.failed, .error:not(:empty)").wait_for(timeout=120_000)
            assert dialog.locator("h3.done").count(), dialog.inner_text()
        return download.value.path()

    def get_verdict(self) -> str:
        self.wait_until_idle()
        return self.page.inner_text("#verdict h2")
