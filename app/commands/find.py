"""`rulechart find`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from rulechart.commands import options
from rulechart.commands.output import UNUSABLE, finish, say, say_json, warn
from rulechart.commands.progress import progress_bar

MOST_LISTED = 20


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
    from rulechart import api
    from rulechart.events.files import check_report, write_report

    if html is not None:
        check_report(html, force=force)
    most = None if every or as_json else MOST_LISTED
    with progress_bar("Searching") as progress:
        found = api.find(*paths, when=when, game=game, most=most, jobs=jobs, progress=progress)
    try:
        say_json(found.report()) if as_json else say(found.text())
        for problem in found.problems:
            warn(problem)
    finally:  # A closed pipe does not cost the page.
        if html is not None:
            from rulechart.diagrams.pages.findings import moments_page

            write_report(html, moments_page(found, when, game), force=force)
    if found.problems:
        raise Exit(UNUSABLE)
    finish(found=False, interrupted=found.interrupted)
