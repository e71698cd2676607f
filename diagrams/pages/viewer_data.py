"""All that a page's script is given: games to step through, and the charts beside them."""

from collections.abc import Sequence
from pathlib import PurePath
from typing import Any

from rulechart.diagrams.game_graphs.trouble import trouble_in
from rulechart.diagrams.pages.viewer_pool import Pieces, Pool
from rulechart.diagrams.pages.viewer_track import track_of
from rulechart.events.errors import InputError, printable
from rulechart.events.event import Ended, titled
from rulechart.model.chart.cards import value_text
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.fingerprint import fingerprint
from rulechart.model.chart.view import events_seen, seat_named
from rulechart.replays.record import Record
from rulechart.replays.replay import first_difference, replay_record
from rulechart.replays.story import WITNESS


class PageData:
    """The games on one page share a pool, and a picture of each different chart."""

    def __init__(self) -> None:
        self.pool = Pool()
        self.svgs: list[str] = []

    def showing(
        self, records: Sequence[Record], seat: str | None = None, *, is_an_edit: bool = False
    ) -> dict[str, Any]:
        """One game, or two side by side: from every seat, or from one seat alone."""
        if len(records) not in (1, 2):
            raise InputError(f"a page shows one game, or two side by side, not {len(records)}")
        seatings = [record.log.header.seat_names for record in records]
        seats: list[str | None] = [None, *(name for name in seatings[0] if name in seatings[-1])]
        if seat is not None:
            seats = [*(seat_named(seat, seating) for seating in seatings)]
            del seats[1:]
        private = seat is not None
        pieces = [Pieces(record.chart, self.pool) for record in records]
        views = [
            {
                "seat": name or "",
                "title": titled(name or "everyone"),
                "fork": _fork(records, name),
                "tracks": [
                    track_of(record, name, each, private=private)
                    for record, each in zip(records, pieces, strict=True)
                ],
            }
            for name in seats
        ]
        others = reversed(records)
        games = [
            self._game(one, other, private) for one, other in zip(records, others, strict=True)
        ]
        differ = len({(r.chart.rules.key, fingerprint(r.chart.game)) for r in records}) > 1
        return {
            "games": games,
            "views": views,
            "labels": ["Before", "After"] if differ or is_an_edit else ["Game A", "Game B"],
            "trouble": None if private or records[1:] else _trouble(records[0], pieces[0]),
        }

    def _game(self, record: Record, other: Record, private: bool) -> dict[str, Any]:
        header = record.log.header
        about = [] if private else _provenance(record)
        return {
            "title": title_of(record.chart),
            "about": about + _own_rules(record.chart, other.chart),
            "chart": self._picture(record.chart),
            "seats": [
                {"name": seat.name, "title": titled(seat.name), "player": seat.player}
                for seat in header.seats
            ],
        }

    def _picture(self, chart: Chart) -> int:
        from rulechart.diagrams.rule_diagrams.chart_picture import whole_svg

        svg = chart.derived(whole_svg)
        if svg not in self.svgs:
            self.svgs.append(svg)
        return self.svgs.index(svg)


def _trouble(record: Record, pieces: Pieces) -> dict[str, object] | None:
    """Only a game that stops short, or is a witness, is replayed to see why."""
    last, note = record.log.events[-1:], record.log.header.note
    if any(isinstance(event, Ended) for event in last) and not note.startswith(WITNESS):
        return None
    replay = replay_record(record)
    trouble = None if replay.disagreement else trouble_in(replay)
    return pieces.trouble(trouble, replay.run.state) if trouble else None


def title_of(chart: Chart) -> str:
    return chart.game.title or chart.game.name


def _provenance(record: Record) -> list[str]:
    """Where a game comes from. Any of this can give a secret away."""
    header = record.log.header
    note = "" if header.note.startswith(WITNESS) else header.note.partition("\n")[0]
    seed = "" if header.seed is None else f"seed {header.seed}"
    return [part for part in (printable(PurePath(record.log.file).name), seed, note) if part]


def _own_rules(chart: Chart, other: Chart) -> list[str]:
    """What sets a game's rules apart from those of the game beside it."""
    if chart.game.name != other.game.name:
        return []
    differing = [
        f"{key} = {value_text(value)}"
        for key, value in chart.rules.values.items()
        if other.rules.values.get(key) != value
    ]
    mine, theirs = (
        [t.name for t in c.game.rulebook.as_logged().amendments] if c.game.rulebook else []
        for c in (chart, other)
    )
    differing += [f"with {name}" for name in mine if name not in theirs]
    differing += ["its own rulebook"] * (
        mine == theirs and fingerprint(chart.game) != fingerprint(other.game)
    )
    return differing + ["its own cards"] * (chart.rules.rows != other.rules.rows)


def _fork(records: Sequence[Record], seat: str | None) -> int | None:
    """The first step at which two games differ, as far as the seat can tell."""
    if len(records) == 1:
        return None
    one, other = (
        r.log.events if seat is None else events_seen(r.log.events, seat) for r in records
    )
    shared = first_difference(one, other, loosely=True)
    return None if shared == len(one) == len(other) else shared + 1
