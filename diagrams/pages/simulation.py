"""A simulation as one page, with plots."""

from collections.abc import Iterator

from rulechart.bots import summary
from rulechart.bots.figures import Figures
from rulechart.bots.simulation import Simulation
from rulechart.diagrams.pages.plots import WIDTH, DotPlot, Histogram, dot_plot, histogram
from rulechart.diagrams.pages.viewer_data import title_of
from rulechart.diagrams.pages.viewer_html import render
from rulechart.events.event import titled
from rulechart.events.prose import Block

Section = tuple[str, list[Block | DotPlot | Histogram]]


def simulation_page(simulation: Simulation, measure: str) -> str:
    return render(
        "simulation.html",
        styles=("simulation.css",),
        scripts=(),
        svgs=(),
        title=f"{title_of(simulation.figures.chart)}: a simulation",
        headline=summary.headline(simulation),
        sections=list(_sections(simulation, measure)),
        width=WIDTH,
    )


def _sections(simulation: Simulation, measure: str) -> Iterator[Section]:
    figures = simulation.figures
    if rules := list(summary.rules_played(simulation, full=True)):
        yield "The rules", [*rules]
    if not figures.games:
        return
    if simulation.swept or simulation.shifts is not None:
        names = dict.fromkeys([measure, *list(figures.wins)[:1], *figures.averages])
        plots = [_across(simulation, name) for name in names]
        if simulation.swept:
            table = summary.sweep_table(simulation, measure, bars=False)
            keys = simulation.grid.keys
            heading = f"As {' and '.join(keys)} change{'s' * (len(keys) == 1)}"
            yield heading, [*summary.target_found(simulation), *plots, table]
        else:
            yield f"Against {simulation.arms[1].label}", [*summary.comparison(simulation), *plots]
    outcomes = [name for name in figures.measures if figures.is_rate(name)]
    rates = [(summary.name_of(name, figures), figures.measure(name)) for name in outcomes]
    spreads = [histogram(f"Games by {name}", figures.spread(name)) for name in figures.averages]
    heading = "All the games together" if simulation.swept else "Results"
    yield heading, [dot_plot("Who wins", rates, is_rate=True), *spreads, *summary.results(figures)]
    if len(figures.player_counts) > 1:
        yield "By number of players", [*_by_players(figures), summary.by_players(figures)]
    if figures.bonuses:
        yield "Bonuses", [summary.per_game("Bonus", figures.bonuses, figures.games, 2)]
    yield "Rules that acted", [summary.per_game("Rule", figures.acts, figures.games, 3)]
    if cards := summary.ranked(figures):
        yield "Cards", [*_by_deck(figures), *summary.card_table(cards, figures)]


def _across(simulation: Simulation, name: str) -> DotPlot:
    figures = simulation.figures
    rows = [(arm.label, arm.measure(name)) for arm in simulation.arms]
    by = f", by {simulation.swept}" if simulation.swept else ""
    return dot_plot(summary.name_of(name, figures) + by, rows, is_rate=figures.is_rate(name))


def _by_players(figures: Figures) -> Iterator[DotPlot]:
    for name in (*list(figures.wins)[:1], *figures.averages):
        rows = [
            (f"{count} players", figures.measure(name, count)) for count in figures.player_counts
        ]
        yield dot_plot(summary.name_of(name, figures), rows, is_rate=figures.is_rate(name))


def _by_deck(figures: Figures) -> Iterator[DotPlot]:
    drawn = [card for card in summary.ranked(figures) if card.edge.count]
    in_battles = bool(figures.tally.next_battle)
    what = "the next battle, when drawn" if in_battles else "when in the first hand"
    for deck in dict.fromkeys(card.deck for card in drawn):
        own = (card for card in drawn if card.deck == deck)
        rows = [(c.name, c.battle_win_rate if in_battles else c.opening_win_rate) for c in own]
        yield dot_plot(f"{titled(deck)}: wins {what}", rows, is_rate=True)
