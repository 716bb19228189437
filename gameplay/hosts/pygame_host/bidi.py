"""Reorders a line of mixed-direction text for display.

This is the Unicode bidirectional algorithm (UAX 9) for one line without embedding codes, since
pygbag has no library for it. Each character maps to a one-letter code for its bidi class. The
rules, named as in UAX 9, rewrite that string until only L, R and the number classes e and a remain.
"""

import re
import unicodedata
from itertools import groupby

_CLASS_CODES = {
    "L": "L",
    "R": "R",
    "AL": "A",
    "EN": "e",
    "AN": "a",
    "ES": "+",
    "ET": "%",
    "CS": ",",
}
_BRACKETS = dict(zip("([{（［「『", ")]}）］」』"))


def split_visual_runs(line: str) -> list[tuple[str, bool]]:
    """Return `(text, is_right_to_left)` runs in visual order; each text is in logical order.

    The base direction is that of the first character, which may be a right-to-left mark.
    """
    classes = _classify_characters(line)
    if not re.search("[RAa]", classes):
        return [(line, False)]
    base = "R" if classes[0] in "RA" else "L"
    classes = _resolve_neutrals(
        _resolve_brackets(line, _resolve_numbers(classes, base), base), base
    )
    levels = [1 if code == "R" else 0 if code == base else 2 for code in classes]
    pieces = groupby(zip(levels, line), lambda pair: pair[0])
    ordered = [(level, "".join(character for _, character in run)) for level, run in pieces]
    nested = [list(run) for _, run in groupby(ordered, lambda run: run[0] > 0)]
    return [(text, level == 1) for run in nested for level, text in reversed(run)]


def _classify_characters(line: str) -> str:
    """Return a class code for each character. Marks and joiners inherit the previous one (W1)."""
    classes = ""
    for bidi_class in map(unicodedata.bidirectional, line):
        classes += (
            (classes[-1:] or " ")
            if bidi_class in ("NSM", "BN")
            else _CLASS_CODES.get(bidi_class, " ")
        )
    return classes


def _resolve_numbers(classes: str, base: str) -> str:
    """Resolve the number and separator classes (W2 to W7)."""
    classes = re.sub("A[^LRA]*", lambda match: match[0].replace("e", "a"), classes).replace(
        "A", "R"
    )
    classes = re.sub("(?<=a),(?=a)", "a", re.sub("(?<=e)[+,](?=e)", "e", classes))
    classes = re.sub("%*e[e%]*", lambda match: "e" * len(match[0]), classes)
    classes = re.sub("[+%,]", " ", classes)
    return re.sub("L[^R]*", lambda match: match[0].replace("e", "L"), base + classes)[1:]


def _resolve_brackets(line: str, classes: str, base: str) -> str:
    """Give both brackets of each pair the same direction (N0)."""
    for start, end in _find_bracket_pairs(line):
        directions = re.sub("[ea]", "R", classes)
        inside, before = directions[start:end].strip(), (base + directions[:start]).rstrip()[-1]
        if inside:
            direction = base if base in inside else before
            classes = (
                classes[:start]
                + direction
                + classes[start + 1 : end]
                + direction
                + classes[end + 1 :]
            )
    return classes


def _find_bracket_pairs(line: str) -> list[tuple[int, int]]:
    pairs, open_indices = [], []
    for index, character in enumerate(line):
        if character in _BRACKETS:
            open_indices.append(index)
        elif open_indices and _BRACKETS[line[open_indices[-1]]] == character:
            pairs.append((open_indices.pop(), index))
    return sorted(pairs)


def _resolve_neutrals(classes: str, base: str) -> str:
    """Give neutrals the direction of their neighbours if those agree, or else `base` (N1, N2)."""
    directions = base + re.sub("[ea]", "R", classes) + base

    def resolve_match(match: re.Match[str]) -> str:
        before, after = directions[match.start()], directions[match.end() + 1]
        return (before if before == after else base) * len(match[0])

    return re.sub(" +", resolve_match, classes)
