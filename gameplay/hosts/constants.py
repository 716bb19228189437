"""Values that the pygame and canvas hosts share. A page receives them in its payload."""

MUSIC_VOLUME = 0.5  # sound effects play at 1
WHEEL_ZOOM_FACTOR = 1.2  # for one step of the mouse wheel
TEXT_BASELINE_OFFSET = 0.35  # below the centre of a capital letter, as a fraction of the font size
# Some webviews change size without a resize event, or after it, so a host in a browser polls.
VIEWPORT_POLL_INTERVAL_MS = 180
