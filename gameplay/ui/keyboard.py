"""Keyboard input: shortcuts, and a focus ring that Tab and the arrows move between targets."""

from collections.abc import Callable

from gameplay.graphics.rect import Rect
from gameplay.graphics.shapes import create_box
from gameplay.graphics.sprites import Z_TOP, SpriteGroup, VectorImage
from gameplay.ui.context import Context
from gameplay.ui.screens.screen import Screen

# By key, the index of the target from which focus leaves the game.
_TAB_EXIT_INDICES = {"tab": -1, "shift+tab": 0}
# By key, the step through the list of targets.
_ORDER_STEPS = {"arrowleft": -1, "arrowright": 1, "tab": 1, "shift+tab": -1}
_VERTICAL_DIRECTIONS = {"arrowup": -1, "arrowdown": 1}  # by key, the sign of the y offset
_CONFIRM_KEYS = ("enter", " ")
_MUTE_KEY = "m"
_DIGIT_KEYS = tuple("1234567890")
# By key, space-separated target names. The key taps the first that is on screen.
_SHORTCUTS = {
    "u": "undo",
    "z": "undo",
    "backspace": "undo",
    "h": "hint",
    "r": "restart replay",
    "n": "next",
    "s": "settings",
    "l": "levels",
    "escape": "back menu levels",
    "pageup": "previousPage",
    "pagedown": "nextPage",
}


class Keyboard:
    def __init__(self, context: Context, get_screen: Callable[[], Screen]) -> None:
        self._context = context
        self._get_screen = get_screen
        self._group = SpriteGroup(context.animator)
        self._focus: tuple[str, Rect] | None = None
        self._screen_key: tuple[Screen, str] | None = None

    def is_bound(self, key: str) -> bool:
        key_groups = (
            _ORDER_STEPS,
            _VERTICAL_DIRECTIONS,
            _CONFIRM_KEYS,
            _DIGIT_KEYS,
            _SHORTCUTS,
            self._get_screen().shortcuts,
            (_MUTE_KEY,),
        )
        return any(key in keys for keys in key_groups)

    def is_exempt_from_lock(self, key: str) -> bool:
        return key == _MUTE_KEY

    def press(self, key: str) -> bool:
        """Tap the target of `key`, or move the focus.

        Return False if the page should handle `key`: it is a Tab past either end of the targets, or
        there are no targets.
        """
        if key == _MUTE_KEY:
            self._context.toggle_mute()
            return True
        self.sync_focus()
        targets = self._list_targets()
        if not targets or (
            key in _TAB_EXIT_INDICES and self._focus == targets[_TAB_EXIT_INDICES[key]]
        ):
            self.clear_focus()
            return False
        rects = dict(targets)
        name = next((name for name in self._resolve_key(key, targets) if name in rects), None)
        if name:
            _, rect = self._scroll_into_view((name, rects[name]))
            self._get_screen().handle_pointer("down", rect.x, rect.y)
            self._get_screen().handle_pointer("up", rect.x, rect.y)
            self.sync_focus()
        elif key in _ORDER_STEPS or key in _VERTICAL_DIRECTIONS or key in _CONFIRM_KEYS:
            self._set_focus(self._scroll_into_view(targets[self._get_next_index(key, targets)]))
        return True

    def sync_focus(self) -> None:
        """Move the ring to the focused target or, if that is gone, to the nearest of its type."""
        screen = self._get_screen()
        screen_key = (screen, screen.name)
        is_new_screen, self._screen_key = self._screen_key != screen_key, screen_key
        if self._focus is None:
            return
        (name, focus_rect), targets = self._focus, self._list_targets()
        if not targets:  # the last piece is removed, and the variant hides every button
            self.clear_focus()
            return
        if is_new_screen:
            name, focus_rect = targets[self._get_default_index(targets)]
        distances = [
            (
                -1
                if other_name == name
                else abs(rect.x - focus_rect.x) + abs(rect.y - focus_rect.y),
                index,
            )
            for index, (other_name, rect) in enumerate(targets)
            if other_name.split(":")[0] == name.split(":")[0]
        ]
        self._set_focus(targets[min(distances)[1] if distances else 0])

    def clear_focus(self) -> None:
        self._group.clear()
        self._focus = None

    def _list_targets(self) -> list[tuple[str, Rect]]:
        """Return the focusable targets. The install button is a DOM element that Tab reaches."""
        return [target for target in self._get_screen().list_targets() if target[0] != "cta"]

    def _scroll_into_view(self, target: tuple[str, Rect]) -> tuple[str, Rect]:
        """Pan a zoomed board if `target` is out of view (its width is 0). Return it updated."""
        (name, rect), safe_area = target, self._context.view.safe
        if not rect.width:
            self._get_screen().zoom(0, 0, 1, safe_area.x - rect.x, safe_area.y - rect.y)
            rect = dict(self._list_targets())[name]
        return name, rect

    def _resolve_key(self, key: str, targets: list[tuple[str, Rect]]) -> list[str]:
        """Return the names of the targets that `key` may tap, in order of priority."""
        if key in _CONFIRM_KEYS:
            return [self._focus[0] if self._focus else self._get_screen().default_target]
        if key in _DIGIT_KEYS:
            return [name for name, _ in targets if ":" in name][_DIGIT_KEYS.index(key) :][:1]
        return (self._get_screen().shortcuts.get(key) or _SHORTCUTS.get(key, "")).split()

    def _get_default_index(self, targets: list[tuple[str, Rect]]) -> int:
        names = [name for name, _ in targets]
        default_name = self._get_screen().default_target
        return names.index(default_name) if default_name in names else 0

    def _get_next_index(self, key: str, targets: list[tuple[str, Rect]]) -> int:
        """Return the index in `targets` to which the navigation key `key` moves the focus."""
        if self._focus is None:
            return len(targets) - 1 if key == "shift+tab" else self._get_default_index(targets)
        focus_index, focus_rect = targets.index(self._focus), self._focus[1]
        if key in _ORDER_STEPS:
            return (focus_index + _ORDER_STEPS[key]) % len(targets)
        candidates = [
            (abs(rect.y - focus_rect.y) + 2 * abs(rect.x - focus_rect.x), index)
            for index, (_, rect) in enumerate(targets)
            if (rect.y - focus_rect.y) * _VERTICAL_DIRECTIONS[key] > 1
        ]
        return min(candidates)[1] if candidates else focus_index

    def _set_focus(self, target: tuple[str, Rect]) -> None:
        if target == self._focus:
            return
        self.clear_focus()
        self._focus, rect, ui_scale = target, target[1], self._context.view.scale
        if not rect.width:
            return
        width, height = rect.width + 5 * ui_scale, rect.height + 5 * ui_scale
        shapes = [
            create_box(0, 0, width, height, 16 * ui_scale, "#00001ac0", 6 * ui_scale),
            create_box(
                0, 0, width, height, 16 * ui_scale, self._context.theme.accent, 3 * ui_scale
            ),
        ]
        self._group.create_sprite_from_art(
            VectorImage(shapes, width + 8 * ui_scale, height + 8 * ui_scale), Z_TOP
        ).set_transform(rect.x, rect.y)
