"""The default layouts of an ad's play screen."""

from gameplay.ui.layout import (
    BUTTON,
    CORNER,
    FILL,
    FIT,
    SIDE_BAR_WIDTH,
    Box,
    Column,
    Layout,
    Row,
    create_button_boxes,
)

_BUTTONS = create_button_boxes("undo", "hint", "restart", "mute")
_STATUS = [Box("progress", FILL, 13), Box("moves", 112, 24)]

# Flags: "tall" is `Viewport.is_tall`, "toolRow" is set for more than one tool button, and
# "stacked" if that row is above the install button. The count of "clearance" is in pixels.
PLAY_PORTRAIT = Layout(
    Column(
        [
            Column(
                [
                    Row(
                        [Box("icon", (58, 42), (58, 42)), Box("headline", FILL, 66)],
                        height=(74, 50),
                        gap=4,
                        margin=(0, CORNER, 0, CORNER),
                        when="headline tall",
                    ),
                    Row(
                        [Box("icon", (46, 42), (46, 42)), Box("headline", FILL, (48, 43))],
                        height=(54, 50),
                        gap=4,
                        margin=(0, CORNER, 0, CORNER),
                        when="headline !tall",
                    ),
                    Row(
                        _STATUS, width=380, height=24, gap=7, margin=(0, 16, 7, 16), when="headline"
                    ),
                    # With no headline, notices are displayed over this row.
                    Row(
                        [Box("icon", (42, 42), (42, 42)), Box("", 0, 0)] + _STATUS,
                        "headline",
                        height=(46, 50),
                        gap=4,
                        margin=(0, CORNER, 0, CORNER),
                        when="!headline",
                    ),
                ],
                "bar",
                height=FIT,
            ),
            Box("board", margin=(8, 8, 8, 8)),
            Column(
                [
                    Row(_BUTTONS, height=FIT, gap=14),
                    Box("clearance", 0, (0, 1)),
                    Box("cta", 250, (60, 51)),
                ],
                height=FIT,
                gap=12,
                margin=(0, 8, 16, 8),
                when="stacked",
            ),
            Row(
                [
                    Row(_BUTTONS[:3] + [Box("", 0, 0)]),
                    Box("cta", 250, (60, 51), margin=(8, 0, 8, 0), when="tall"),
                    Box("cta", 250, BUTTON, when="!tall"),
                    Row(_BUTTONS[3:] + [Box("", 0, 0)]),
                ],
                height=FIT,
                margin=(0, 4, 8, 4),
                when="!stacked !toolRow",
            ),
            Row(
                _BUTTONS + [Box("cta", 250, BUTTON, margin=(0, 0, 0, 4))],
                height=FIT,
                gap=(4, 0),
                margin=(0, 8, 8, 8),
                when="!stacked toolRow",
            ),
        ]
    )
)

# Flags: "tools" is set if there is any tool button. Without one, `mute` is in the bar.
PLAY_LANDSCAPE = Layout(
    Row(
        [
            Column(
                [
                    Box("", FILL, CORNER, when="tools"),
                    Row([Box()] + _BUTTONS, height=(64, 54), margin=(0, 8, 0, 0), when="!tools"),
                    Box("icon", 60, 60, margin=(0, 0, 6, 0)),
                    Box("headline", margin=(0, 12, 4, 12)),
                    Box("progress", FILL, 13, margin=(5, 16, 8, 16)),
                    Box("moves", FILL, 31, margin=(0, 16, 0, 16)),
                    Box("cta", FILL, (57, 48), margin=(10, 12, 12, 12)),
                ],
                "bar",
                width=SIDE_BAR_WIDTH,
            ),
            Box("board", margin=(8, 8, 8, 8)),
            Column(_BUTTONS, width=FIT, gap=12, margin=(CORNER, 12, CORNER, 4), when="tools"),
        ]
    )
)
