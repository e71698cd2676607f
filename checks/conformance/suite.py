"""One suite for every game: that it offers what replay, search, bots and the viewer stand on."""

from collections.abc import Iterator
from itertools import cycle, islice, zip_longest
from pathlib import Path

from msgspec.structs import replace

from rulechart.bots.match import play_run, record_of, seat_bots
from rulechart.checks.conformance.leaks import leaks
from rulechart.checks.conformance.other_processes import order_faults
from rulechart.events.errors import InputError
from rulechart.events.event import Ended, Halted
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.claims import CARDS_ARE_CONSERVED, Always
from rulechart.model.chart.prompt import IllegalMove, Prompt
from rulechart.model.chart.table import Random, Table
from rulechart.model.chart.view import zones_seen
from rulechart.model.editions.catalog import Named
from rulechart.model.editions.loading import Amendments, Changes, load
from rulechart.model.runners.engines import start_run
from rulechart.model.runners.luck import stream
from rulechart.model.runners.run import Run
from rulechart.replays.follow import answer_in
from rulechart.replays.notation.reading import read_notation
from rulechart.replays.opening import read_log
from rulechart.replays.record import Record
from rulechart.replays.replay import replay_record

_POSITIONS_A_GAME = 25


def assert_conforms(
    game: Named,
    rules: str | Path = "default",
    set: Changes = (),
    *,
    amend: Amendments = (),
    games: int = 10,
) -> None:
    """Play seeded games at every player count, and raise AssertionError at a fault."""
    chart = load(game, rules, set, amend=amend)
    tables = list(islice(cycle(chart.player_counts), games))
    for seed, players in enumerate(tables):
        for bots in ("random", "greedy") if chart.game.greedy else ("random",):
            try:
                fault = next(_faults(chart, seed, players, bots), None)
            except (InputError, IllegalMove) as error:
                fault = str(error)
            if fault is not None:
                raise AssertionError(f"{fault} ({bots} bots, seed {seed}, {players} players)")
    for fault in order_faults(chart, tables):
        raise AssertionError(fault)


def _faults(chart: Chart, seed: int, players: int, bots: str) -> Iterator[str]:
    run = play_run(chart, seed, players, bots)
    if play_run(chart, seed, players, bots, "reference").events != run.events:
        yield "the same seed gave two different games: does a rule use randomness or outside state?"
    last = run.events[-1]
    if isinstance(last, Halted) and last.reason != "turn_limit":
        yield last.tell()
    record = record_of(run, bots, seed)
    yield from _log_faults(run, record)
    moves = frozenset(chart.game.all_moves(chart.rules)) if chart.game.all_moves else None
    answers = [given[1] for given in map(answer_in, run.events) if given]
    stride, luck = len(answers) // _POSITIONS_A_GAME + 1, stream(seed, "conformance")
    again = start_run(chart, players)
    for at, answer in enumerate(answers):
        if again.prompt is not None:
            yield from _prompt_faults(again.prompt, again.state, moves)
            if at % stride == 0:
                yield from _position_faults(again, answer)
                yield from _secrecy_faults(again, again.prompt, luck)
        again.answer(answer)
    yield from _claim_faults(again)
    yield from leaks(record)
    yield from _notation_faults(record)


def _log_faults(run: Run, record: Record) -> Iterator[str]:
    data = record.log.encode()
    replay = replay_record(read_log(data, "the log", run.chart.game))
    if replay.disagreement is not None:
        yield f"a saved game does not replay: {replay.disagreement}"
    if replay.table.key() != run.table.key():
        yield "folding the log gives another table: only an event's apply may change the table"
    for seat in (None, *run.seats):
        if isinstance(run.events[-1], Ended) and not isinstance(replay.seen_by(seat)[-1], Ended):
            yield f"{seat} is not told how the game ended"
        replay.story(seat)


def _notation_faults(record: Record) -> Iterator[str]:
    read = read_notation(record.notation().encode(), "its notation", record.chart.game)
    for fault in read.faults:
        yield f"a game written in notation cannot be read back: {fault}"
    for played, noted in zip_longest(record.log.events, read.log.events):
        if played != noted:
            yield f"a game written in notation is read back as another: {noted} for {played}"


def _prompt_faults(prompt: Prompt, state: str, moves: frozenset[str] | None) -> Iterator[str]:
    if not all(isinstance(option, str) and "\n" not in option for option in prompt.options):
        yield f"the options in {state} must each be one line of text"
    if prompt.kind == "choice":
        if len(prompt.weights()) < len(prompt.options):
            yield f"{state} lists a move twice"
        for move in prompt.options if moves is not None else ():
            if move not in (moves or ()):
                yield f"all_moves leaves out {move!r}"


def _claim_faults(run: Run, *, is_sample: bool = False) -> Iterator[str]:
    """A rulebook may leave cards out of the game, and has no say in how a sample is dealt."""
    claims = list(run.chart.game.claims)
    if run.chart.game.rulebook is not None:
        laid = _cards_on(run.chart.table(run.seats))
        kept = replace(CARDS_ARE_CONSERVED, holds=lambda table: _cards_on(table) == laid)
        claims = [kept, *([] if is_sample else claims)]
    elif run.chart.rules.cards:
        claims.insert(0, CARDS_ARE_CONSERVED)
    for claim in claims:
        if isinstance(claim, Always) and not claim.holds(run.table):
            yield f"in {run.state}, this claim fails: {claim.text}"


def _cards_on(table: Table) -> list[tuple[str, str]]:
    return sorted(pair for z in table.zones() for pair in zip(z.owners(), z.cards, strict=True))


def _position_faults(run: Run, answer: str) -> Iterator[str]:
    yield from _claim_faults(run)
    key, twin = run.key(), run.copy()
    twin.answer(answer)
    if run.key() != key:
        yield f"playing on a copy of {run.state} changed the original: annotate each table field"
    restarted = start_run(run.chart, run.seats, run.position())
    if restarted.key() != key or restarted.prompt != run.prompt:
        yield f"a game started from a position in {run.state} is not the same game"


def _secrecy_faults(run: Run, prompt: Prompt, luck: Random) -> Iterator[str]:
    for seat in run.seats:
        sample = run.sample(seat, luck)
        if zones_seen(sample.table, seat) != zones_seen(run.table, seat):
            yield f"in {run.state}, a position sampled for {seat} does not fit its view"
        if list(sample.table.gauges()) != list(run.table.gauges()):
            yield f"in {run.state}, a gauge shows {seat} something that it cannot see"
        yield from _claim_faults(sample, is_sample=True)
        if seat == prompt.who:
            if sample.prompt != prompt:
                yield f"in {run.state}, the moves of {seat} depend on cards that it cannot see"
            sample.play(seat_bots(sample, "random", 0))
