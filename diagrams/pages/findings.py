"""Pages for `check` and `regress`, on which each witness or example opens in the viewer."""

from contextlib import suppress
from typing import TYPE_CHECKING

from rulechart.diagrams.pages.report import Entry, report_page
from rulechart.events.errors import InputError
from rulechart.replays.record import Record
from rulechart.replays.regress.regression import Group, Regression
from rulechart.replays.regress.summaries import group_heading, headline, lists

if TYPE_CHECKING:
    from rulechart.checks.findings.report import Report

MOST_GAMES = 30
"""Entries past this many have no game to open, or the page could not be mailed."""


def findings_page(report: "Report") -> str:
    entries = [
        Entry(
            each.heading,
            list(each.explanation()),
            [each.witness] if each.witness is not None and at < MOST_GAMES else (),
        )
        for at, each in enumerate(report.findings)
    ]
    return report_page(f"Findings in {report.game}", "\n".join(report.summary()), entries)


def regression_page(result: Regression) -> str:
    entries = [
        Entry(
            group_heading(group),
            [f"Shortest: {group.example.file}, {group.example.verdict}", *group.example.lines()],
            _both_ways(result, group) if at < MOST_GAMES else (),
        )
        for at, group in enumerate(result.groups)
    ]
    entries += [Entry(heading, items) for heading, items in lists(result)]
    if result.problems:
        entries.append(Entry("Could not be used", list(map(str, result.problems))))
    summary = [*(f"Edit: {edit}" for edit in result.edits), headline(result)]
    return report_page("What the edit did", "\n".join(summary), entries)


def _both_ways(result: Regression, group: Group) -> list[Record]:
    with suppress(InputError):
        trial = result.bench.judge(group.example.original or group.example.file)
        games = [each for each in (trial.old, trial.new) if each is not None]
        return games[:1] if trial.old is trial.new else games
    return []
