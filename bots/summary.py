"""A simulation in words and tables, and as CSV."""

from collections.abc import Iterator

from rulechart.bots.figures import CardFigures, Figures, Shift
from rulechart.bots.intervals import Estimate
from rulechart.bots.simulation import Simulation
from rulechart.bots.tally import DRAW, UNFINISHED
from rulechart.events.event import TIE, titled
from rulechart.model.grid import write_csv
from rulechart.model.prose import Block, Columns, Heading, counted

BAR = 30
CARDS_SHOWN = 5


def name_of(measure: str, figures: Figures) -> str:
    rare = {DRAW: "Draws", UNFINISHED: "Unfinished"}
    return rare.get(measure) or titled(measure) + " wins" * (measure not in figures.figures)


def shown(estimate: Estimate, *, is_rate: bool, sign: str = "") -> tuple[str, str]:
    form = f"{sign}.1%" if is_rate else f"{sign}.2f"
    return f"{estimate.value:{form}}", f"{estimate.low:{form}} to {estimate.high:{form}}"


def headline(simulation: Simulation) -> str:
    figures, bots = simulation.figures, " and ".join(simulation.bots)
    game = figures.chart.game
    ending = " The run was interrupted; these are the games that were finished."
    return (
        f"{game.title or game.name}: {counted(figures.games, 'game')} played by {bots} bots, "
        f"from seed {simulation.seed}.{ending * simulation.interrupted}"
    )


def results(figures: Figures) -> Iterator[Block]:
    rows = [
        (name_of(name, figures), *shown(figures.measure(name), is_rate=name not in figures.figures))
        for name in figures.measures
    ]
    yield Columns(("", "Average", "95% interval"), rows, literal=True)
    tally = figures.tally
    parts = [f"{figures.outcomes[UNFINISHED]:,} unfinished", counted(tally.decisions, "decision")]
    if tally.battles:
        parts += [counted(tally.battles, "battle"), counted(tally.counted[TIE], "tie")]
    yield f"In all: {', '.join(parts)}."


def by_players(figures: Figures) -> Columns:
    names = [*list(figures.wins)[:1], *figures.figures]
    rows = []
    for players in figures.player_counts:
        cells = (
            shown(figures.measure(n, players), is_rate=n not in figures.figures) for n in names
        )
        games = f"{figures.outcomes_of(players).total():,}"
        rows.append([str(players), games, *(f"{value} ({span})" for value, span in cells)])
    return Columns(("Players", "Games", *(name_of(n, figures) for n in names)), rows, literal=True)


