"""How a game graph ends: with a result, unfinished, or with the path to a problem."""

from collections.abc import Sequence

from msgspec import Struct

from rulechart.diagrams.formats.picture import Arrow, Box, Line, Mark, Picture
from rulechart.events.event import Ended, Halted, titled
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.outline import Edge
from rulechart.replays.replay import Replay

STEPS_SHOWN = 5


class Trouble(Struct, frozen=True):
    """What is wrong where a game stops. `rivals` are the transitions that are in question."""

    heading: str
    details: Sequence[str]
    rivals: Sequence[Edge] = ()
    mark: Mark = "conflict"


def trouble_in(replay: Replay) -> Trouble | None:
    run, chart, note = replay.run, replay.record.chart, replay.record.log.header.note
    if replay.disagreement is not None:
        where = f"Line {replay.disagreement.line}: {replay.disagreement.message}"
        return Trouble("The log and the rules disagree", [where])
    notes = note.split("\n")[:1] if note else []
    if run.halted is not None and run.halted.reason == "conflict":
        rivals = [chart.edges[id] for id in run.halted.competing]
        return Trouble("The rules conflict here", notes or ["These apply at once."], rivals)
    if run.halted is not None and run.halted.reason == "gap":
        tried = chart.nodes[run.state].edges
        return Trouble("No rule says what happens next", notes, tried, "untaken")
    if run.prompt is not None and run.prompt.kind == "ruling":
        ruling = chart.game.ruling(run.prompt.ruling)
        rivals = [edge for edge in run.enabled() if ruling.key in edge.under]
        details = [f"{ruling.key}: {ruling.question}"]
        details += [f"{option}: {meaning}" for option, meaning in ruling.options.items()]
        if ruling.kind == "contradiction":
            return Trouble("The rules conflict here", details, rivals)
        return Trouble("The rules leave this open", details, rivals, "silence")
    if run.halted is not None and run.halted.reason == "endless":
        return Trouble("This turn never ends", notes)
    return Trouble("The problem", notes) if note and replay.end is None else None


def draw_result(picture: Picture, replay: Replay, after: str) -> None:
    last, id = replay.events[-1] if replay.events else None, f"{after}_end"
    if isinstance(last, Ended):
        words = "A draw" if last.winner is None else f"Winner: {titled(last.winner)}"
        figures = [Line(f"{titled(k)}: {v}") for k, v in replay.table.summary().items()]
        picture.boxes.append(Box(id, "end", (Line(words, "heading"), *figures)))
    else:
        limit = isinstance(last, Halted) and last.reason == "turn_limit"
        words = "Unfinished: the turn limit" if limit else "Unfinished"
        picture.boxes.append(Box(id, "elsewhere", (Line(words, "heading"),)))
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
        lines.insert(1, Line(f"At the step: {chart.nodes[replay.run.state].state.says}", "small"))
    picture.boxes.append(Box(id, "problem", tuple(lines), width=width))
    picture.arrows.append(_arrow(chart, after, id, way_in))
    for number, edge in enumerate(trouble.rivals):
        target = _state_box(chart, f"{id}_rival{number}", edge.leaf)
        clauses = (Line(f"{chart.rules.words(c)} ({c.id})", "small") for c in edge.cites)
        words = (Line(edge.says, mark=trouble.mark), *clauses)
        picture.boxes.append(target)
        picture.arrows.append(Arrow(id, target.id, words, "", (edge.id,), trouble.mark))


def _last_steps(replay: Replay) -> list[Edge]:
    return [replay.record.chart.edges[id] for id in replay.run.trail[-STEPS_SHOWN:]]


def _state_box(chart: Chart, id: str, path: str) -> Box:
    node = chart.nodes[path]
    look = "folded" if node.kind == "nested" else node.kind
    return Box(id, look, (Line(node.state.says, "heading"),), path, state=path)


def _arrow(chart: Chart, tail: str, head: str, edge: Edge | None) -> Arrow:
    if edge is None:
        return Arrow(tail, head, (Line("the last steps", "small"),), straight=True)
    tip = "\n".join(f"{chart.rules.words(clause)} ({clause.id})" for clause in edge.cites)
    return Arrow(tail, head, (Line(edge.says),), tip, (edge.id,), straight=True)
