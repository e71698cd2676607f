"""What `rulechart demo` does. It knows no game: each step suits whichever it is given."""

import os
from collections.abc import Iterator
from pathlib import Path
from shlex import quote
from textwrap import indent

from msgspec.structs import replace

from rulechart import api
from rulechart.diagrams.drawing import diagram
from rulechart.diagrams.findings import findings_page, regression_page
from rulechart.events.errors import InputError
from rulechart.events.files import make_folder, write_file
from rulechart.model.catalog import shipped_games
from rulechart.model.chart import Chart, chart_of
from rulechart.model.export import export_rules
from rulechart.model.loading import load
from rulechart.replays.regress.summaries import as_text

SEED = 7
GAMES = 30
MARK = ".rulechart-demo"
"""A folder with this file in it is the demo's own, and is written over."""


def tour(folder: Path) -> Iterator[str]:
    charts = [load(name) for name in shipped_games()]
    _claim(folder, charts)
    for chart in charts:
        yield from _play_and_draw(chart, folder)
    yield from _find_a_contradiction(charts[-1], folder)
    yield from _test_an_edit(charts[0], folder)
    page = folder / f"{charts[0].game.name}-game.html"
    yield f"The files are in {folder.resolve()}. Open {page} in a browser first."


def _claim(folder: Path, charts: list[Chart]) -> None:
    make_folder(folder)
    ours = (*(chart.game.name for chart in charts), "edit", "findings", "games", "witnesses")
    if not (folder / MARK).exists():
        for name in sorted(os.listdir(folder)):  # noqa: PTH208
            if name.partition(".")[0].partition("-")[0] in ours:
                raise InputError(
                    "the demo would write over this; choose another --out", folder / name
                )
    write_file(folder / MARK, "rulechart demo writes over the files that it made here.\n")


def _play_and_draw(chart: Chart, folder: Path) -> Iterator[str]:
    name = chart.game.name
    log = folder / f"{name}.jsonl"
    api.play(chart, SEED, engine="reference").save(log, overwrite=True)
    replay = api.replay(log, engine="reference")
    write_file(folder / f"{name}.txt", replay.notation())
    diagram(chart, out=folder / f"{name}-rules.svg")
    for suffix in ("svg", "html"):
        diagram(log, out=folder / f"{name}-game.{suffix}")
    turns = replay.story().split("\n\n")
    battle = turns[replay.battles[0]["turn"]] if replay.battles else turns[1]
    yield f"== {chart.game.title}: bots play a game, and its log is replayed"
    yield f"$ rulechart replay {quote(str(log))}"
    yield indent(f"{battle}\n...\n{turns[-1]}", "  ")
    yield f"The rules are drawn in {name}-rules.svg, and the game in {name}-game.svg and .html.\n"


def _find_a_contradiction(chart: Chart, folder: Path) -> Iterator[str]:
    name = chart.game.name
    report = api.check(load(name, "printed"), budget=12)
    report.findings = [finding for finding in report.findings if finding.fails]
    report.save_witnesses(folder / "witnesses")
    write_file(folder / "findings.html", findings_page(report))
    yield f"== {chart.game.title}: a search of the rules as printed"
    yield f"$ rulechart check {name} --rules printed"
    conflicts = [finding for finding in report.findings if finding.kind == "conflict"]
    for finding in (conflicts or report.findings)[:1]:
        yield indent(str(finding), "  ")
    yield f"findings.html has all {len(report.findings)} that this short search found.\n"


def _test_an_edit(chart: Chart, folder: Path) -> Iterator[str]:
    """The sheet's first card loses half of its first number."""
    card, *others = chart.rules.cards
    column = next(key for key, cell in card.cells().items() if cell.isdecimal() and key != "count")
    weaker = replace(card, **{column: getattr(card, column) // 2})
    edited = chart_of(chart.game, replace(chart.rules, cards=(weaker, *others)))
    rules, *_ = export_rules(edited, folder / "edit", overwrite=True)
    games = folder / "games"
    api.simulate(chart, GAMES, seed=SEED, logs=games, overwrite=True)
    result = api.regress(games, rules=rules)
    write_file(folder / "edit.html", regression_page(result))
    yield f"== {chart.game.title}: one card is edited, and {GAMES} games by bots are replayed"
    yield f"$ rulechart regress {quote(str(games))} --rules {quote(str(rules))}"
    yield indent(as_text(result), "  ")
    yield "edit.html shows that game before and after the edit.\n"
