"""Finding a deal under which the notes are a legal game, or the line at which none fits."""

from rulechart.events.event import titled
from rulechart.events.header import Header
from rulechart.model.chart.cards import loose
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.table import Random
from rulechart.model.dialect.dialect import dialect_of
from rulechart.model.language.notation.dialect import RulebookDialect
from rulechart.model.runners.engines import start_run
from rulechart.model.runners.luck import stream
from rulechart.model.runners.run import Run
from rulechart.replays.disagreement import Lack
from rulechart.replays.notation.groundwork import Groundwork, Hunches
from rulechart.replays.notation.hunches import Reading
from rulechart.replays.notation.meaning import hangs_on_the_hand
from rulechart.replays.notation.notes import Notes
from rulechart.replays.notation.referee import Referee
from rulechart.replays.notation.refusing import Refused
from rulechart.replays.notation.repair import Repair
from rulechart.replays.notation.routing import Routing
from rulechart.replays.notation.stakes import stakes_of

TRIES = 200
"""Deals tried at random, for a game in Python."""

Attempt = tuple[Referee, Refused | None]


def referee(chart: Chart, header: Header, notes: Notes) -> Attempt:
    """The first reading that the rules accept; failing that, the one that gets furthest."""
    return _Inference(chart, header, notes).best()


class _Inference:
    def __init__(self, chart: Chart, header: Header, notes: Notes) -> None:
        self.chart, self.header, self.notes = chart, header, notes
        self.dialect = dialect_of(chart)

    def best(self) -> Attempt:
        if isinstance(self.dialect, RulebookDialect):
            return self._by_the_rules(Groundwork(self.notes, self.dialect, stream(0, "deal")))
        best, luck = self._attempt(None), stream(0, "deal")
        for _ in range(TRIES if best[0].needs_guesses else 0):
            attempt = self._attempt(luck)
            if attempt[1] is None:
                return attempt
            if best[0].needs_guesses or len(attempt[0].given) > len(best[0].given):
                best = attempt
        return best

    @property
    def _seats(self) -> tuple[str, ...]:
        return self.header.seat_names

    def _start(self, chart: Chart) -> Run:
        return start_run(chart, self._seats, self.header.start)

    def _attempt(self, luck: Random | None) -> Attempt:
        reader = Referee(self._start(self.chart), self.notes, self.dialect, luck)
        found = reader.play()
        return reader, found or (None if reader.needs_guesses else self._wrong_ending(reader))

    def _by_the_rules(self, ground: Groundwork) -> Attempt:
        """Routes settle where each card was. Where it matters what else was held, trials do."""
        start = self._start(self.chart)

        def finish(reading: Reading) -> tuple[Reading, Refused | None]:
            return reading, reading.play() or self._wrong_ending(reading)

        def read(hunches: Hunches) -> tuple[Reading, Refused | None]:
            return finish(Reading(start.copy(history=True), ground, hunches))

        if not ground.dialect.customs.extras and not stakes_of(self.chart, self._seats):
            return Repair(ground, read).best({})
        reading, refused = read({})
        is_drawn = refused is not None and refused.step is not None and refused.step.kind == "draw"
        if not (
            is_drawn
            or (refused and not refused.step)
            or any(h.cards for h in reading.hunches.values())
        ):
            return reading, refused
        routing = Routing(start, ground, finish)
        reading, refused = routing.best()
        if refused is not None and hangs_on_the_hand(refused.step, reading.run, ground.dialect):
            return Repair(ground, read).best(reading.hunches)
        reading.is_lucky = not routing.is_sure
        return reading, refused

    def _wrong_ending(self, reader: Referee) -> Refused | None:
        closing, run = self.notes.closing, reader.run
        if closing is None or closing.how != "ended":
            return None
        if run.result is not None and loose(run.result.winner or "") == loose(closing.winner or ""):
            return None
        claim = f"{titled(closing.winner)} has won" if closing.winner else "the game is a draw"
        if run.result is not None:
            truth = f"{titled(run.result.winner)} wins" if run.result.winner else "it is a draw"
            truth += "".join(f", with {k} {v}" for k, v in run.table.summary().items())
        else:
            gauges = [g for g in run.table.gauges() if g.most is not None]
            told = (f"{f'{titled(g.seat)} ' if g.seat else ''}{g.name} {g.value}" for g in gauges)
            truth = "; ".join(["the game is not over", *told])
        reason = f"it is not so that {claim}: {truth}"
        lacks: Lack = ""
        if reader.guessed and not (run.result and run.table.summary()):
            lacks, reason = "deal", f"no deal was found in which {claim} by here"
        ends = (e for e in run.chart.edges.values() if run.chart.nodes[e.leaf].kind == "end")
        cited = {clause.id for edge in ends for clause in edge.cites}
        rulings = {ruling.key for ruling in run.chart.game.rulings}
        own = [id for id in run.chart.clauses if id in cited and id.split(".")[0] not in rulings]
        clause = next(iter(own or sorted(cited)), "")
        return Refused(closing.line, len(reader.events) + 1, reason, clause, lacks=lacks)
