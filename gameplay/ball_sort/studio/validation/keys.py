"""Level keys: their aliases, the detection of ignored keys, and the canonical form."""

import re
from collections import Counter
from collections.abc import Iterator
from difflib import get_close_matches

from gameplay.ball_sort.config import (
    MAX_CAPACITY,
    MAX_MOVES,
    POUR,
    Ball,
    Config,
    TubeSpec,
    get_color_key,
    parse_config,
)
from gameplay.ball_sort.rules import init
from gameplay.common.reporting import Message
from gameplay.core.values import Json, format_value, parse_int
from gameplay.design.studio import format_count

_CAPACITY_ALIASES = (
    *("capacity", "tubeSize", "tubeHeight", "ballsPerTube", "maxBalls", "bottleCapacity"),
    *("containerCapacity", "maxCapacity", "ballsPerColor", "layers", "slots"),
)
# Each key that affects the game, with the names that are commonly mistaken for it.
KEY_ALIASES = {
    "tubes": ("containers", "bottles", "flasks", "vials", "beakers", "stacks", "jars", "glasses"),
    "tubeCapacity": _CAPACITY_ALIASES,
    "colorCount": ("colourCount", "numColors", "numColours", "colorNum", "numberOfColors"),
    "emptyTubeCount": (
        *("emptyTubes", "empty", "emptyCount", "numEmpty", "numEmptyTubes", "emptyBottles"),
        *("spare", "spareTubes", "extraTubes", "freeTubes"),
    ),
    "maxMoves": (
        *("moveLimit", "movesLimit", "limit", "movesAllowed", "allowedMoves", "moveBudget"),
        *("maxSteps", "stepLimit", "maxMoveCount", "maximumMoves", "movesLeft", "maxPours"),
        *("maxTurns", "turnLimit"),
    ),
    "moveRule": ("pour", "pours", "pouring", "moveMode", "moveType", "rule", "water"),
    "hidden": ("hiddenBalls", "isHidden", "hideBalls", "mystery", "covered", "hiddenColors"),
    "seed": ("randomSeed",),
    "levelTime": ("timeLimit", "timer", "maxTime"),
    "par": ("parMoves",),
}
_TUBE_SIZE_KEYS = {alias.lower() for alias in (*_CAPACITY_ALIASES, "tubeCapacity", "size", "max")}
_TUBE_RULE_KEYS = {"hidden", "ishidden", "covered", "locked", "islocked", "frozen", "blocked"}
# Each key of a tube object, with the normalized names that are commonly mistaken for it.
_TUBE_KEY_ALIASES = {
    "balls": (),
    "capacity": _TUBE_SIZE_KEYS,
    "buffer": ("isbuffer", "holding", "temporary"),
    "onlyColor": ("onlycolour", "color", "colour", "accepts", "allowedcolor", "targetcolor"),
    "receiveOnly": ("isreceiveonly", "fixed", "oneway"),
    "lock": ("locked", "islocked", "frozen", "blocked", "ice", "curtain", "unlock"),
    "hidden": ("ishidden", "covered", "hiddenballs", "hiddencount"),
    "position": (),
}
_TUBE_NOTE_KEYS = {
    *("id", "index", "name", "label", "comment", "note", "notes", "meta"),
    *("x", "y", "position", "pos"),
}
_TUBE_TYPE_KEYS = {"type", "tubetype", "kind"}
_ORDINARY_TUBE_TYPES = {"normal", "default", "standard", "regular", "basic"}
_SPECIAL_TUBE_KEYS = {rule + "tubes" for rule in _TUBE_RULE_KEYS}
_UNSUPPORTED_RULE_KEYS = {"lives"}
# Move lists also look like tubes, and an alias of `tubes` is reported through `KEY_ALIASES`.
_BOARD_CHECK_EXEMPT_KEYS = ("solution", "moves", "hints", "tutorial", *KEY_ALIASES["tubes"])
_TUBE_COUNT_KEYS = {
    "tubecount",
    "numtubes",
    "totaltubes",
    "numberoftubes",
    "bottlecount",
    "numbottles",
}


