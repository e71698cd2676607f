"""From what a user names to a picture or a page on disk."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TypeAlias

from rulechart.diagrams.formats import render
from rulechart.diagrams.formats.dot import dot_of
from rulechart.diagrams.formats.fonts import lacking
from rulechart.diagrams.formats.picture import Picture, shown
from rulechart.diagrams.game_graphs.game_picture import Told, fork_picture, game_picture
from rulechart.diagrams.rule_diagrams.chart_picture import EVERY_LEVEL, chart_picture
from rulechart.diagrams.rule_diagrams.heat import heat_at
from rulechart.events.errors import InputError, Problem, quoted
from rulechart.events.files import check_report, write_report
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.game import Game
from rulechart.model.editions.catalog import is_a_games_name, is_rulebook
from rulechart.model.editions.loading import Amendments, Changes, load, revised
from rulechart.model.editions.typed_edits import game_of
from rulechart.replays.opening import open_record
from rulechart.replays.record import GameSpec, Record

Subject: TypeAlias = str | Path | Game | Chart | Record
"""A game's name or path, a rules file, a log or a game in notation; or one of these loaded."""

SUFFIXES = (*render.FORMATS, "html")


class Drawing:
    """What was drawn. `found` lists where a game breaks its rules; it is drawn up to there."""

    def __init__(
        self,
        picture: Picture,
        chart: Chart,
        games: Sequence[Told] = (),
        warnings: Sequence[Problem] = (),
        opened: Callable[[], Picture] | None = None,
    ) -> None:
        self.picture, self.chart, self.games, self._opened = picture, chart, games, opened
        self.found = [game.fault for game in games if game.fault is not None]
        self.warnings = [*warnings, *(each for game in games for each in game.replay.warnings)]

    def written(self, format: str) -> bytes:
        """The bytes of an svg, png, pdf, dot, mmd or html file."""
        if format != "html":
            return render.written(self.picture, format)
        from rulechart.diagrams.pages.chart import chart_page
        from rulechart.diagrams.pages.viewer import game_page

        if not self.games:
            pictures = [self.picture, self._opened() if self._opened else self.picture]
            return chart_page(self.chart, *map(render.svg_of, pictures)).encode()
        records = [game.replay.record for game in self.games]
        return game_page(records, seat=self.games[0].seat).encode()

    def save(self, path: str | Path, *, overwrite: bool = False) -> None:
        """It replaces an earlier picture or report, and any other file only with `overwrite`."""
        format = format_of(Path(path))
        write_report(Path(path), self.written(format), force=overwrite)
        if format in ("png", "pdf") and (letters := lacking(dot_of(self.picture))):
            cause = (
                f"no font on this machine has {quoted(letters, 20)}, which are drawn as boxes; "
                "install one that has, or draw an .svg or .html file"
            )
            self.warnings.append(Problem(cause, str(path)))

    def _repr_svg_(self) -> str:
        return render.svg_of(self.picture)


def format_of(path: Path) -> str:
    suffix = path.suffix.lower().removeprefix(".")
    suffix = {"gv": "dot", "mermaid": "mmd", "htm": "html"}.get(suffix, suffix)
    if suffix not in SUFFIXES:
        raise InputError(f"the name must end in one of .{', .'.join(SUFFIXES)}", path)
    return suffix


