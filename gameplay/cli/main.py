"""The `playable` command. It imports only the selected subcommand, to start quickly."""

import argparse
import gc
import importlib
import io
import os
import signal
import sys
from typing import Any, NoReturn

from gameplay.cli.messages import get_exit_status, print_messages
from gameplay.core.errors import InputError, OperationError

COMMANDS = {
    "preview": "build, serve on 127.0.0.1 and open the browser (the default)",
    "edit": "edit an ad in the browser, with a solver that validates every change",
    "play": "play in a desktop window",
    "new": "create a variant file",
    "build": "build variants for the web and for ad networks",
    "pack": "build and check many creatives into one zip, with a CSV index and a review page",
    "record": "record a video of the game, or store screenshots",
    "check": "check any built ad against a network's rules",
    "validate": "report every error in levels or variants",
    "solve": "solve levels exactly",
    "rate": "report each level's difficulty, par and traps",
    "generate": "generate solvable levels",
}


class _ArgumentParser(argparse.ArgumentParser):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs, suggest_on_error=True)

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see --help)\n")


def main(argv: list[str] | None = None) -> int:
    """Run a command and return its exit status: 0 success, 1 a check failed, 2 invalid input."""
    arguments = sys.argv[1:] if argv is None else argv
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help")):
        arguments = ["preview", *arguments]
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # the console's encoding may lack a character
            stream.reconfigure(errors="backslashreplace")
    try:
        args = _create_parser(arguments[0]).parse_args(arguments)
        status: int = args.run(args)
        sys.stdout.flush()
        return status
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (OperationError, InputError) as error:
        print_messages([error])
        return get_exit_status([error])
    except OSError as error:
        path_prefix = f"{error.filename}: " if error.filename else ""
        print_messages([f"{path_prefix}{error.strerror or error}"])
        return 2
    except KeyboardInterrupt:
        return 130
    finally:
        if argv is None:  # the process is exiting; a late signal must not change its status
            for signal_number in (signal.SIGINT, signal.SIGTERM):
                signal.signal(signal_number, signal.SIG_IGN)
            gc.freeze()  # skips a slow garbage collection of all imported objects at exit


def _create_parser(command_name: str) -> argparse.ArgumentParser:
    """Create the parser. Only the subcommand `command_name` is imported and given arguments."""
    parser = _ArgumentParser(
        prog="playable", description="Play, validate and build Ball Sort and Arrow Pick & Match."
    )
    subparsers = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command_parser = subparsers.add_parser(name, help=summary, description=summary)
        if name == command_name:
            from gameplay.plugins import load_plugins  # `playable --help` does not need it

            load_plugins()
            module = importlib.import_module(f"gameplay.cli.{name}")
            module.add_arguments(command_parser)
            command_parser.set_defaults(run=module.run)
    return parser
