"""Which of several edits made a difference: those without which it does not come."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from msgspec.structs import replace

from rulechart.events.errors import InputError
from rulechart.events.header import Text
from rulechart.model.chart.chart import Chart, chart_of
from rulechart.model.language.loading import game_of
from rulechart.replays.diff.changes import RuleChange, ValueChange
from rulechart.replays.diff.rules import diff_rules
from rulechart.replays.follow import answer_in
from rulechart.replays.gist import parting
from rulechart.replays.record import Record
from rulechart.replays.regress.script import Script
from rulechart.replays.starting import start_under

MOST_UNDONE = 24
"""Each costs a replay for every game, and a rule costs a compilation too."""


def needed_for(record: Record, chart: Chart, at: int) -> Iterator[RuleChange | ValueChange]:
    """The edits of which each, undone alone, lets the game go as logged past the index `at`."""
    logged = record.log.events
    end = next((n for n in range(at + 1, len(logged)) if answer_in(logged[n])), len(logged))
    for change, undone in _without_each(record.chart, chart):
        with suppress(InputError):
            Script(run := start_under(undone, record), logged[:end]).play()
            if parting(record.chart.game, logged[:end], undone.game, run.events)[0] > at:
                yield change


@lru_cache(maxsize=16)
def _without_each(own: Chart, chart: Chart) -> list[tuple[RuleChange | ValueChange, Chart]]:
    edits, found = diff_rules(own, chart), []
    for change in edits.acting if len(edits.acting) <= MOST_UNDONE else ():
        with suppress(InputError, ValueError):  # A card may need the ability that is taken back.
            found.append((change, _without(chart, change)))
    return found


def _without(chart: Chart, change: RuleChange | ValueChange) -> Chart:
    game, rules = chart.game, chart.rules
    if isinstance(change, ValueChange):
        return chart_of(game, replace(rules, values=rules.values | {change.key: change.a}))
    if game.rulebook is None or change.kind in ("phase", "sequence", "setting", "ruling"):
        raise InputError("an amendment cannot take this back")
    lines = {"added": f"remove {change.label}", "changed": f"replace {change.a}"}
    undoing = Text("undoing", f"amends {game.name}\n{lines.get(change.change, '')}\n")
    amendments = (*game.rulebook.amendments, undoing)
    return Chart(game_of(replace(game.rulebook, amendments=amendments)), rules)
