"""A simulation in words and tables."""

from collections.abc import Iterator, Sequence
from itertools import compress
from math import isfinite

from rulechart.bots.card_figures import CardFigures
from rulechart.bots.figures import Figures, Shift
from rulechart.bots.intervals import Estimate
from rulechart.bots.simulation import Simulation
from rulechart.bots.tally import DRAW, UNFINISHED
from rulechart.events.event import TIE, titled
from rulechart.events.prose import Block, Bullets, Columns, Heading, counted

BAR = 30
CARDS_SHOWN = 5
EDITS_SHOWN = 12


def name_of(measure: str, figures: Figures) -> str:
    rare = {DRAW: "Draws", UNFINISHED: "Unfinished"}
    return rare.get(measure) or titled(measure) + " wins" * figures.is_rate(measure)


def shown(estimate: Estimate, *, is_rate: bool, is_change: bool = False) -> tuple[str, str]:
    """The value and its interval. A change gets the digits that show which side of 0 it ends."""
    if not estimate.count:
        return "-", "no games"
    digits, ends = 1 if is_rate else 2, (estimate.low, estimate.high)
    while is_change and digits < 6 and 0 < min(map(abs, ends)) < 0.5 / 10 ** (digits + 2 * is_rate):
        digits += 1
    form = f"{'+' * is_change}.{digits}{'%' if is_rate else 'f'}"
    span = f"{ends[0]:{form}} to {ends[1]:{form}}" if isfinite(ends[0]) else "too few games"
    return f"{estimate.value:{form}}", span


def headline(simulation: Simulation) -> str:
    figures, game = simulation.figures, simulation.figures.chart.game
    has_no_strategy = game.greedy is None and "greedy" in simulation.bots
    kinds = ("random" if has_no_strategy and bot == "greedy" else bot for bot in simulation.bots)
    bots = " and ".join(kinds)
    doubt = " The game has no strategy, and random play says little of balance: try --bots search."
    ending = " The run was interrupted; these are the games that were finished."
    return (
        f"{game.title or game.name}: {counted(figures.games, 'game')} played by {bots} bots, "
        f"from seed {simulation.seed}.{doubt * has_no_strategy}{ending * simulation.interrupted}"
    )


def rules_played(simulation: Simulation, *, full: bool) -> Iterator[Block]:
    """The edit that was tested, so that a saved report still says what it is about."""

    def listed(lead: str, edits: Sequence[str]) -> Iterator[Block]:
        yield from (lead, Bullets(edits if full else abridged(edits)))

    if simulation.shifts is None:
        if simulation.edits:
            yield from listed("The default rules, with these edits:", simulation.edits)
        return
    baseline = simulation.arms[1]
    if simulation.tested:
        yield from listed(f"The edit tested, against {baseline.label}:", simulation.tested)
    else:
        yield f"No edit is tested: these rules are the same as {baseline.label}."
    if baseline.edits:
        yield from listed("The baseline is the default rules, with these edits:", baseline.edits)


def abridged(edits: Sequence[str]) -> list[str]:
    more = len(edits) - EDITS_SHOWN
    return [*edits[:EDITS_SHOWN], f"and {more:,} more"] if more > 1 else list(edits)


def results(figures: Figures) -> Iterator[Block]:
    rows = [
        (name_of(name, figures), *shown(figures.measure(name), is_rate=figures.is_rate(name)))
        for name in figures.measures
    ]
    yield Columns(("", "Average", "95% interval"), rows, literal=True)
    tally = figures.tally
    parts = [f"{figures.outcomes[UNFINISHED]:,} unfinished", counted(tally.decisions, "decision")]
    if tally.battles:
        parts += [counted(tally.battles, "battle"), counted(tally.counted[TIE], "tie")]
    yield f"In all: {', '.join(parts)}."


def by_players(figures: Figures) -> Columns:
    """Where seats are measured one by one there are too many to go across, so they go down."""

    def cell(name: str, players: int) -> str:
        found = figures.measure(name, players)
        return (
            "{} ({})".format(*shown(found, is_rate=figures.is_rate(name))) if found.count else "-"
        )

    counts, has_two_sides = (
        figures.player_counts,
        len(figures.chart.game.sides) == len(figures.wins) == 2,
    )
    names = [*list(figures.wins)[: 1 if has_two_sides else None], *figures.averages]
    rows = [
        ["Players", *map(str, counts)],
        ["Games", *(f"{figures.outcomes_of(players).total():,}" for players in counts)],
        *([name_of(name, figures), *(cell(name, players) for players in counts)] for name in names),
    ]
    titles, *body = rows if len(names) > 3 else map(list, zip(*rows, strict=True))
    return Columns(titles, body, literal=True)


