"""`rulechart find`."""

import json
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from rulechart.commands import options
from rulechart.commands.output import UNUSABLE, finish, say, say_around, warn
from rulechart.commands.progress import progress_bar

if TYPE_CHECKING:
    from rulechart.replays.find.moments import Moment

MOST_LISTED = 20
MOST_IN_A_PAGE = 30
MOST_HELD = 2**16


def command(
    paths: Annotated[
        list[Path], Argument(metavar="PATH...", help="Logs, games in notation, or folders of them.")
    ],
    when: Annotated[
        str,
        Option("--when", metavar="QUERY", help="TEST, or MOMENT if TEST, in the rule language."),
    ],
    every: Annotated[bool, Option("--all", help="List every moment.")] = False,
    html: options.Html = None,
    as_json: options.AsJson = False,
    jobs: options.Jobs = None,
    game: options.OwnGame = None,
    force: options.Force = False,
) -> None:
    """Find the moments in played games at which something holds."""
    from tempfile import SpooledTemporaryFile

    from rulechart import api
    from rulechart.events.errors import InputError, printable
    from rulechart.events.files import check_report, reason, write_report

    if html is not None:
        check_report(html, force=force)
    # The totals are printed first and known last, so a long list waits in a file, not in memory.
    with SpooledTemporaryFile(MOST_HELD, "w+", encoding="utf-8") as spool:

        def hold(moment: "Moment") -> None:
            try:
                if as_json:
                    spool.write(f", {json.dumps(moment.report())}")
                else:
                    spool.write(printable(f"\n  {moment}"))
            except OSError as error:
                raise InputError(f"cannot write a temporary file: {reason(error)}") from None

        most, each = (MOST_IN_A_PAGE, hold) if every or as_json else (MOST_LISTED, None)
        with progress_bar("Searching") as progress:
            found = api.find(
                *paths, when=when, game=game, most=most, each=each, jobs=jobs, progress=progress
            )
        try:
            spool.seek(len(", ") if as_json else 0)
            held = iter(partial(spool.read, MOST_HELD), "")
            if as_json:
                head, tail = json.dumps(found.report() | {"moments": []}).split("[", 1)
                say_around(f"{head}[", held, tail)
            elif every:
                say_around(found.headline, held, "".join(f"\n{note}" for note in found.notes))
            else:
                say(found.text())
            for problem in found.problems:
                warn(problem)
        finally:  # A closed pipe does not cost the page.
            if html is not None:
                from rulechart.diagrams.pages.findings import moments_page

                write_report(html, moments_page(found, when, game), force=force)
    if found.problems:
        raise Exit(UNUSABLE)
    finish(found=False, interrupted=found.interrupted)
