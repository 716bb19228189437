"""Loads installed plug-ins: distributions with an entry point in the group `playable.plugins`.

Only installing a distribution makes its code run. No variant or level file can name code.
"""

import sys
from functools import cache
from importlib.metadata import EntryPoint, entry_points

from gameplay.core import registry
from gameplay.core.errors import InputError

ENTRY_POINT_GROUP = "playable.plugins"


@cache
def load_plugins() -> None:
    """Call each entry point's function once, in order of name, to register its games and skins.

    Raises `InputError`, which names the plug-in, if one fails.
    """
    for entry_point in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda point: point.name):
        registrations = registry.get_registrations()
        try:
            _call_entry_point(entry_point)
        except (Exception, SystemExit) as error:
            registry.restore_registrations(registrations)
            distribution = entry_point.dist.name if entry_point.dist else entry_point.value
            raise InputError(
                f"plug-in {entry_point.name!r}: {_format_exception(error)}; "
                f"fix it, or run: pip uninstall {distribution}"
            ) from error


def _call_entry_point(entry_point: EntryPoint) -> None:
    register_plugin = entry_point.load()
    if not callable(register_plugin):
        raise InputError(
            f"entry point {entry_point.value!r} must name a function, as in 'package:register', "
            f"not {type(register_plugin).__name__}"
        )
    register_plugin()


def _format_exception(error: BaseException) -> str:
    """Return one line with the type and message of `error`, and its location in the plug-in."""
    import traceback  # slow to import, and every command imports this module

    if isinstance(error, InputError):
        return str(error)
    message = f"{type(error).__name__}: {error}"
    if isinstance(error, SyntaxError):
        message = f"{error.filename}:{error.lineno}: SyntaxError: {error.msg}"
    else:
        for frame, line_number in reversed(list(traceback.walk_tb(error.__traceback__))):
            package = frame.f_globals.get("__name__", "").partition(".")[0]
            if package != "gameplay" and package not in sys.stdlib_module_names:
                message = f"{frame.f_code.co_filename}:{line_number}: {message}"
                break
    return " ".join(message.splitlines())