def per_game(title: str, counts: dict[str, int], games: int, columns: int = 1) -> Columns:
    cells = [(name, f"{count / games:.2f}") for name, count in counts.items()]
    height = -(-len(cells) // columns)
    cells += [("", "")] * (height * columns - len(cells))
    rows = [[cell for pair in cells[at::height] for cell in pair] for at in range(height)]
    return Columns((title, "A game") * columns, rows, literal=True)


def card_table(cards: list[CardFigures], figures: Figures) -> Iterator[Block]:
    def row(card: CardFigures) -> tuple[str, ...]:
        wins = card.battle_win_rate if figures.tally.next_battle else card.opening_win_rate
        edge = shown(card.edge, is_rate=True, is_change=True) if wins.count else ("", "")
        won = f"{wins.value:.1%}" if wins.count else "never drawn"
        return card.deck, card.name, f"{card.play_rate.value:.1%}", won, *edge

    titles = ("Deck", "Card", "Played in", "Wins", "Edge", "95% interval")
    drawn = [card.edge for card in figures.cards if card.edge.count]
    kept = (True, True, any(card.play_rate.value for card in cards), *[bool(drawn)] * 3)
    rows = [[*compress(row(card), kept)] for card in cards]
    yield Columns([*compress(titles, kept)], rows, literal=True)
    if drawn:
        clear = sum(edge.low > 0 or edge.high < 0 for edge in drawn)
        what = "of the games in which the card is in the first hand"
        what = "of the first battles after the card is drawn" if figures.tally.next_battle else what
        yield (
            f"Wins are {what}. The edge is over its deck's average. It is clear of 0 for "
            f"{clear} of {counted(len(drawn), 'card')}; noise alone does that for one in twenty."
        )


def ranked(figures: Figures) -> list[CardFigures]:
    """Deck by deck, with the greatest edge at the top."""
    decks = list(dict.fromkeys(card.deck for card in figures.cards))
    return sorted(
        figures.cards, key=lambda c: (decks.index(c.deck), not c.edge.count, -c.edge.value)
    )


def comparison(simulation: Simulation) -> Iterator[Block]:
    edited, baseline = simulation.arms

    def row(shift: Shift) -> tuple[str, ...]:
        is_rate = baseline.is_rate(shift.measure)
        both = (shown(arm.measure(shift.measure), is_rate=is_rate)[0] for arm in (baseline, edited))
        change = shown(shift.change, is_rate=is_rate, is_change=True)
        verdict = "more than noise" if shift.is_real else "could be noise"
        return name_of(shift.measure, baseline), *both, *change, verdict

    titles = ("", baseline.label, edited.label, "Change", "Interval", "Verdict")
    yield Columns(titles, [row(shift) for shift in simulation.shifts or ()], literal=True)
    yield "Each interval is 95% or wider: like its verdict, it allows for the number of measures."
    real = [name_of(each.measure, baseline) for each in simulation.shifts or () if each.is_real]
    if real:
        yield f"The difference is more than noise, in: {', '.join(real)}."
    else:
        yield (
            "The difference is no more than noise, allowing for the number of measures. More "
            "games would show a smaller one."
        )


def sweep_table(simulation: Simulation, measure: str, *, bars: bool) -> Columns:
    is_rate = simulation.figures.is_rate(measure)
    found = [arm.measure(measure) for arm in simulation.arms]
    values = [0, 1] if is_rate else [0, *(each.value for each in found)]
    low, span = min(values), max(values) - min(values) or 1

    def bar(value: float) -> str:
        start, end = sorted(round(BAR * (at - low) / span) for at in (0, value))
        return " " * start + "#" * (end - start)

    rows = [
        (*cell.values(), *shown(each, is_rate=is_rate), *[bar(each.value)] * bars)
        for cell, each in zip(simulation.grid.cells, found, strict=True)
    ]
    titles = (name_of(measure, simulation.figures), "95% interval", *[""] * bars)
    return Columns((*simulation.grid.keys, *titles), rows, literal=True)


def target_found(simulation: Simulation) -> Iterator[Block]:
    if (target := simulation.target) is not None:
        figures, is_rate = simulation.figures, simulation.figures.is_rate(target.measure)
        wanted = f"{target.wanted * 100:g}%" if is_rate else f"{target.wanted:g}"
        name, fresh = name_of(target.measure, figures), shown(target.fresh, is_rate=is_rate)
        verdict = "That meets the target." if target.is_met else "That misses the target."
        yield (
            f"Nearest to {name} {wanted}: {simulation.swept} = {target.value}. In "
            f"{counted(target.fresh.count, 'fresh game')} it gives {fresh[0]} ({fresh[1]}). "
            f"{verdict}"
        )


def blocks(simulation: Simulation, measure: str, *, full: bool) -> Iterator[Block]:
    """For a terminal. Unless it is `full`, only each deck's best and worst cards are listed."""
    figures = simulation.figures
    yield headline(simulation)
    yield from rules_played(simulation, full=full)
    if not figures.games:
        return
    if simulation.swept:
        yield from (sweep_table(simulation, measure, bars=True), *target_found(simulation))
    else:
        yield from results(figures) if simulation.shifts is None else comparison(simulation)
    if len(simulation.arms) > 1 and not full:
        return
    if len(figures.player_counts) > 1:
        yield from (Heading("By number of players"), by_players(figures))
    if figures.bonuses:
        yield from (Heading("Bonuses"), per_game("Bonus", figures.bonuses, figures.games, 2))
    yield from (Heading("Rules that acted"), per_game("Rule", figures.acts, figures.games, 3))
    cards = ranked(figures)
    if not full and len(cards) > 2 * CARDS_SHOWN:
        drawn = [card for card in cards if card.edge.count]
        decks = [
            [c for c in drawn if c.deck == deck] for deck in dict.fromkeys(c.deck for c in drawn)
        ]
        most = max(1, 2 * CARDS_SHOWN // max(len(decks), 1) // 2)
        cards = [card for deck in decks for card in (*deck[:most], *deck[most:][-most:])]
        if cards:
            yield Heading("Each deck's best and worst cards (--full lists all)")
            yield from card_table(cards, figures)
    elif cards:
        yield from (Heading("Cards"), *card_table(cards, figures))
