"""The default layouts of the full game's play screen."""

from gameplay.ui.layout import (
    FILL,
    FIT,
    SIDE_BAR_WIDTH,
    Box,
    Column,
    Layout,
    Row,
    create_button_boxes,
)

_TOOL_IDS = ("undo", "hint", "booster", "restart")
_OPTION_IDS, _EXIT_IDS = ("mute", "settings"), ("menu", "levels")
_BAR_BUTTON = (46, 44)
_SPACER = Box("", 0, 0)

# Flags: "tall" is `Viewport.is_tall`, "tutorial" is set if the level has tutorial text, and
# "wideSides" if either side of the bar has two buttons.
PLAY_PORTRAIT = Layout(
    Column(
        [
            Column(
                [
                    Row(
                        [
                            Row(
                                create_button_boxes(*_EXIT_IDS, size=_BAR_BUTTON) + [Box()],
                                width=(98, 94),
                                gap=(6, 0),
                                when="wideSides",
                            ),
                            Row(
                                create_button_boxes(*_EXIT_IDS, size=_BAR_BUTTON) + [_SPACER],
                                width=_BAR_BUTTON,
                                when="!wideSides",
                            ),
                            Column(
                                [
                                    Box("level", 260, 30),
                                    Box("progress", 252, 12, margin=(3, 4, 0, 4)),
                                    _SPACER,
                                ]
                            ),
                            Row(
                                [Box()] + create_button_boxes(*_OPTION_IDS, size=_BAR_BUTTON),
                                width=(98, 94),
                                gap=(6, 0),
                                when="wideSides",
                            ),
                            Row(
                                [_SPACER] + create_button_boxes(*_OPTION_IDS, size=_BAR_BUTTON),
                                width=_BAR_BUTTON,
                                when="!wideSides",
                            ),
                        ],
                        height=_BAR_BUTTON,
                        gap=4,
                        margin=(8, 8, 8, 8),
                    ),
                    Row([Box("moves", 126, 26)], height=26, margin=(0, 8, 8, 8)),
                ],
                "bar",
                height=FIT,
            ),
            Box("headline", FILL, 58, margin=(4, 8, 2, 8), when="tall tutorial"),
            Box("headline", FILL, 34, margin=(4, 8, 2, 8), when="tall !tutorial"),
            Box("headline", FILL, 42, margin=(4, 8, 2, 8), when="!tall tutorial"),
            Box("headline", FILL, 24, margin=(4, 8, 2, 8), when="!tall !tutorial"),
            Box("board", margin=(0, 8, 8, 8)),
            Row(
                create_button_boxes(*_TOOL_IDS, size=(62, 53)),
                height=FIT,
                gap=20,
                margin=(4, 8, 20, 8),
                when="tall",
            ),
            Row(
                create_button_boxes(*_TOOL_IDS),
                height=FIT,
                gap=20,
                margin=(4, 8, 8, 8),
                when="!tall",
            ),
        ]
    )
)

PLAY_LANDSCAPE = Layout(
    Row(
        [
            Column(
                [
                    Box("", 0, 12),
                    Row(create_button_boxes(*_EXIT_IDS), height=FIT, gap=8, margin=(0, 0, 8, 0)),
                    Box("level", FILL, 32, margin=(4, 12, 2, 12)),
                    Box("progress", FILL, 13, margin=(5, 16, 9, 16)),
                    Box("moves", FILL, 33, margin=(0, 16, 5, 16)),
                    Box("headline", FILL, 126, margin=(4, 12, 12, 12)),
                    Box(),
                ],
                "bar",
                width=SIDE_BAR_WIDTH,
            ),
            Box("board", margin=(8, 8, 8, 8)),
            Column(
                create_button_boxes(*(_TOOL_IDS + _OPTION_IDS)),
                width=FIT,
                gap=12,
                margin=(8, 12, 8, 4),
            ),
        ]
    )
)
