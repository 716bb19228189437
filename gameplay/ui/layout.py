"""Responsive layout: a tree of rows and columns, resolved to one rectangle for each layer id.

It is a small subset of CSS flexbox. A box whose part is absent is omitted with its margins, and so
is a container with no remaining children. Children are centred on both axes.
"""

from collections.abc import Sequence

from gameplay.graphics.rect import Rect, create_rect_from_edges

# A number is in layout units, and shrinks if its container overflows. A tuple never shrinks: it has
# the units, a minimum in pixels, and optionally a maximum as a fraction of the safe area's width.
type Length = float | tuple[float, ...]

FILL = -1  # an equal share of the container's free space
FIT = -2  # the length of the box's children
RESERVED_CORNER_SIZE = 50  # pixels in each top corner, for the ad network's buttons
CORNER, BUTTON = (0, RESERVED_CORNER_SIZE), (52, 44)
SIDE_BAR_WIDTH = (174, 116, 0.225)  # of the play screen in landscape
_NO_MARGIN = (0, 0, 0, 0)


class Viewport:
    """The screen, the edges of its safe area, and the sizes that all controls share."""

    def __init__(self, width: float, height: float, *insets: float) -> None:
        top, right, bottom, left = insets or (0, 0, 0, 0)
        self.bounds = create_rect_from_edges(0, 0, width, height)
        self.left, self.top, self.right, self.bottom = left, top, width - right, height - bottom
        self.safe = create_rect_from_edges(self.left, self.top, self.right, self.bottom)
        self.is_landscape = self.safe.width > self.safe.height * 1.15
        short_side, long_side = sorted((self.safe.width, self.safe.height))
        self.scale = min(
            short_side / 390,
            long_side / 560,
            1 + (short_side / 390 - 1) * 0.55 if short_side > 390 else 1,
        )
        # Scales every minimum in pixels, where the viewport is too small for it.
        self.minimum_scale = min(1, short_side / 286, long_side / 418)
        self.button_size = max(BUTTON[0] * self.scale, BUTTON[1] * self.minimum_scale)
        self.gap = 8 * self.scale
        self.is_tall = self.safe.height > 700 * self.scale


class Box:
    """The space for one layer or, with no `layer_id`, a spacer."""

    axis = 0  # along which the children are arranged: 0 is horizontal and 1 is vertical
    children: "Sequence[Box] | None" = None
    gap: Length = 0

    def __init__(
        self,
        layer_id: str = "",
        width: Length = FILL,
        height: Length = FILL,
        margin: Sequence[Length] = _NO_MARGIN,
        when: str = "",
    ) -> None:
        """`margin` is top, right, bottom and left.

        `when` lists the parts or flags that the box requires, and after "!" those that omit it.
        """
        self.id, self.size, self.margin = layer_id, (width, height), margin
        self.conditions = when.split()


class Row(Box):
    def __init__(
        self,
        children: Sequence[Box],
        layer_id: str = "",
        width: Length = FILL,
        height: Length = FILL,
        gap: Length = 0,
        margin: Sequence[Length] = _NO_MARGIN,
        when: str = "",
    ) -> None:
        super().__init__(layer_id, width, height, margin, when)
        self.children, self.gap = children, gap


class Column(Row):
    axis = 1


class Layout:
    def __init__(self, root: Box, design_size: tuple[float, float] | None = None) -> None:
        """A unit is `Viewport.scale` pixels, or the size at which `design_size` fits the screen."""
        self._root, self._design_size = root, design_size

    def get_unit(self, view: Viewport) -> float:
        if self._design_size is None:
            return view.scale
        return min(view.safe.width / self._design_size[0], view.safe.height / self._design_size[1])

    def resolve(self, view: Viewport, parts: dict[str, int]) -> dict[str, Rect]:
        """Return the rectangle of each box that has an id and is not omitted.

        `parts` has a count for each layer id and flag: 0 if it is absent, and more than 1 for a box
        that holds several items, whose length along its container is multiplied.
        """
        resolver = _Resolver(view, self.get_unit(view), parts)
        resolver.lay_out_children(Row([self._root]), view.safe)
        return resolver.rects


