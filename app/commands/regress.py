"""`rulechart regress`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from rulechart.commands import options
from rulechart.commands.output import UNUSABLE, finish, say, say_json, warn
from rulechart.commands.progress import progress_bar


def command(
    paths: Annotated[
        list[Path], Argument(metavar="PATH...", help="Logs, games in notation, or folders of them.")
    ],
    rules: Annotated[
        str | None,
        Option(
            "--rules",
            metavar="RULES",
            help="Replace each game's rules: default, printed, or a file.",
        ),
    ] = None,
    sets: options.Sets = None,
    amend: options.Amend = None,
    accept: Annotated[
        bool, Option("--accept", help="Rewrite the logs that changed, and keep the originals.")
    ] = False,
    play_on: Annotated[
        bool, Option("--play-on", help="Let bots finish the games that stop fitting.")
    ] = False,
    bots: options.Bots = "greedy",
    seed: options.Seed = 0,
    every: Annotated[bool, Option("--all", help="List every changed game.")] = False,
    junit: Annotated[Path | None, Option(metavar="FILE", help="Write JUnit XML.")] = None,
    markdown: Annotated[Path | None, Option(metavar="FILE", help="Write a summary.")] = None,
    html: options.Html = None,
    as_json: options.AsJson = False,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    game: options.OwnGame = None,
    force: options.Force = False,
) -> None:
    """Replay games under edited rules, and say what changed."""
    from rulechart import api
    from rulechart.events.files import check_report, write_report
    from rulechart.replays.regress import summaries

    for report in filter(None, (junit, markdown, html)):
        check_report(report, force=force)
    with progress_bar("Replaying") as progress:
        result = api.regress(
            *paths,
            rules=rules,
            set=sets or (),
            amend=amend or (),
            game=game,
            accept=accept,
            play_on=play_on,
            bots=bots,
            seed=seed or 0,
            jobs=jobs,
            scheduler=scheduler,
            progress=progress,
        )
    try:
        say_json(result.report()) if as_json else say(summaries.as_text(result, every=every))
        for problem in result.problems:
            warn(problem)
    finally:  # A closed pipe does not cost the reports.
        if junit is not None:
            write_report(junit, summaries.as_junit(result), force=force)
        if markdown is not None:
            write_report(markdown, summaries.as_markdown(result), force=force)
        if html is not None:
            from rulechart.diagrams.pages.findings import regression_page

            write_report(html, regression_page(result), force=force)
    if result.problems:
        raise Exit(UNUSABLE)
    finish(found=not result.passed, interrupted=result.interrupted)