def find_ignored_keys(level: Json) -> Iterator[str]:
    """Yield a message for each key of `level` that looks like a rule but has no effect."""
    config = parse_config(level)
    tube_count = (
        config.color_count + config.empty_tubes if config.tubes is None else len(config.tubes)
    )
    for key, value in level.items():
        if value and _normalize_key(key) in _UNSUPPORTED_RULE_KEYS:
            cause = "Ball Sort has no lives, only maxMoves and levelTime"
            yield f"{format_value(key)} would be ignored: {cause}"
        elif _normalize_key(key) in _TUBE_COUNT_KEYS and parse_int(value) not in (None, tube_count):
            yield f"{key} is {value}, but the board has {format_count(tube_count, 'tube')}"
        elif value and _normalize_key(key) in _SPECIAL_TUBE_KEYS:
            yield f"{format_value(key)} would be ignored: set lock or hidden on each tube"
        elif config.tubes is None and key == "count" and (parse_int(value) or 0) > 1:
            yield "'count' would be ignored: a level is one board, and a variant's deal makes more"
        elif (
            config.tubes is None
            and key not in _BOARD_CHECK_EXEMPT_KEYS
            and _is_board(value, config)
        ):
            yield f"{format_value(key)} would be ignored, and a board dealt; did you mean 'tubes'?"
    yield from _find_ambiguous_keys(level, config)
    if config.tubes is not None:
        yield from _find_count_mismatches(level, config)
        for index, tube in enumerate(level["tubes"]):
            if isinstance(tube, dict) and (
                message := _find_ignored_tube_key(tube, config.capacity)
            ):
                yield Message("tube {piece}: {reason}", piece=index, reason=message)
                break  # the other tubes probably have the same key


def canonicalize_level(level: Json) -> Json:
    """Return the explicit or dealt `tubes` of `level`, and its rule keys."""
    state = init(level)
    return {"tubes": serialize_tubes(state.config)} | serialize_rules(state.config)


def serialize_tubes(config: Config) -> list[list[Ball] | Json]:
    """Return each tube of `config` as a list, or as an object if it has a key that is on."""
    tubes: list[list[Ball] | Json] = []
    for index, tube in enumerate(config.tubes or ()):
        balls = [_normalize_ball(ball) for ball in tube]
        keys = _serialize_spec(config.specs[index], config) if config.specs else {}
        tubes.append({"balls": balls} | keys if keys else balls)
    return tubes


def _serialize_spec(spec: TubeSpec, config: Config) -> Json:
    keys: Json = {
        "capacity": spec.capacity != config.capacity and spec.capacity,
        "buffer": spec.is_buffer,
        "receiveOnly": spec.is_receive_only,
        "lock": spec.lock_count and {"tubes": spec.lock_count},
        "hidden": spec.hidden_count,
        "position": spec.position and list(spec.position),
    }
    keys = {key: value for key, value in keys.items() if value}
    if spec.only_color is not None:
        keys["onlyColor"] = _normalize_ball(config.colors[spec.only_color])
    if spec.lock_color is not None:
        keys["lock"] = {"color": _normalize_ball(config.colors[spec.lock_color])}
    return keys


def serialize_rules(config: Config) -> Json:
    """Return the level keys for the rules in `config`, omitting those that are off."""
    keys = {
        "tubeCapacity": config.capacity,
        "maxMoves": config.max_moves,
        "moveRule": config.pours and POUR,
        "hidden": config.hidden,
        "levelTime": config.time_limit,
    }
    return {key: value for key, value in keys.items() if value}


def _normalize_ball(ball: Ball) -> Ball:
    """Normalize a non-ASCII label at build time: MicroPython's `lower` and `strip` cannot."""
    if isinstance(ball, int) or (ball.isascii() and ball.isprintable()):
        return ball
    return get_color_key(ball).removeprefix("label ")


