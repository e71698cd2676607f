"""The command line. Exit status: 0 all is well, 1 something was found, 2 unusable input."""

import gc
import os
import sys
from importlib import import_module
from typing import Annotated

import typer

from rulechart import __version__
from rulechart.commands.output import INTERRUPTED, UNUSABLE, silence, warn
from rulechart.events.errors import InputError
from rulechart.events.files import reason
from rulechart.events.problems import cautions_to
from rulechart.streams import prepare_streams

COMMANDS = (
    "demo",
    "play",
    "replay",
    "diff",
    "diagram",
    "rules",
    "check",
    "regress",
    "pin",
    "simulate",
    "find",
    "odds",
    "new",
    "schema",
)


def _version(wanted: bool) -> None:
    if wanted:
        print(f"rulechart {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Card game rules as state charts: replay games, draw the rules, test rule edits."""


def build(names: tuple[str, ...] = COMMANDS) -> typer.Typer:
    # Rich would more than double the time that --help takes.
    app = typer.Typer(
        callback=_root,
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name in names:
        app.command(name)(import_module(f"rulechart.commands.{name}").command)
    return app


def main() -> None:
    # Starting up makes many objects and no garbage, and collecting would take a tenth of its time.
    gc.set_threshold(50_000)
    prepare_streams()
    asked = tuple(name for name in sys.argv[1:2] if name in COMMANDS)
    try:
        try:
            with cautions_to(warn):
                build(asked or COMMANDS)(prog_name="rulechart")
        finally:
            sys.stdout.flush()
    except InputError as error:
        warn(str(error))
        sys.exit(UNUSABLE)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except OSError as error:
        silence(sys.stdout)
        warn(f"{error.filename or 'the output'}: {reason(error)}")
        sys.exit(UNUSABLE)
    except Exception as error:
        if os.environ.get("RULECHART_TRACEBACK"):
            raise
        from rulechart.model.runners.crash import RuleCrash

        warn(f"{RuleCrash.at('', error)} (set RULECHART_TRACEBACK=1 to see more)")
        sys.exit(UNUSABLE)
