"""A Regression as text, as Markdown and as JUnit XML."""

import re
from collections.abc import Iterator, Mapping
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from rulechart.events.errors import printable
from rulechart.events.prose import counted, escaped
from rulechart.replays.regress.accept import why_left
from rulechart.replays.regress.regression import Group, Regression

MOST_LISTED = 20
VERDICTS_IN_WORDS = {
    "identical": "played exactly as before",
    "same_result": "took another way to the same result",
    "result_changed": "came to another result",
    "illegal": "broke the new rules",
    "needs_input": "needed a new answer to go on",
}
"""For reports. The terminal keeps the names, since scripts look for them there."""


def in_words(text: str, words: Mapping[str, str] = VERDICTS_IN_WORDS) -> str:
    """Each count of a kind, with words in place of the kind's name in JSON."""
    return re.sub(rf"(?<=\d )({'|'.join(words)})(?=s?\b)", lambda kind: words[kind[1]], text)


def headline(result: Regression) -> str:
    counts = ", ".join(f"{count:,} {kind}" for kind, count in result.counts.items() if count)
    unusable = len({problem.file for problem in result.problems if problem.file})
    parts = [f"{counted(len(result.games), 'game')}{f': {counts}' if counts else ''}."]
    parts += _battles(result)
    parts += [f"{counted(unusable, 'file')} could not be used."] * bool(unusable)
    return " ".join(parts + ["The run was interrupted."] * result.interrupted)


def _battles(result: Regression) -> list[str]:
    total, changed, rescored, unjudged = result.battles.values()
    if not total or result.counts["identical"] == len(result.games):
        return []
    words = f"{changed:,} of {counted(total, 'battle')} {'changes' if changed == 1 else 'change'}"
    words += f"; in {rescored:,} more, only the totals do" * bool(rescored)
    return [words + f"; {unjudged:,} cannot be judged" * bool(unjudged) + "."]


def group_heading(group: Group) -> str:
    counts = ", ".join(f"{count:,} {kind}" for kind, count in group.counts.items())
    return f"{group.game}, {group.heading}: {counted(group.size, 'game')} ({counts})"


def lists(result: Regression) -> Iterator[tuple[str, list[str]]]:
    """What a summary tells after the groups."""
    if result.unexercised:
        yield "No game exercises these edits", _some(result.unexercised)
    if result.bench.accept:
        rewritten = sum(game.original is not None for game in result.games)
        yield f"Accepted: {counted(rewritten, 'log')} rewritten, each original kept as .orig", []
        left = [game for game in result.games if not game.passed]
        if left:
            yield "Left as they were", [f"{g.file}: {why_left(g) or 'not written'}" for g in left]
    yield from ((note, []) for note in result.notes)


def as_text(result: Regression, *, every: bool = False) -> str:
    lines = [f"Edit: {edit}" for edit in _some(result.edits)]
    lines.append(headline(result))
    for group in result.groups:
        lines += ["", group_heading(group)]
        members = [game for game in result.games if game.verdict != "identical"] if every else []
        members = [g for g in members if (g.game, g.heading) == (group.game, group.heading)]
        for game in members or [group.example]:
            lead = "shortest: " if group.size > 1 and not every else ""
            lines.append(f"  {lead}{game.file}, {game.verdict}")
            lines += [f"    {line}" for line in game.lines()]
    for heading, items in lists(result):
        lines += ["", f"{heading}{':' if items else '.'}", *(f"  {item}" for item in items)]
    return "\n".join(lines)


def as_markdown(result: Regression) -> str:
    lines = [f"## Rule regression: {'passed' if result.passed else 'failed'}", ""]
    lines += [_escaped(in_words(headline(result))), ""]
    if result.edits:
        lines += ["Edits:", "", *(f"- {_escaped(edit)}" for edit in _some(result.edits)), ""]
    if result.groups:
        lines += ["| First difference at | Games | Shortest example |", "|---|---|---|"]
        for group in result.groups:
            counts = ", ".join(f"{count:,} {kind}" for kind, count in group.counts.items())
            example = f"{group.example.file}: {'; '.join(group.example.lines())}"
            cells = (f"{group.game}, {group.heading}", in_words(counts), example)
            lines.append(f"| {' | '.join(map(_escaped, cells))} |")
        lines.append("")
    unusable = [("Could not be used", _some(list(map(str, result.problems))))]
    for heading, items in [*lists(result), *(unusable if result.problems else [])]:
        lines += [f"{_escaped(heading)}{':' if items else '.'}", ""]
        lines += [f"- {_escaped(item)}" for item in items] + [""] * bool(items)
    return "\n".join(lines)


def as_junit(result: Regression) -> bytes:
    unusable: dict[str, list[str]] = {}
    for problem in result.problems:
        unusable.setdefault(problem.file, []).append(str(problem))
    root = Element("testsuites")
    suite = SubElement(root, "testsuite", name="rulechart regress", skipped="0")
    suite.set("tests", str(len(result.games) + len(unusable)))
    suite.set("failures", str(sum(not game.passed for game in result.games)))
    suite.set("errors", str(len(unusable)))
    if result.edits:
        properties = SubElement(suite, "properties")
        for edit in result.edits:
            SubElement(properties, "property", name="edit", value=_xml(edit))
    for game in result.games:
        case = SubElement(suite, "testcase", classname=_xml(game.game), name=_xml(game.file))
        if not game.passed:
            failure = SubElement(case, "failure", type=game.verdict, message=_xml(game.message))
            failure.text = _xml("\n".join(game.lines()))
    for file, messages in unusable.items():
        case = SubElement(suite, "testcase", classname="unusable", name=_xml(file))
        SubElement(case, "error", message=_xml(messages[0])).text = _xml("\n".join(messages))
    indent(root)
    xml: bytes = tostring(root, encoding="utf-8", xml_declaration=True)
    return xml + b"\n"


def _some(items: list[str]) -> list[str]:
    more = len(items) - MOST_LISTED
    return items[:MOST_LISTED] + [f"and {more:,} more"] * (more > 0)


def _xml(text: str) -> str:
    return re.sub("[\ufffe\uffff]", "\ufffd", printable(text))


def _escaped(text: str) -> str:
    return escaped(printable(text)).replace("|", "\\|")