def _find_ambiguous_keys(level: Json, config: Config) -> Iterator[str]:
    """Yield a message for `moves` or `height` if its value looks like a conflicting rule.

    The value decides, because `moves` may list a solution and `height` may be in pixels.
    """
    candidates = {
        "moves": ("maxMoves", config.max_moves, MAX_MOVES),
        "height": ("tubeCapacity", config.capacity, MAX_CAPACITY),
    }
    for key, value in level.items():
        if _normalize_key(key) in candidates:
            intended_key, current_value, maximum = candidates[_normalize_key(key)]
            number = parse_int(value) or 0
            if 0 < number <= maximum and number != current_value:
                yield f"{format_value(key)} would be ignored; did you mean {intended_key!r}?"


def _find_count_mismatches(level: Json, config: Config) -> Iterator[str]:
    if level.get("colorCount") is None and level.get("emptyTubeCount") is None:
        return
    tubes = config.tubes or ()
    color_count = len({get_color_key(ball) for tube in tubes for ball in tube})
    empty_count = tubes.count(())
    if level.get("colorCount") is not None and config.color_count != color_count:
        actual = format_count(color_count, "colour")
        yield f"colorCount is {config.color_count}, but tubes has {actual}"
    raw_empty_count = level.get("emptyTubeCount")
    if raw_empty_count is not None and config.empty_tubes not in (
        empty_count,
        len(tubes) - color_count,
    ):
        yield (
            f"emptyTubeCount is {raw_empty_count}, "
            f"but tubes has {format_count(empty_count, 'empty tube')}; "
            "it adds none, so list each as []"
        )


def _is_board(value: object, config: Config) -> bool:
    """Return whether `value` is a tube list, or has exactly the ball counts of a deal."""
    tokens = re.findall(r"\w+", str(list(value.values()) if isinstance(value, dict) else value))
    expected_counts = [config.capacity] * config.color_count
    has_matching_counts = any(
        list(Counter(balls).values()) == expected_counts for balls in (tokens, "".join(tokens))
    )
    return _is_tube_list(value) or (has_matching_counts and not isinstance(value, int | float))


def _is_tube_list(value: object) -> bool:
    """Return whether `value` is a list of two or more items that look like tubes.

    Those are lists, objects with `balls`, or strings in which all characters repeat equally often.
    """
    if not isinstance(value, list) or len(value) < 2:
        return False
    if all(isinstance(row, str) for row in value):
        counts = set(Counter("".join(value)).values())
        return len(counts) == 1 and counts != {1}
    return all(
        isinstance(item, list) or (isinstance(item, dict) and "balls" in item) for item in value
    )


def _find_ignored_tube_key(tube: Json, capacity: int) -> str | None:
    for key, value in tube.items():
        name = _normalize_key(key)
        if key in _TUBE_KEY_ALIASES or value is None or name in _TUBE_NOTE_KEYS:
            continue
        if name in _TUBE_TYPE_KEYS and str(value).lower() in _ORDINARY_TUBE_TYPES:
            continue
        if name in _TUBE_SIZE_KEYS and parse_int(value) == parse_int(
            tube.get("capacity") or capacity
        ):
            continue
        if name in _TUBE_RULE_KEYS and not value:  # `"locked": false` describes an ordinary tube
            continue
        names = {
            alias: intended_key
            for intended_key, aliases in _TUBE_KEY_ALIASES.items()
            for alias in (intended_key.lower(), *aliases)
        }
        if matches := get_close_matches(name, names, 1, 0.8):
            return f"{format_value(key)} would be ignored; did you mean {names[matches[0]]!r}?"
        suggestion = 'remove it, or move it under "meta" if it is a note'
        return f"{format_value(key)} would be ignored: a tube has no such rule; {suggestion}"
    return None


def _normalize_key(key: str) -> str:
    return "".join(filter(str.isalpha, key.lower()))
