"""How a game graph ends: with a result, unfinished, or with the path to a problem."""

from rulechart.diagrams.formats.picture import Arrow, Box, Line, Look, Picture
from rulechart.diagrams.game_graphs.trouble import Trouble, halt_words
from rulechart.diagrams.rule_diagrams.edition import edition_of
from rulechart.events.event import Ended, Halted, titled
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.outline import Edge
from rulechart.replays.replay import Replay

STEPS_SHOWN, RULES_SHOWN = 5, 3


def draw_result(picture: Picture, replay: Replay, after: str, seat: str | None) -> None:
    chart = replay.record.chart
    last, id = replay.events[-1] if replay.events else None, f"{after}_end"
    if isinstance(last, Ended):
        words = "A draw" if last.winner is None else f"Winner: {titled(last.winner)}"
        figures = [Line(f"{titled(k)}: {v}") for k, v in replay.table.summary().items()]
        if chart.game.plan is not None and not figures:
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
    lines += (Line(f"{chart.rules.words(c)} ({c.id})", "small") for c in trouble.clauses)
    picture.boxes.append(Box(id, "problem", tuple(lines), width=width))
    picture.arrows.append(_arrow(chart, after, id, way_in))
    for number, side in enumerate(trouble.sides):
        told = (Line(words, "plain" if is_own else "small") for words, is_own in side.lines)
        box = Box(f"{id}_side{number}", "fork", (Line(side.meaning, "heading"), *told), width=250)
        picture.boxes.append(box)
        picture.arrows.append(
            Arrow(id, box.id, (Line(side.name, mark=trouble.mark),), mark=trouble.mark)
        )
    for number, edge in enumerate(trouble.untaken):
        target = _state_box(chart, f"{id}_rival{number}", edge.leaf)
        words = (Line(edge.says, mark="untaken"),)
        picture.boxes.append(target)
        picture.arrows.append(Arrow(id, target.id, words, "", (edge.id,), "untaken"))


def _last_steps(replay: Replay) -> list[Edge]:
    """In a rulebook's game, one for each rule."""
    chart = replay.record.chart
    steps = [chart.edges[id] for id in replay.run.trail]
    if (edition := edition_of(chart)) is not None:
        latest = {edition.rule_at(edge.source): edge for edge in reversed(steps)}
        return [edge for rule, edge in latest.items() if rule is not None][RULES_SHOWN - 1 :: -1]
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
