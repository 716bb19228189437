"""Measures memory over 30 minutes of scripted play."""

import os

from benchmarks.harness import BenchmarkContext
from tests.support.stepped_clock import STEPPED_CLOCK

MINUTES = 30
_TRACK_MEMORY = """
window.pause ??= (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
const instantiate = WebAssembly.instantiate, create = document.createElement.bind(document);
WebAssembly.instantiate = async (...values) => {
  const result = await instantiate(...values);
  window.heap ??= result.instance.exports.memory;
  return result;
};
window.canvases = new Set();
document.createElement = (tag) => {
  const result = create(tag);
  if (tag === "canvas") canvases.add(result);
  return result;
};
"""
# Follows the hints, with an occasional random tap, and switches game after every level.
_PLAY = """async (minutes) => {
  window.seed ??= 1; window.wins ??= 0;
  const randrange = (bound) => (seed = (seed * 48271) % 2147483647) % bound;
  async function tap(name) {
    while (!playable.snapshot().takesTaps) await pause(50);
    if (!playable.snapshot().targets[name]) return; // the screen changed meanwhile
    const [clientX, clientY] = playable.snapshot().targets[name];
    for (const kind of ["pointerdown", "pointerup"]) {
      dispatchEvent(new PointerEvent(kind, { clientX, clientY }));
    }
    await pause(350);
  }
  for (const end = performance.now() + minutes * 60000; performance.now() < end; ) {
    const snapshot = playable.snapshot();
    const pieces = Object.keys(snapshot.targets).filter((n) => /:/.test(n));
    if (snapshot.screen === "menu") await tap(pieces.sort()[wins % 2]);
    else if (snapshot.screen === "won") { wins++; await tap("next"); await tap("menu"); }
    else if (snapshot.screen === "lost") await tap("restart");
    else if (snapshot.state.win || snapshot.state.loseReason) await pause(100);
    else if (snapshot.notice) await tap("undo");
    else if (!randrange(6)) await tap(pieces[randrange(pieces.length)]);
    else await tap(snapshot.hint[0] ?? "hint");
  }
  for (const canvas of canvases) if (!canvas.width) canvases.delete(canvas);
  const pixels = [...canvases].reduce((sum, canvas) => sum + canvas.width * canvas.height, 0);
  return [wins, heap.buffer.byteLength, pixels * 4];
}"""


def run(bench: BenchmarkContext) -> None:
    clock = "" if os.environ.get("PLAYABLE_REAL_TIME") else STEPPED_CLOCK
    with bench.open_phone_tab(clock + _TRACK_MEMORY, slowdown=1) as tab:
        tab.open(bench.build({"game": "both"}))
        step = bench.select_workload(5, 1)
        for minute in range(step, bench.select_workload(MINUTES, step) + 1, step):
            wins, heap, images = tab.page.evaluate(_PLAY, step)
            tab.devtools.send("HeapProfiler.collectGarbage")
            script = tab.devtools.send("Runtime.getHeapUsage")["usedSize"]
            sizes = (
                f"wasm {heap / 1e6:.1f}, JavaScript {script / 1e6:.1f}, images {images / 1e6:.1f}"
            )
            print(f"minute {minute}, {wins} levels won: {sizes} MB", flush=True)
