"""Drives `EditorService` with the same commands as the page, without a browser."""

import io
import json
import time

from PIL import Image, ImageDraw

from gameplay.core.colors import PALETTE
from gameplay.editor.server.service import EditorService

BALL_SORT, ARROW_PICK = "ball_sort", "arrow_pick_match"
RED, BLUE, YELLOW = PALETTE[:3]


def create_png(color="orange"):
    """Return a PNG of a disc in `color` on a transparent background."""
    buffer, image = io.BytesIO(), Image.new("RGBA", (64, 64))
    ImageDraw.Draw(image).ellipse((2, 2, 61, 61), color)
    image.save(buffer, "PNG")
    return buffer.getvalue()


class EditorDriver:
    """An `EditorService` for `path`, with helpers that assert on its responses."""

    def __init__(self, path):
        self.service = EditorService(path)
        self.editor = self.service.read(lambda editor: editor)

    def run_command(self, command, /, **arguments):
        view = self.service.run(command, arguments)
        assert not view["error"], (view["error"], self.variant)
        return view

    def assert_rejected(self, command, /, **arguments):
        """Assert that `command` fails and leaves the variant unchanged. Return its message."""
        old_variant = self.variant
        error_message = self.service.run(command, arguments)["error"]
        assert error_message and self.variant == old_variant
        return error_message

    def apply_stroke(self, tool, *cells, **arguments):
        return self.run_command("apply_stroke", tool=tool, cells=cells, **arguments)

    def set_level_property(self, name, value):
        return self.run_command("set_level_property", name=name, value=value)

    def set_field(self, dotted_path, value, **arguments):
        return self.run_command(
            "set_key", key_path=dotted_path.split("."), value=value, **arguments
        )

    @property
    def variant(self):
        return self.editor.variant

    @property
    def level(self):
        return self.editor.level

    @property
    def path(self):
        return self.editor.document.path

    def read_saved_file(self):
        return json.loads(self.path.read_bytes())

    def wait_until(self, predicate):
        deadline, view = time.monotonic() + 60, self.service.poll_view()
        while not predicate(view):
            assert time.monotonic() < deadline, view["level"]
            view |= self.service.poll_view(view["version"])
        return view

    def wait_for_status(self):
        view = self.wait_until(lambda view: view["level"]["analysis"]["status"] != "pending")
        return view["level"]["analysis"]["status"]

    def wait_for_analysis(self):
        return self.wait_until(lambda view: view["level"]["analysis"]["isComplete"])["level"][
            "analysis"
        ]

    def get_fields(self):
        sections = [
            section for tab in self.service.poll_view()["tabs"] for section in tab["sections"]
        ]
        return {
            ".".join(field["keyPath"]): field for section in sections for field in section["fields"]
        }
