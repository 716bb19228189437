"""Minimal single-file pages that draw sprites with a plain canvas, Phaser and PixiJS."""

from pathlib import Path

PACKAGES = Path(__file__).parent.parent / "node_modules"
PHASER = PACKAGES / "phaser/dist/phaser.min.js"
PHASER_NAME = "Phaser 3.90"
PIXI = PACKAGES / "pixi.js/dist/pixi.min.js"

_SHARED = """
const done = () => performance.mark("playable:interactive");
const getPosition = (i) => [70 + (i % 5) * 160, 100 + Math.floor(i / 5) * 200];
const ball = document.createElement("canvas");
ball.width = ball.height = 96;
const context = ball.getContext("2d");
context.fillStyle = "#f44"; context.arc(48, 48, 46, 0, 7); context.fill();
"""
_PLAIN_CANVAS = """
const canvas = document.body.appendChild(document.createElement("canvas"));
canvas.width = 780; canvas.height = 1688;
for (let i = 0; i < 40; i++) canvas.getContext("2d").drawImage(ball, ...getPosition(i));
done();
"""
_PHASER = """
new Phaser.Game({ type: Phaser.CANVAS, width: 780, height: 1688, banner: false, scene: { create() {
  this.textures.addCanvas("ball", ball);
  for (let i = 0; i < 40; i++) this.add.sprite(...getPosition(i), "ball").setInteractive();
  this.game.events.once("postrender", done);
} } });
"""
_PIXI = """
const app = new PIXI.Application();
app.init({ width: 780, height: 1688, autoStart: false }).then(() => {
  document.body.appendChild(app.canvas);
  for (let i = 0; i < 40; i++)
    app.stage.addChild(PIXI.Sprite.from(ball)).position.set(...getPosition(i));
  app.render();
  done();
});
"""
# Each tap moves one of 64 sprites across the board, for about as long as a move animation.
_PHASER_IN_PLAY = """
const cell = (i) => [55 + (i % 8) * 96, 400 + Math.floor(i / 8) * 110];
const state = { moves: 0 }, targets = {};
new Phaser.Game({ type: Phaser.CANVAS, width: 780, height: 1688, banner: false, scene: { create() {
  this.textures.addCanvas("ball", ball);
  const sprites = Array.from({ length: 64 }, (_, i) => this.add.sprite(...cell(i), "ball"));
  sprites.forEach((sprite, i) => (targets[i] = cell(i).map((at) => at / 2)));
  this.input.on("pointerdown", () => {
    const [x, y] = cell(63 - state.moves);
    this.tweens.add({ targets: sprites[state.moves++], x, y, duration: 300 });
  });
  window.playable = { snapshot: () => ({ busy: false, state, targets }) };
} } });
"""


def write_startup_pages(directory: Path) -> dict[str, Path]:
    """Write one page per engine, which sets a performance mark after drawing 40 sprites."""
    return {
        "bare canvas": _write_page(directory / "canvas.html", None, _PLAIN_CANVAS),
        PHASER_NAME: _write_page(directory / "phaser.html", PHASER, _PHASER),
        "PixiJS 8": _write_page(directory / "pixi.html", PIXI, _PIXI),
    }


def write_gameplay_page(directory: Path) -> Path:
    return _write_page(directory / "phaser-in-play.html", PHASER, _PHASER_IN_PLAY)


def _write_page(file: Path, engine: Path | None, script: str) -> Path:
    file.write_text(
        '<!DOCTYPE html><meta charset="utf-8"><link rel="icon" href="data:,">'
        "<style>body{margin:0}canvas{width:390px!important;height:844px!important}</style>"
        f"<body><script>{engine.read_text('utf-8') if engine else ''}</script>"
        f"<script>{_SHARED}{script}</script>",
        "utf-8",
    )
    return file
