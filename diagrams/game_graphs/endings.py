"""How a game graph ends: with a result, unfinished, or with the path to a problem."""

from collections.abc import Sequence
from itertools import groupby

from msgspec import Struct

from rulechart.diagrams.formats.picture import Arrow, Box, Line, Look, Mark, Picture
from rulechart.diagrams.rule_diagrams.edition import edition_of
from rulechart.events.event import Ended, Halted, titled
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.clauses import Clause
from rulechart.model.chart.outline import Edge
from rulechart.replays.replay import Replay

STEPS_SHOWN = 5

_HALTS = {
    "conflict": "The rules conflict here",
    "gap": "No rule says what happens next",
    "endless": "This turn never ends",
}


class Trouble(Struct, frozen=True):
    """What is wrong where a game stops. `rivals` are the transitions that are in question."""

    heading: str
    details: Sequence[str]
    rivals: Sequence[Edge] = ()
    mark: Mark = "conflict"


def rivals_at(chart: Chart, halt: Halted) -> list[Clause]:
    """The rules of a rulebook that disagree at a halt."""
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
    notes = note.split("\n")[:1] if note else []
    if chart.game.plan is not None and run.halted and run.halted.reason in _HALTS:
        rules = (f"{chart.rules.words(c)} ({c.id})" for c in rivals_at(chart, run.halted))
        return Trouble(_HALTS[run.halted.reason], [halt_words(chart, run.halted, None), *rules])
    if run.halted is not None and run.halted.reason == "conflict":
        rivals = [chart.edges[id] for id in run.halted.competing]
        return Trouble(_HALTS["conflict"], notes or ["These apply at once."], rivals)
    if run.halted is not None and run.halted.reason == "gap":
        tried = chart.nodes[run.state].edges
        return Trouble(_HALTS["gap"], notes, tried, "untaken")
    if run.prompt is not None and run.prompt.kind == "ruling":
        ruling = chart.game.ruling(run.prompt.ruling)
        rivals = [edge for edge in run.enabled() if ruling.key in edge.under]
        rivals = rivals if chart.game.plan is None else []
        details = [f"{ruling.key}: {ruling.question}"]
        details += [f"{option}: {meaning}" for option, meaning in ruling.options.items()]
        if ruling.kind == "contradiction":
            return Trouble(_HALTS["conflict"], details, rivals)
        return Trouble("The rules leave this open", details, rivals, "silence")
    if run.halted is not None and run.halted.reason == "endless":
        return Trouble(_HALTS["endless"], notes)
    return Trouble("The problem", notes) if note and replay.end is None else None


def draw_result(picture: Picture, replay: Replay, after: str, seat: str | None) -> None:
    chart = replay.record.chart
    last, id = replay.events[-1] if replay.events else None, f"{after}_end"
    if isinstance(last, Ended):
        words = "A draw" if last.winner is None else f"Winner: {titled(last.winner)}"
        figures = [Line(f"{titled(k)}: {v}") for k, v in replay.table.summary().items()]
        if chart.game.plan is not None:
            figures = [Line(", ".join(f"{titled(k)} {v:g}" for k, v in last.payoffs.items()))]
        picture.boxes.append(Box(id, "end", (Line(words, "heading"), *figures)))
    else:
        limit = isinstance(last, Halted) and last.reason == "turn_limit"
        words = "Unfinished: the turn limit" if limit else "Unfinished"
        lines = [Line(words, "heading")]
        if isinstance(last, Halted) and not limit and chart.game.plan is not None:
            lines.append(Line(halt_words(chart, last, seat)[:900]))
        picture.boxes.append(Box(id, "elsewhere", tuple(lines)))
    picture.arrows.append(Arrow(after, id, straight=True))


def draw_trouble(
    picture: Picture, replay: Replay, trouble: Trouble, after: str, width: int
) -> None:
    """The last steps through the chart, the problem, and the ways that play could go on."""
    chart, id, way_in = replay.record.chart, f"{after}_problem", None
    for number, edge in enumerate(() if replay.disagreement else _last_steps(replay)):
        step = _state_box(chart, f"{id}_step{number}", edge.source)
        picture.boxes.append(step)
        picture.arrows.append(_arrow(chart, after, step.id, way_in))
        after, way_in = step.id, edge
    lines = [Line(trouble.heading, "heading"), *(Line(each[:900]) for each in trouble.details)]
    if replay.disagreement is None:
        step = _state_box(chart, id, replay.run.state)
        lines.insert(1, Line(f"At the step: {step.lines[0].text}", "small"))
    picture.boxes.append(Box(id, "problem", tuple(lines), width=width))
    picture.arrows.append(_arrow(chart, after, id, way_in))
    for number, edge in enumerate(trouble.rivals):
        target = _state_box(chart, f"{id}_rival{number}", edge.leaf)
        clauses = (Line(f"{chart.rules.words(c)} ({c.id})", "small") for c in edge.cites)
        words = (Line(edge.says, mark=trouble.mark), *clauses)
        picture.boxes.append(target)
        picture.arrows.append(Arrow(id, target.id, words, "", (edge.id,), trouble.mark))


def _last_steps(replay: Replay) -> list[Edge]:
    """In a rulebook's game, one for each rule."""
    chart = replay.record.chart
    steps = [chart.edges[id] for id in replay.run.trail]
    if (edition := edition_of(chart)) is not None:
        runs = groupby(steps, lambda edge: edition.rule_at(edge.source))
        steps = [next(run) for rule, run in runs if rule is not None]
    return steps[-STEPS_SHOWN:]


def _state_box(chart: Chart, id: str, path: str) -> Box:
    if (edition := edition_of(chart)) is not None:
        rule = edition.rule_at(path)
        entry = edition.entries.get(rule.id) if rule else None
        titles = edition.titles(entry.id) if entry else edition.phases_at(path)
        lines = (
            Line(titles[-1] if titles else "The game", "heading"),
            Line(entry.text if entry else ""),
        )
        looks: dict[str, Look] = {"choice": "choice", "chance": "luck"}
        look = looks.get(entry.asks if entry else "", "automatic")
        return Box(id, look, lines, entry.id if entry else "", width=340, prose=True)
    node = chart.nodes[path]
    look = "folded" if node.kind == "nested" else node.kind
    return Box(id, look, (Line(node.state.says, "heading"),), path, state=path)


def _arrow(chart: Chart, tail: str, head: str, edge: Edge | None) -> Arrow:
    if edge is None:
        return Arrow(tail, head, (Line("the last steps", "small"),), straight=True)
    if chart.game.plan is not None:
        return Arrow(tail, head, straight=True)
    tip = "\n".join(f"{chart.rules.words(clause)} ({clause.id})" for clause in edge.cites)
    return Arrow(tail, head, (Line(edge.says),), tip, (edge.id,), straight=True)
