"""`rulechart simulate`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from rulechart.commands import options
from rulechart.commands.output import finish, say, say_json
from rulechart.commands.progress import progress_bar


def command(
    game: options.GameArgument,
    games: Annotated[int, Option(metavar="N", min=1, max=10**9, help="How many to play.")] = 1000,
    seed: options.Seed = 0,
    bots: options.Bots = "greedy",
    players: options.Players = None,
    rules: options.RulesSource = "default",
    sets: options.Sets = None,
    amend: options.Amend = None,
    against: Annotated[
        str | None, Option(metavar="RULES", help="Compare with these rules, on the same seeds.")
    ] = None,
    sweep: Annotated[
        list[str] | None,
        Option(metavar="KEY=A,B,C", help="Play under each value, or KEY=1..9. Repeat for a grid."),
    ] = None,
    target: Annotated[
        str | None, Option(metavar="GOAL", help='Search the swept key for "good wins 50%".')
    ] = None,
    measure: Annotated[
        str | None, Option(metavar="NAME", help="What to plot: a winner, turns, score or a payoff.")
    ] = None,
    first: Annotated[int, Option(metavar="N", min=1, help="The number of the first game.")] = 1,
    full: Annotated[bool, Option("--full", help="Print every table, and every card.")] = False,
    logs: Annotated[Path | None, Option(metavar="DIR", help="Write each game's log.")] = None,
    csv: Annotated[Path | None, Option(metavar="FILE", help="Write the figures as CSV.")] = None,
    html: options.Html = None,
    as_json: options.AsJson = False,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    engine: Annotated[
        str | None,
        Option(metavar="native|fast|reference", help="Which runner to use. All give the same."),
    ] = None,
    force: options.Force = False,
) -> None:
    """Let bots play many games, and measure them.

    Without --players, each number of players takes its turn.
    """
    from rulechart import api
    from rulechart.bots import summary
    from rulechart.bots.compared_rules import read_sweep
    from rulechart.bots.spreadsheet import as_csv
    from rulechart.events.errors import InputError
    from rulechart.events.files import check_report, write_report
    from rulechart.events.prose import as_text
    from rulechart.model.editions.loading import load

    for report in filter(None, (csv, html)):
        check_report(report, force=force)
    if csv is not None and html is not None and csv.resolve() == html.resolve():
        raise InputError("--csv and --html need a file each", csv)
    seats = options.players_of(players)
    chart, swept = (
        load(game, rules, sets or (), amend=amend or ()),
        [read_sweep(each) for each in sweep or ()],
    )
    if measure is not None:
        api.simulate(chart, 1, players=seats, bots="random").measure_named(measure)
    with progress_bar("Playing") as progress:
        simulation = api.simulate(
            chart,
            games,
            seed=seed or 0,
            players=seats,
            bots=bots,
            against=against,
            sweep=swept,
            target=target,
            first=first,
            logs=logs,
            overwrite=force,
            jobs=jobs,
            scheduler=scheduler,
            engine=engine,
            progress=progress,
        )
    plotted = simulation.measure_named(measure) if simulation.figures.games else ""
    if as_json:
        say_json(simulation.report())
    else:
        say(as_text(summary.blocks(simulation, plotted, full=full)))
    if csv is not None:
        write_report(csv, as_csv(simulation), force=force)
    if html is not None:
        from rulechart.diagrams.pages.simulation import simulation_page

        write_report(html, simulation_page(simulation, plotted), force=force)
    finish(found=False, interrupted=simulation.interrupted)