class _Resolver:
    def __init__(self, view: Viewport, unit: float, parts: dict[str, int]) -> None:
        self._view, self._unit, self._parts = view, unit, parts
        self._children: dict[Box, list[Box]] = {}  # memoises `_list_children`
        self.rects: dict[str, Rect] = {}

    def lay_out_children(self, box: Box, rect: Rect) -> None:
        axis, cross_axis = box.axis, 1 - box.axis
        children = self._list_children(box)
        lengths = [self._measure(child, axis, axis) for child in children]
        margins = [self._get_margins(child, axis) for child in children]
        gap, gap_count = self._to_pixels(box.gap), len(children) - 1
        free_space = rect[2 + axis] - sum(lengths) - sum(map(sum, margins)) - gap * gap_count
        fill_count = sum(child.size[axis] == FILL for child in children)
        if free_space < 0:
            shrinkable = [_can_shrink(child.size[axis]) * n for child, n in zip(children, lengths)]
            shrinkable_gap = _can_shrink(box.gap) * gap
            total = sum(shrinkable) + shrinkable_gap * gap_count
            fraction = min(1, -free_space / total) if total else 0
            lengths = [length - part * fraction for length, part in zip(lengths, shrinkable)]
            gap, free_space = gap - shrinkable_gap * fraction, free_space + total * fraction
        elif fill_count:
            share, free_space = free_space / fill_count, 0
            lengths = [
                share if child.size[axis] == FILL else n for child, n in zip(children, lengths)
            ]
        position = rect[axis] + (free_space - rect[2 + axis]) / 2
        for child, length, (leading, trailing) in zip(children, lengths, margins):
            cross_leading, cross_trailing = self._get_margins(child, cross_axis)
            thickness = rect[2 + cross_axis] - cross_leading - cross_trailing
            if child.size[cross_axis] != FILL:
                measured = self._measure(child, cross_axis, axis)
                thickness = (
                    min(thickness, measured) if _can_shrink(child.size[cross_axis]) else measured
                )
            center = position + leading + length / 2
            cross_center = rect[cross_axis] + (cross_leading - cross_trailing) / 2
            position += leading + length + trailing + gap
            length, thickness = max(1, length), max(1, thickness)
            child_rect = (
                Rect(cross_center, center, thickness, length)
                if axis
                else Rect(center, cross_center, length, thickness)
            )
            if child.id:
                self.rects[child.id] = child_rect
            if child.children:
                self.lay_out_children(child, child_rect)

    def _list_children(self, box: Box) -> list[Box]:
        if box not in self._children:
            self._children[box] = [child for child in box.children or () if self._is_present(child)]
        return self._children[box]

    def _is_present(self, box: Box) -> bool:
        for name in box.conditions:
            if bool(self._parts.get(name.lstrip("!"))) == (name[0] == "!"):
                return False
        if box.children is None:
            return not box.id or bool(self._parts.get(box.id))
        return bool(self._list_children(box))

    def _measure(self, box: Box, axis: int, container_axis: int) -> float:
        """Return the length of `box` along `axis` in pixels, with no margins. `FILL` gives 0."""
        length = box.size[axis]
        if length != FIT:
            is_repeated = axis == container_axis and box.children is None
            return self._to_pixels(length) * (self._parts.get(box.id, 1) if is_repeated else 1)
        lengths = [
            self._measure(child, axis, box.axis) + sum(self._get_margins(child, axis))
            for child in self._list_children(box)
        ]
        if axis != box.axis:
            return max(lengths)
        return sum(lengths) + self._to_pixels(box.gap) * (len(lengths) - 1)

    def _get_margins(self, box: Box, axis: int) -> tuple[float, float]:
        """Return the leading and the trailing margin along `axis`, in pixels."""
        if box.margin is _NO_MARGIN:
            return 0, 0
        top, right, bottom, left = box.margin
        return self._to_pixels(top if axis else left), self._to_pixels(bottom if axis else right)

    def _to_pixels(self, length: Length) -> float:
        if not isinstance(length, tuple):
            return max(0, length) * self._unit
        pixels = length[0] * self._unit
        if len(length) > 2:
            pixels = min(pixels, length[2] * self._view.safe.width)
        return max(pixels, length[1] * self._view.minimum_scale)


def _can_shrink(length: Length) -> bool:
    return not isinstance(length, tuple) and length > 0


def create_button_boxes(*layer_ids: str, size: Length = BUTTON) -> list[Box]:
    return [Box(layer_id, size, size) for layer_id in layer_ids]


def extend_past_insets(view: Viewport, rect: Rect) -> Rect:
    """Return `rect` with each edge that touches the safe area's moved to the screen's edge."""
    left, right = rect.x - rect.width / 2, rect.x + rect.width / 2
    top, bottom = rect.y - rect.height / 2, rect.y + rect.height / 2
    return create_rect_from_edges(
        0 if left < view.left + 1 else left,
        0 if top < view.top + 1 else top,
        view.bounds.width if right > view.right - 1 else right,
        view.bounds.height if bottom > view.bottom - 1 else bottom,
    )


def get_overlap_area(first: Rect, second: Rect) -> float:
    width = (first.width + second.width) / 2 - abs(first.x - second.x)
    height = (first.height + second.height) / 2 - abs(first.y - second.y)
    width, height = min(width, first.width, second.width), min(height, first.height, second.height)
    return max(0, width) * max(0, height)
