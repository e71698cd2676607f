"""Drawing the table and the moves. All text goes through `plain`, so it stays text."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from rich.columns import Columns
from rich.console import Console
from rich.padding import Padding
from rich.rule import Rule
from rich.text import Text

from rulechart.events.errors import printable
from rulechart.events.event import UNKNOWN, titled
from rulechart.model.chart.cards import Card
from rulechart.model.chart.table import Gauge, Table, Zone
from rulechart.model.chart.view import zones_seen
from rulechart.model.language.play.table import Tabletop

_LISTED = 8
"""A face-up pile with more cards than this shows only its size, until `table` is typed."""


def plain(text: str, style: str = "") -> Text:
    return Text(printable(text), style)


class Screen:
    def __init__(self) -> None:
        self.console = Console(markup=False, highlight=False, emoji=False)

    def say(self, text: str = "", style: str = "") -> None:
        indent = len(text) - len(text.lstrip(" "))
        self._print(plain(text.lstrip(" "), style), indent)

    def command(self, text: str) -> None:
        """A line to copy, which is therefore never folded."""
        self.console.print(plain(f"  {text}"), soft_wrap=True)

    def ask(self, question: str) -> str:
        self.console.print(plain(question, "bold"), end="")
        self.console.file.flush()
        answer = input()
        if not self.console.is_terminal:
            self.console.print()
        return answer.strip()

    def wipe(self) -> None:
        """Leave nothing of the last player's view, in the scrollback either."""
        if self.console.is_terminal and not self.console.is_dumb_terminal:
            self.console.file.write("\x1b[H\x1b[2J\x1b[3J")
        else:
            self.console.line(self.console.height if self.console.is_terminal else 1)

    def table(self, table: Table, seat: str, *, in_full: bool = False) -> None:
        """The middle of the table, the other seats, and last the seat's own cards."""
        zones, gauges = zones_seen(table, seat), list(table.gauges())
        cards = {(card.deck, card.name): card for card in table.rules.cards}
        played = _players(table)
        if isinstance(table, Tabletop) and not {*table.kit.plan.columns} - {"rank", "suit"}:
            cards = {} if table.kit.plan.has_pack else cards  # Their names say it all.
        places = dict.fromkeys([zone.seat for zone in zones] + [gauge.seat for gauge in gauges])
        self.say()
        for place in sorted(places, key=lambda place: (place != "", place == seat)):
            title = f"{titled(place)}{' (you)' * (place == seat)}" if place else "The table"
            self.console.print(Rule(plain(title, "bold"), align="left", style="dim"))
            here = [zone for zone in zones if zone.seat == place]
            counted = [zone for zone in here if _is_counted(zone, in_full)]
            facts = [_gauge(gauge) for gauge in gauges if gauge.seat == place]
            facts += map(_count, counted)
            if facts:
                self.say("  " + " | ".join(facts), "cyan")
            for zone in here:
                if not _is_counted(zone, in_full):
                    for indent, line in _lines(zone, cards, played):
                        self._print(line, indent)

    def moves(self, title: str, moves: Sequence[str]) -> None:
        self.say()
        self.say(title, "bold")
        numbered = (plain(f"{n:>2}", "green") + plain(f" {m}") for n, m in enumerate(moves, 1))
        self.console.print(Columns(numbered, padding=(0, 3), column_first=True))

    def _print(self, text: Text, indent: int) -> None:
        self.console.print(Padding(text, (0, 0, 0, indent), expand=False))


def _is_counted(zone: Zone, in_full: bool) -> bool:
    if not zone.cards or set(zone.cards) == {UNKNOWN}:
        return True
    is_pile = zone.seen_by == "everyone" and not zone.stacked
    return is_pile and len(zone.cards) > _LISTED and not in_full


def _count(zone: Zone) -> str:
    has_top = zone.ordered and zone.cards and zone.cards[-1] != UNKNOWN
    return f"{zone.name} {len(zone.cards)}" + (f", with {zone.cards[-1]} on top" if has_top else "")


def _players(table: Table) -> dict[str, list[str]]:
    """For each open zone in the middle, who put each card there, if the rules keep track."""
    if not isinstance(table, Tabletop):
        return {}
    return {
        key.replace("_", " "): [table.played_by.get(card, "") for card in pile]
        for key, pile in table.piles.items()
        if table.kit.zones[key].is_open and not table.kit.zones[key].seat
    }


def _gauge(gauge: Gauge) -> str:
    if gauge.text:
        return f"{gauge.name}: {gauge.text}"
    return f"{gauge.name} {gauge.value}" + ("" if gauge.most is None else f" of {gauge.most}")


def _lines(
    zone: Zone, cards: dict[tuple[str, str], Card], played: dict[str, list[str]]
) -> Iterator[tuple[int, Text]]:
    held = list(zip(zone.owners(), zone.cards, strict=True))
    label, note = (
        plain(f"{zone.name}: ", "cyan"),
        plain(f" ({zone.note})" * bool(zone.note), "yellow"),
    )
    if zone.stacked:
        names = [n if o in (zone.seat, zone.owner) else f"{n} [{titled(o)}'s]" for o, n in held]
        yield 2, Text.assemble(label, plain(" + ".join(names)), note)
    elif zone.ordered:
        seats = played.get(zone.name, []) if not zone.seat else []
        pairs = zip_longest(zone.cards, seats)
        listed = ", ".join(f"{name} ({titled(seat)})" if seat else name for name, seat in pairs)
        yield 2, Text.assemble(label, plain(listed), note)
    elif UNKNOWN in zone.cards:
        known = [name for name in zone.cards if name != UNKNOWN]
        rest = f" and {len(zone.cards) - len(known)} unseen"
        yield 2, Text.assemble(label, plain(", ".join(known) + rest), note)
    elif zone.seen_by == "everyone" or not cards:
        listed = ", ".join(_copies(name, count) for name, count in Counter(zone.cards).items())
        yield 2, Text.assemble(label, plain(listed), note)
    else:
        yield 2, Text.assemble(label, note)
        for key, count in Counter(held).items():
            facts = _facts(cards[key]) if key in cards else ""
            yield 4, Text.assemble(plain(_copies(key[1], count)), plain(facts, "dim"))


def _copies(name: str, count: int) -> str:
    return name if count == 1 else f"{name} x{count}"


def _facts(card: Card) -> str:
    """A card's own columns, without the prose or what its name already says."""
    facts = [
        f"{column} {cell}" if cell.lstrip("-").isdigit() else cell
        for column, cell in card.cells().items()
        if column not in Card.__struct_fields__
        and cell not in card.name
        and not cell.endswith((".", "?", "!"))
    ]
    return f"  ({', '.join(facts)})" if facts else ""
