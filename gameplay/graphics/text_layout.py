"""Line breaking and shrink-to-fit text layout. The build marks dictionary-based break points."""

from collections.abc import Callable

from gameplay.graphics.host import Host, Shape
from gameplay.graphics.rect import Rect, distribute_evenly

BREAK = "\u200b"  # a word boundary in a script without spaces
SOFT_HYPHEN = "\u00ad"  # a syllable boundary in a long word
RIGHT_TO_LEFT = "\u200f"  # the prefix of a right-to-left text

# Inclusive ranges of the characters that can start a line: Latin, Greek and Cyrillic, Thai
# consonants and leading vowels, East Asian scripts, and emoji other than skin tones.
_LINE_START_RANGES = (
    ("A", "Z"),
    ("a", "z"),
    ("À", "ɏ"),
    ("Ͱ", "ԯ"),
    ("ก", "ฮ"),
    ("เ", "ไ"),
    ("\u2e80", "\ud7a3"),
    ("🌀", "🏺"),
    ("🐀", "\U0001faff"),
)
_NO_LINE_START = "、。々〉》」』】〕〜ぁぃぅぇぉっゃゅょゎゝゞァィゥェォッャュョヮヵヶ・ーヽヾ"
_NO_LINE_END = "([{¿¡«“‘〈《「『【〔（［เแโใไ\u200d"


def strip_break_marks(text: str) -> str:
    return text.replace(BREAK, "").replace(SOFT_HYPHEN, "").replace(RIGHT_TO_LEFT, "")


def split_words(text: str) -> list[str]:
    """Split `text` at spaces and `BREAK` marks. Each word keeps its leading space."""
    return text.replace(" ", BREAK + " ").split(BREAK)


def split_word(word: str) -> list[str]:
    """Split `word` at its soft hyphens or, if it has none, at every permitted break."""
    if SOFT_HYPHEN in word[:-1]:
        return word.replace(SOFT_HYPHEN, SOFT_HYPHEN + BREAK).split(BREAK)
    segments, before = [""], ""
    for character in word:
        if can_break_between(before, character):
            segments.append("")
        segments[-1] += character
        before = character
    return segments


def can_break_between(before: str, after: str) -> bool:
    """Return whether a forced line break is permitted between these two characters."""
    if before in _NO_LINE_END or before == " " or after in _NO_LINE_START:
        return False
    return any(first <= after <= last for first, last in _LINE_START_RANGES)


def to_displayed_line(line: str) -> str:
    """Strip the break marks from `line`. A trailing soft hyphen becomes a hyphen."""
    return strip_break_marks(line).strip() + ("-" if line.endswith(SOFT_HYPHEN) else "")


type _TextMeasurer = Callable[[str], float]

_LINE_HEIGHT = 1.12
_SHRINK_FACTOR = 0.93
_MIN_SPLIT_GAIN = 1.3  # split words only if the font size grows by this factor


def layout_text(
    host: Host, text: str, bounds: Rect, size: float, color: str, outline_color: str | None = None
) -> list[Shape]:
    """Return centred text shapes at the largest font size, up to `size`, that fits `bounds`."""
    direction = RIGHT_TO_LEFT if RIGHT_TO_LEFT in text else ""
    size = min(size, bounds.height / _LINE_HEIGHT)
    lines = [strip_break_marks(text)]
    if host.measure_text(lines[0]) * size > bounds.width or "\n" in text:
        lines, size = _fit_text(_create_measurer(host), text, bounds, size)
    shapes: list[Shape] = []
    for line, y in zip(lines, distribute_evenly(bounds.y, len(lines), size * _LINE_HEIGHT)):
        line = direction + line
        if outline_color:
            shapes.append(
                (
                    "text",
                    line,
                    bounds.x,
                    y + size * 0.07,
                    size,
                    outline_color,
                    outline_color,
                    size * 0.075,
                )
            )
        shapes.append(
            (
                "text",
                line,
                bounds.x,
                y,
                size,
                color,
                outline_color,
                size * 0.075 if outline_color else 0,
            )
        )
    return shapes


def _create_measurer(host: Host) -> _TextMeasurer:
    """Return a memoised `host.measure_text`."""
    widths: dict[str, float] = {}

    def measure(segment: str) -> float:
        if segment not in widths:
            widths[segment] = host.measure_text(segment)
        return widths[segment]

    return measure


def _fit_text(
    measure: _TextMeasurer, text: str, bounds: Rect, max_size: float
) -> tuple[list[str], float]:
    """Return the wrapped lines of `text`, and the largest font size at which they fit `bounds`."""
    unsplit_paragraphs = [split_words(paragraph) for paragraph in text.split("\n")]
    paragraphs, size = _find_fitting_size(measure, lambda _: unsplit_paragraphs, bounds, max_size)
    if size * _MIN_SPLIT_GAIN <= max_size:
        split = _find_fitting_size(
            measure,
            lambda max_width: [
                _split_wide_words(measure, paragraph, max_width) for paragraph in unsplit_paragraphs
            ],
            bounds,
            max_size,
        )
        if split[1] >= size * _MIN_SPLIT_GAIN:
            paragraphs, size = split
    max_width = bounds.width / size
    return [
        line for segments in paragraphs for line in _balance_lines(measure, segments, max_width)
    ], size


def _find_fitting_size(
    measure: _TextMeasurer,
    get_paragraphs: Callable[[float], list[list[str]]],
    bounds: Rect,
    size: float,
) -> tuple[list[list[str]], float]:
    """Reduce `size` until the paragraphs fit `bounds`. Return them and that font size."""
    while True:
        max_width = bounds.width / size
        paragraphs = get_paragraphs(max_width)
        lines = [
            line for segments in paragraphs for line in _wrap_lines(measure, segments, max_width)
        ]
        fits_height = len(lines) * size * _LINE_HEIGHT <= bounds.height + 0.01
        if size < 2 or (fits_height and max(map(measure, lines)) <= max_width):
            return paragraphs, size
        size *= _SHRINK_FACTOR


def _split_wide_words(measure: _TextMeasurer, segments: list[str], max_width: float) -> list[str]:
    """Split each segment wider than `max_width` into syllables, and then into characters."""
    for _ in range(2):
        segments = [
            part
            for segment in segments
            for part in (
                split_word(segment)
                if measure(to_displayed_line(segment)) > max_width
                else [segment]
            )
        ]
    return segments


def _balance_lines(measure: _TextMeasurer, segments: list[str], max_width: float) -> list[str]:
    """Wrap into the fewest lines, then narrow them so that their widths are nearly equal."""
    lines = _wrap_lines(measure, segments, max_width)
    while len(lines) > 1 and max_width > 1:
        max_width *= _SHRINK_FACTOR
        narrower = _wrap_lines(measure, segments, max_width)
        if len(narrower) > len(lines):
            break
        lines = narrower
    return lines


def _wrap_lines(measure: _TextMeasurer, segments: list[str], max_width: float) -> list[str]:
    """Wrap `segments` greedily into lines of at most `max_width`."""
    lines = [""]
    for segment in segments:
        if lines[-1] and measure(to_displayed_line(lines[-1] + segment)) > max_width:
            lines.append("")
        lines[-1] += segment
    return [to_displayed_line(line) for line in lines]
