"""Pages for `check`, `regress` and `find`, where each game that they name opens in the viewer."""

import re
from contextlib import suppress
from typing import TYPE_CHECKING

from rulechart.diagrams.pages.report import Entry, report_page
from rulechart.events.errors import InputError
from rulechart.replays.opening import open_record
from rulechart.replays.record import GameSpec, Record
from rulechart.replays.regress.regression import Group, Regression
from rulechart.replays.regress.summaries import (
    VERDICTS_IN_WORDS,
    group_heading,
    headline,
    in_words,
    lists,
)

if TYPE_CHECKING:
    from rulechart.checks.findings.finding import Finding
    from rulechart.checks.findings.report import Report
    from rulechart.replays.find.searching import Found

MOST_GAMES = 30
"""Entries past this many have no game to open, or the page could not be mailed."""

_WORDS = VERDICTS_IN_WORDS | {"broken_claim": "broken promise", "dead_rule": "unused rule"}
_WORDS |= {"risky_setting": "risky setting"}
_CERTAINTIES = {"proved": "proved", "witnessed": "seen in a game", "suspected": "suspected"}


def _plain(text: str) -> str:
    return in_words(text, _WORDS)


def _heading(finding: "Finding") -> str:
    marks = [
        _CERTAINTIES[finding.certainty],
        *["the rulebook has a ruling for it"] * finding.declared,
    ]
    marks += ["a warning"] * (not finding.fails and finding.certainty != "suspected")
    kind = _WORDS.get(finding.kind, finding.kind).capitalize()
    return f"{kind} ({'; '.join(marks)}): {finding.message}"


def _without_place(line: str) -> str:
    """A page is mailed, so it keeps a rulebook's name and line but not its folder."""
    return re.sub(r"\([^()]*[/\\]([^()/\\]+\.rules:\d+)\)", r"(\1)", line)


def findings_page(report: "Report") -> str:
    entries = [
        Entry(
            _heading(each),
            [_without_place(line) for line in each.explanation()],
            [each.witness] if each.witness is not None and at < MOST_GAMES else (),
        )
        for at, each in enumerate(report.findings)
    ]
    return report_page(f"Findings in {report.game}", _plain("\n".join(report.summary())), entries)


def regression_page(result: Regression) -> str:
    entries = [
        Entry(
            _plain(group_heading(group)),
            [
                f"Shortest: {group.example.file}, {_WORDS[group.example.verdict]}",
                *group.example.lines(),
            ],
            _both_ways(result, group) if at < MOST_GAMES else (),
            is_an_edit=True,
        )
        for at, group in enumerate(result.groups)
    ]
    entries += [Entry(heading, items) for heading, items in lists(result)]
    if result.problems:
        entries.append(Entry("Could not be used", list(map(str, result.problems))))
    summary = [*(f"Edit: {edit}" for edit in result.edits), _plain(headline(result))]
    return report_page("What the edit did", "\n".join(summary), entries)


def moments_page(found: "Found", query: str, game: GameSpec) -> str:
    entries = []
    for moment in found.moments[:MOST_GAMES]:
        record = open_record(moment.file, game)
        entries.append(
            Entry(f"{moment.file}, turn {moment.turn}", [moment.says], [record], moment.at)
        )
    more = [f"The first {len(entries)} are here."] * (found.count > len(entries))
    return report_page(f"When {query}", "\n".join([found.headline, *more, *found.notes]), entries)


def _both_ways(result: Regression, group: Group) -> list[Record]:
    with suppress(InputError):
        trial = result.bench.judge(group.example.original or group.example.file)
        games = [each for each in (trial.old, trial.new) if each is not None]
        return games[:1] if trial.old is trial.new else games
    return []