def diagram(
    subject: Subject,
    other: str | Path | Record | None = None,
    *,
    out: str | Path | None = None,
    rules: str | Path | None = None,
    set: Changes = (),
    amend: Amendments = (),
    focus: str | None = None,
    depth: int | None = None,
    against: str | Path | Chart | None = None,
    heat: Sequence[str | Path] | str | Path = (),
    seat: str | None = None,
    game: GameSpec = None,
    overwrite: bool = False,
) -> Drawing:
    """Draw a game's rules, one game, or two games and their fork; and save it if `out` is given."""
    if out is not None:
        format_of(Path(out))
        check_report(Path(out), force=overwrite)
    if isinstance(subject, Record) or (
        isinstance(subject, str | Path) and _is_a_game_played(subject)
    ):
        for_rules: dict[str, object] = {
            "--rules": rules,
            "--set": set,
            "--amend": amend,
            "--focus": focus,
            "--against": against,
            "--heat": heat,
        }
        _refuse(for_rules, "is for a game's rules; a file is drawn as it was played")
        games = [_told(each, game, seat) for each in (subject, other) if each is not None]
        full = (depth or 1) > 1
        picture = (
            fork_picture(*games, full=full) if games[1:] else game_picture(games[0], full=full)
        )
        drawing = Drawing(picture, games[0].chart, games)
    else:
        if other is not None:
            raise InputError("only two played games have a fork; to compare rules, use --against")
        _refuse({"--as": seat}, "is for a game that was played; the rules hold no secrets")
        chart, caption = _chart(subject, rules, set, amend, game)
        if against is not None and not isinstance(against, Chart):
            caption += f", against {_rules_name(against)}"
            against = earlier_edition(chart, against)
        paths = [heat] if isinstance(heat, str | Path) else heat
        counts = heat_at(map(Path, paths), chart) if paths else None
        draw = partial(
            chart_picture, chart, focus=focus, against=against, heat=counts, caption=caption
        )
        warnings = counts.warnings if counts else ()
        drawing = Drawing(draw(depth=depth), chart, (), warnings, partial(draw, depth=EVERY_LEVEL))
    if out is not None:
        drawing.save(out, overwrite=overwrite)
    return drawing


def earlier_edition(chart: Chart, rules: str | Path) -> Chart:
    """What `--against` names. The game's own name means it as shipped, beside an edited copy."""
    if rules == chart.game.name and is_a_games_name(rules):
        return load(rules)
    return revised(chart, rules)


def _is_a_game_played(subject: str | Path) -> bool:
    path = Path(subject)
    if path.suffix.lower() in (".py", ".toml") or os.path.isdir(path):  # noqa: PTH112
        return False
    if is_rulebook(subject) or is_a_games_name(subject):
        return False
    return bool(path.suffix) or os.path.exists(path)  # noqa: PTH110


def _refuse(options: dict[str, object], why: str) -> None:
    for name, value in options.items():
        if value:
            raise InputError(f"{name} {why}")


def _told(file: str | Path | Record, game: GameSpec, seat: str | None) -> Told:
    return Told(file.current() if isinstance(file, Record) else open_record(file, game), seat)


def _chart(
    subject: str | Path | Game | Chart,
    rules: str | Path | None,
    set: Changes,
    amend: Amendments,
    own: GameSpec,
) -> tuple[Chart, str]:
    """The chart, and a caption that says under which rules."""
    if isinstance(subject, Chart):
        _refuse(
            {"rules": rules, "set": set, "amend": amend},
            "cannot change a chart that is loaded already",
        )
        return subject, ""
    if not isinstance(subject, Game) and Path(subject).suffix.lower() == ".toml":
        _refuse({"--rules": rules}, "cannot be given beside a rules file")
        named = own or game_of(subject)
        if named is None:
            raise InputError('it names no game: add a line such as game = "NAME"', subject)
        subject, rules = named, str(subject)
    chart = load(subject, rules or "default", set, amend=amend)
    base = load(subject, rules or "default", amend=amend).rules if set else chart.rules
    edits = (
        [text.name for text in chart.game.rulebook.as_logged().amendments]
        if chart.game.rulebook
        else []
    )
    edits += [f"{k} = {shown(v)}" for k, v in chart.rules.values.items() if base.values.get(k) != v]
    edits += ["other cards"] if base.cards != chart.rules.cards else []
    caption = f"Under {_rules_name(rules or 'default')}"
    return chart, f"{caption}, with {', '.join(edits)}" if edits else caption


def _rules_name(source: str | Path) -> str:
    return f"the {source} rules" if source in ("default", "printed") else Path(source).name