def per_game(title: str, counts: dict[str, int], games: int, columns: int = 1) -> Columns:
    cells = [(name, f"{count / games:.2f}") for name, count in counts.items()]
    height = -(-len(cells) // columns)
    cells += [("", "")] * (height * columns - len(cells))
    rows = [[cell for pair in cells[at::height] for cell in pair] for at in range(height)]
    return Columns((title, "A game") * columns, rows, literal=True)


def card_table(cards: list[CardFigures]) -> Columns:
    def cell(wins: Estimate) -> str:
        return "{} ({})".format(*shown(wins, is_rate=True)) if wins.count else "never"

    rows = [
        (c.deck, c.name, f"{c.play_rate.value:.1%}", cell(c.win_rate), cell(c.opening_win_rate))
        for c in cards
    ]
    titles = ("Deck", "Card", "Played in", "Wins when drawn", "Wins when in the first hand")
    return Columns(titles, rows, literal=True)


def ranked(figures: Figures) -> list[CardFigures]:
    """Deck by deck, with the best in the first hand at the top."""
    decks = list(dict.fromkeys(card.deck for card in figures.cards))
    return sorted(figures.cards, key=lambda c: (decks.index(c.deck), -c.opening_win_rate.value))


def comparison(simulation: Simulation) -> Iterator[Block]:
    edited, baseline = simulation.arms

    def row(shift: Shift) -> tuple[str, ...]:
        is_rate = shift.measure not in baseline.figures
        both = (shown(arm.measure(shift.measure), is_rate=is_rate)[0] for arm in (baseline, edited))
        change = shown(shift.change, is_rate=is_rate, sign="+")
        verdict = "more than noise" if shift.is_real else "could be noise"
        return name_of(shift.measure, baseline), *both, *change, verdict

    titles = ("", baseline.label, edited.label, "Change", "95% interval", "Verdict")
    yield Columns(titles, [row(shift) for shift in simulation.shifts or ()], literal=True)
    real = [name_of(each.measure, baseline) for each in simulation.shifts or () if each.is_real]
    if real:
        yield f"The difference is more than noise, in: {', '.join(real)}."
    else:
        yield (
            "The difference is no more than noise, allowing for the number of measures. More "
            "games would show a smaller one."
        )


def sweep_table(simulation: Simulation, measure: str, *, bars: bool) -> Columns:
    is_rate = measure not in simulation.figures.figures
    found = [arm.measure(measure) for arm in simulation.arms]
    top = 1 if is_rate else max(abs(each.value) for each in found) or 1
    rows = [
        (arm.label, *shown(each, is_rate=is_rate), *["#" * round(BAR * each.value / top)] * bars)
        for arm, each in zip(simulation.arms, found, strict=True)
    ]
    titles = (simulation.swept, name_of(measure, simulation.figures), "95% interval", *[""] * bars)
    return Columns(titles, rows, literal=True)


def blocks(simulation: Simulation, measure: str, *, full: bool) -> Iterator[Block]:
    """For a terminal. Unless it is `full`, only each deck's best and worst cards are listed."""
    figures = simulation.figures
    yield headline(simulation)
    if not figures.games:
        return
    if simulation.swept:
        yield sweep_table(simulation, measure, bars=True)
    else:
        yield from results(figures) if simulation.shifts is None else comparison(simulation)
    if len(simulation.arms) > 1 and not full:
        return
    if len(figures.player_counts) > 1:
        yield from (Heading("By number of players"), by_players(figures))
    if figures.bonuses:
        yield from (Heading("Bonuses"), per_game("Bonus", figures.bonuses, figures.games, 2))
    yield from (Heading("Clauses"), per_game("Clause", figures.clauses, figures.games, 3))
    cards = ranked(figures)
    if not full and len(cards) > 2 * CARDS_SHOWN:
        drawn = [card for card in cards if card.opening_win_rate.count]
        decks = [
            [c for c in drawn if c.deck == deck] for deck in dict.fromkeys(c.deck for c in drawn)
        ]
        most = max(1, 2 * CARDS_SHOWN // max(len(decks), 1) // 2)
        cards = [card for deck in decks for card in (*deck[:most], *deck[most:][-most:])]
        yield from (
            Heading("Each deck's best and worst cards (--full lists all)"),
            card_table(cards),
        )
    elif cards:
        yield from (Heading("Cards"), card_table(cards))


def as_csv(simulation: Simulation) -> bytes:
    """One figure a row, for a pivot table."""
    rows = [("rules", "players", "kind", "deck", "name", "value", "low", "high", "games")]

    def add(arm: Figures, players: object, kind: str, deck: str, name: str, at: Estimate) -> None:
        numbers = (f"{number:.6g}" for number in (at.value, at.low, at.high))
        rows.append((arm.label, str(players or ""), kind, deck, name, *numbers, str(at.count)))  # type: ignore[arg-type]

    for arm in simulation.arms:
        for players in (None, *arm.player_counts) if len(arm.player_counts) > 1 else (None,):
            for name in arm.measures:
                kind = "average" if name in arm.figures else "rate"
                add(arm, players, kind, "", name_of(name, arm), arm.measure(name, players))
        ties = {"ties": arm.tally.counted[TIE]}
        for kind, counts in (("ties", ties), ("bonus", arm.bonuses), ("clause", arm.clauses)):
            for name, count in counts.items() if arm.games else ():
                share = f"{count / arm.games:.6g}"
                rows.append(
                    (arm.label, "", f"{kind} a game", "", name, share, "", "", str(arm.games))
                )
        for card in arm.cards:
            add(arm, "", "play rate", card.deck, card.name, card.play_rate)
            add(arm, "", "win rate when drawn", card.deck, card.name, card.win_rate)
            add(arm, "", "win rate in the first hand", card.deck, card.name, card.opening_win_rate)
    for shift in simulation.shifts or ():
        kind = "change, more than noise" if shift.is_real else "change, could be noise"
        add(
            simulation.arms[0],
            "",
            kind,
            "",
            name_of(shift.measure, simulation.arms[1]),
            shift.change,
        )
    return write_csv(rows)
