"""Keeping each comment of the notes with the move that it is about."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from rulechart.model.chart.chart import Chart
from rulechart.model.dialect.dialect import Step
from rulechart.replays.notation.comments import KnownNames, comment_in, free_text
from rulechart.replays.notation.lines import ROUND, Line


class Comment(NamedTuple):
    """`line` is 0 in the heading. One that `looks_back` is about its line, or the play above."""

    line: int
    text: str
    looks_back: bool = False


def comments_of(lines: Sequence[Line], body: Sequence[Line], chart: Chart) -> list[Comment]:
    found, played = [], {line.number for line in body}
    names = KnownNames.of(chart) if any("#" in line.raw for line in body) else None
    for line in lines:
        number = line.number if line.number in played else 0
        found += [Comment(number, text) for text in line.above]
        if number:
            beside = names.comment(line.raw) if names else ""
        else:
            beside = (
                "" if '"' in line.raw else comment_in(line.raw[len(free_text(line.raw)) :].strip())
            )
        found += [Comment(number, beside, not ROUND.match(line.text))] * bool(beside)
        found += [Comment(number and number + 1, text) for text in line.below]
    return found


def by_event(
    comments: Sequence[Comment], given: Sequence[tuple[Step, int]], events: int
) -> dict[int, str]:
    """By the number of the first event of its line. A comment below all play goes with the last."""
    firsts = {step.line: at + 1 for step, at in reversed(given) if at < events}
    lines, found = sorted(firsts), dict[int, list[str]]()
    for line, text, looks_back in comments:
        at = max(bisect_right(lines, line) - 1, 0) if looks_back else bisect_left(lines, line)
        seq = line and (firsts[lines[at]] if at < len(lines) else events)
        found.setdefault(seq, []).append(text)
    return {seq: "\n".join(texts) for seq, texts in sorted(found.items())}
