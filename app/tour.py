"""What `rulechart demo` does. It knows no game: each step suits whichever it is given."""

from collections.abc import Iterator
from pathlib import Path
from textwrap import indent

from rulechart import api
from rulechart.demo_folder import demo_folder
from rulechart.diagrams.drawing import diagram
from rulechart.diagrams.handout import Handout
from rulechart.diagrams.pages.findings import findings_page, regression_page
from rulechart.events.files import make_folder, write_file, write_report
from rulechart.events.shell import shell_line
from rulechart.model.chart.chart import Chart
from rulechart.model.editions.catalog import shipped_games, shipped_rulebooks
from rulechart.model.editions.loading import load
from rulechart.replays.regress.summaries import as_text

SEED = 7
GAMES = 12


def tour(folder: Path, *, force: bool = False) -> Iterator[str]:
    charts = [load(name) for name in shipped_games()]
    with demo_folder(folder, [chart.game.name for chart in charts], force=force):
        for chart in charts:
            yield from _play_and_draw(chart, folder, force)
        yield from _find_a_contradiction(charts[-1], folder, force)
        yield from _test_an_edit(charts[0], folder, force)
    page = folder / f"{charts[0].game.name}-game.html"
    yield f"The files are in {folder.resolve()}. Open {page} in a browser first."


def _play_and_draw(chart: Chart, folder: Path, force: bool) -> Iterator[str]:
    name = chart.game.name
    log = folder / f"{name}.jsonl"
    api.play(chart, SEED, engine="reference").save(log, overwrite=True)
    replay = api.replay(log, engine="reference")
    write_file(folder / f"{name}.txt", replay.notation())
    diagram(chart, out=folder / f"{name}-rules.svg", overwrite=force)
    for suffix in ("svg", "html"):
        diagram(log, out=folder / f"{name}-game.{suffix}", overwrite=force)
    turns = replay.story().split("\n\n")
    battle = turns[replay.battles[0]["turn"]] if replay.battles else turns[1]
    yield f"== {chart.game.title}: bots play a game, and its log is replayed"
    yield f"$ rulechart replay {shell_line(log)}"
    yield indent(f"{battle}\n...\n{turns[-1]}", "  ")
    yield f"The rules are drawn in {name}-rules.svg, and the game in {name}-game.svg and .html.\n"


def _find_a_contradiction(chart: Chart, folder: Path, force: bool) -> Iterator[str]:
    name = chart.game.name
    report = api.check(load(name, "printed"), budget=12)
    report.findings = [finding for finding in report.findings if finding.fails]
    report.save_witnesses(folder / "witnesses", force=force)
    write_report(folder / "findings.html", findings_page(report), force=force)
    yield f"== {chart.game.title}: a search of the rules as printed"
    yield f"$ rulechart check {name} --rules printed"
    conflicts = [finding for finding in report.findings if finding.kind == "conflict"]
    for finding in (conflicts or report.findings)[:1]:
        yield indent(str(finding), "  ")
    yield f"findings.html has all {len(report.findings)} that this short search found.\n"


def _test_an_edit(chart: Chart, folder: Path, force: bool) -> Iterator[str]:
    """A game's folder has an amendment for the demo."""
    name, amendment, games = chart.game.name, folder / "edit" / "amendment.rules", folder / "games"
    text = shipped_rulebooks()[name].with_name("demo.txt").read_text(encoding="utf-8")
    make_folder(amendment.parent)
    write_file(amendment, text)
    api.simulate(chart, GAMES, seed=SEED, logs=games, overwrite=True)
    result = api.regress(games, amend=amendment)
    write_report(folder / "edit.html", regression_page(result), force=force)
    yield f"== {chart.game.title}: a rule is added, and {GAMES} games by bots are replayed"
    yield indent(text, "  ")
    yield f"$ rulechart regress {shell_line(games, '--amend', amendment)}"
    yield indent(as_text(result), "  ")
    yield "edit.html shows each game before and after the edit.\n"
    errata = Handout(load(name, amend=amendment), chart)
    errata.save(folder / "errata.html", overwrite=force)
    yield f"$ rulechart rules {name} {shell_line('--amend', amendment)} --against default"
    yield indent(errata.text(), "  ")
    yield "errata.html is the page to hand to players.\n"
