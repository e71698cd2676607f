"""`rulechart check`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from rulechart.commands import options
from rulechart.commands.output import finish, say, say_json, warn
from rulechart.commands.progress import progress_bar


def command(
    game: options.GameArgument,
    rules: options.RulesSource = "default",
    sets: options.Sets = None,
    amend: options.Amend = None,
    seed: options.Seed = 0,
    budget: options.Budget = None,
    players: options.Players = None,
    exhaustive: Annotated[
        bool, Option("--exhaustive", help="Try every position, breadth first: for small rules.")
    ] = False,
    all_rulings: Annotated[
        bool, Option("--all-rulings", help="Try every pair of ruling options.")
    ] = False,
    out: Annotated[Path, Option(metavar="DIR", help="Where the witnesses go.")] = Path(
        "rulechart-witnesses"
    ),
    html: options.Html = None,
    as_json: options.AsJson = False,
    force: options.Force = False,
) -> None:
    """Search the rules for conflicts, gaps, broken claims and traps."""
    from rulechart import api
    from rulechart.events.errors import InputError
    from rulechart.events.files import check_report, write_report
    from rulechart.model.editions.loading import load

    if html is not None:
        check_report(html, force=force)
    chart = load(game, rules, sets or (), amend=amend or ())
    with progress_bar("Searching") as progress:
        report = api.check(
            chart,
            seed=seed or 0,
            budget=budget,
            players=options.players_of(players),
            exhaustive=exhaustive,
            all_rulings=all_rulings,
            progress=progress,
        )
    try:
        report.save_witnesses(out, force=force)
        if html is not None:
            from rulechart.diagrams.pages.findings import findings_page

            write_report(html, findings_page(report), force=force)
            warn(f"Wrote {html}")
    except InputError:
        say_json(report.report()) if as_json else say(report.text())
        raise
    say_json(report.report()) if as_json else say(report.text())
    finish(found=not report.passed, interrupted=report.interrupted)
