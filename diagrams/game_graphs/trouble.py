"""What is wrong where a game stops: the rules in question, and where each way on would lead."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import takewhile

from msgspec import Struct

from rulechart.diagrams.formats.picture import Mark
from rulechart.diagrams.game_graphs.turns import told
from rulechart.diagrams.rule_diagrams.edition import edition_of
from rulechart.events.errors import InputError
from rulechart.events.event import Event, Halted, Overruled, Ruled, titled
from rulechart.events.prose import counted
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.clauses import Clause
from rulechart.model.chart.outline import Edge
from rulechart.model.runners.luck import stream
from rulechart.model.runners.run import Run
from rulechart.replays.replay import Replay
from rulechart.replays.story import WITNESS

ANSWERS_TRIED, LINES_SHOWN = 60, 6

_HALTS = {
    "conflict": "The rules conflict here",
    "gap": "No rule says what happens next",
    "endless": "This turn never ends",
}


class Side(Struct, frozen=True):
    """One way on. Each of its `lines` comes with whether the other ways lack it."""

    name: str
    meaning: str
    lines: Sequence[tuple[str, bool]]


class Trouble(Struct, frozen=True):
    """`untaken` are the transitions of which none applies."""

    heading: str
    details: Sequence[str]
    clauses: Sequence[Clause] = ()
    sides: Sequence[Side] = ()
    untaken: Sequence[Edge] = ()
    mark: Mark = "conflict"


def rivals_at(chart: Chart, halt: Halted) -> list[Clause]:
    """The rules that disagree at a halt."""
    cited = [
        clause for id in halt.competing if id in chart.edges for clause in chart.edges[id].cites
    ]
    return list(dict.fromkeys([*cited, *filter(None, map(chart.clauses.get, halt.clauses))]))


def halt_words(chart: Chart, halt: Halted, seat: str | None) -> str:
    """Which rules conflict can tell a seat what a hidden card says, so it is not told."""
    if (edition := edition_of(chart)) is None:
        return halt.tell()
    if halt.reason == "conflict" and seat is not None:
        return "Play halts: the rules conflict."
    why, rule = halt.why, edition.rule_at(halt.state)
    if halt.competing:
        ids = " and ".join(clause.id for clause in rivals_at(chart, halt))
        why = f"it matters which goes first of {ids}, and no rule says"
    is_placed = rule is not None and halt.reason != "turn_limit" and seat is None
    return f"Play halts in {rule.id}: {why}." if rule and is_placed else f"Play halts: {why}."


def trouble_in(replay: Replay) -> Trouble | None:
    run, chart, note = replay.run, replay.record.chart, replay.record.log.header.note
    if replay.disagreement is not None:
        where = f"Line {replay.disagreement.line}: {replay.disagreement.message}"
        return Trouble("The log and the rules disagree", [where])
    if run.prompt is not None and run.prompt.kind == "ruling":
        return _open_ruling(run, run.prompt.ruling)
    if run.halted is not None and run.halted.reason in _HALTS:
        return _halt(run, run.halted)
    if not note.startswith(WITNESS):
        return None
    first, *rest = note.split("\n")
    cited = [c for id, c in chart.clauses.items() if any(f"Clause {id}:" in line for line in rest)]
    return Trouble("The problem", [first.partition("): ")[2] or first], cited)


def _halt(run: Run, halt: Halted) -> Trouble:
    chart, edges = run.chart, [run.chart.edges[id] for id in halt.competing]
    forks = _forks(run, halt.competing, overrule=True)
    if (edition := edition_of(chart)) is None:
        untaken = chart.nodes[run.state].edges if halt.reason == "gap" else ()
        cited = [clause for edge in (*edges, *untaken) for clause in edge.cites]
        names = [(edge.id, titled(edge.says)) for edge in edges]
        details = [f"At the step \u201c{chart.nodes[run.state].state.says}\u201d, {halt.why}."]
    else:
        untaken, details = (), [halt_words(chart, halt, None)]
        cited = rivals_at(chart, halt) or [*filter(None, [edition.rule_at(halt.state)])]
        ids = [edge.cites[0].id + " (another)" * edge.id.endswith("other_first") for edge in edges]
        names = [
            (f"{id} first", chart.rules.words(e.cites[0])) for id, e in zip(ids, edges, strict=True)
        ]
    return Trouble(
        _HALTS[halt.reason], details, [*dict.fromkeys(cited)], _sides(names, forks), untaken
    )


def _open_ruling(run: Run, key: str) -> Trouble:
    chart, ruling = run.chart, run.chart.game.ruling(key)
    forks = _forks(run, [*ruling.options], overrule=False)
    if (edition := edition_of(chart)) is None:
        edges = chart.nodes[run.state].edges
        cited = [c for e in [e for e in run.enabled() if key in e.under] or edges for c in e.cites]
    else:
        # Of the rules that it bears on: those that act here, if any does.
        bearing = [id for id, e in edition.entries.items() if key in e.rulings and not e.option]
        states = [chart.edges[id].source for fork in forks for id in fork.trail]
        acting = [rule.id for rule in map(edition.rule_at, states) if rule and rule.id in bearing]
        ids = edition.plan.rulings[key].between or [*dict.fromkeys(acting or bearing)][:3]
        cited = [edition.clause(id) for id in ids]
    is_conflict = ruling.kind == "contradiction"
    return Trouble(
        _HALTS["conflict"] if is_conflict else "The rules leave this open",
        [f"{ruling.question} ({key})"],
        [*dict.fromkeys(cited)],
        _sides([*ruling.options.items()], forks),
        mark="conflict" if is_conflict else "silence",
    )


def _forks(run: Run, ways: Sequence[str], *, overrule: bool) -> list[Run]:
    """The game taken on each way, with the same answers, until players could tell them apart."""
    forks, luck = [run.copy() for _ in ways], stream(0, "forks")
    with suppress(InputError):
        for fork, way in zip(forks, ways, strict=True):
            fork.overrule(way) if overrule else fork.answer(way)
            _past_rulings(fork)
        for _ in range(ANSWERS_TRIED if forks else 0):
            prompt, stories = forks[0].prompt, [_story(fork) for fork in forks]
            if prompt is None or any(fork.prompt != prompt for fork in forks):
                break
            shared, facts = _shared(stories), {(*_facts(fork),) for fork in forks}
            parted = [story[shared:] for story in stories]
            if all(parted) or (len(facts) > 1 and not any(parted)):
                break
            answer = prompt.options[int(luck() * len(prompt.options))]
            for fork in forks:
                fork.answer(answer)
                _past_rulings(fork)
    return forks


def _past_rulings(run: Run) -> None:
    while run.prompt is not None and run.prompt.kind == "ruling":
        run.answer(run.prompt.options[0])


def _story(run: Run) -> list[str]:
    events: list[Event] = [e for e in run.events if not isinstance(e, Ruled | Overruled | Halted)]
    return told(events) + ([halt_words(run.chart, run.halted, None)] if run.halted else [])


def _facts(run: Run) -> Iterator[str]:
    sizes: Counter[str] = Counter()
    for zone in run.table.zones():
        sizes[f"{titled(zone.seat)}'s {zone.name}" if zone.seat else titled(zone.name)] += len(
            zone.cards
        )
    for gauge in run.table.gauges():
        name = f"{titled(gauge.seat)}: {gauge.name}" if gauge.seat else gauge.name
        yield f"{name} is {gauge.text or gauge.value}."
    yield from (f"{name} has {counted(size, 'card')}." for name, size in sizes.items())


def _sides(names: Sequence[tuple[str, str]], forks: Sequence[Run]) -> list[Side]:
    """Each tells from where the stories part. If they do not, it tells how the tables differ."""
    stories, sides = [_story(fork) for fork in forks], []
    if all(story == stories[0] for story in stories):
        facts = [[*_facts(fork)] for fork in forks]
        stories = [[f for f in own if not all(f in other for other in facts)] for own in facts]
    start = _shared(stories)
    for (name, meaning), story in zip(names, stories, strict=True):
        lines = [(line, not all(line in other for other in stories)) for line in story[start:]]
        own = [at for at, (_, is_own) in enumerate(lines) if is_own]
        shown = lines[: own[-1] + 1] if own else [("Play goes straight on.", True), *lines[:1]]
        sides.append(Side(name, meaning, shown[:LINES_SHOWN]))
    return sides


def _shared(stories: Sequence[Sequence[str]]) -> int:
    """How many lines they all start with."""
    return len([*takewhile(lambda lines: len({*lines}) == 1, zip(*stories, strict=False))])
