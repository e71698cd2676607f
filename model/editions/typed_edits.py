"""Rules files and `--set`: what users type to change the rules."""

import os
from collections.abc import Iterable
from pathlib import Path

from rulechart.events import limits
from rulechart.events.decoding import decode_text
from rulechart.events.errors import InputError, Problem, quoted, suggest
from rulechart.events.files import read_bytes
from rulechart.events.problems import refuse_if_any
from rulechart.model.chart.game import Game
from rulechart.model.chart.ruleset import Rules
from rulechart.model.editions.editing import BASES, Edit, base_rules, check_game, edited
from rulechart.model.editions.flattoml import read_statement, statements

_SHEETS = (".csv", ".tsv", ".xlsx", ".ods")


def read_value(text: str) -> object:
    """A value as TOML reads it, or the text itself where the quotes were left out."""
    try:
        key, value = read_statement(f"value = {text}")
    except ValueError:
        return text.strip()
    return value if key == "value" else text.strip()


def read_sets(pairs: Iterable[str]) -> list[Edit]:
    """The edits that `--set KEY=VALUE` flags ask for."""
    edits, problems = [], []
    for pair in pairs:
        key, equals, value = pair.partition("=")
        if equals:
            edits.append(Edit(key.strip(), read_value(value), "--set"))
        else:
            problems.append(Problem(f"write KEY=VALUE, not {quoted(pair)}", "--set"))
    refuse_if_any(problems)
    return edits


def game_of(path: str | Path) -> str | None:
    """The `game` key of a rules file, if it has one."""
    edits, problems = _read_file(Path(path))
    for edit in edits:
        if edit.key == "game" and isinstance(edit.value, str):
            return edit.value
    refuse_if_any(problems)
    return None


def load_rules(game: Game, source: str | Path = "default", edits: Iterable[Edit] = ()) -> Rules:
    """`default`, `printed` or a rules file, with the edits on top."""
    if source in BASES:
        return edited(game, base_rules(game, str(source)), edits)
    own, problems = _read_file(Path(source))
    _refuse_another_game(game, own)
    try:
        rules = edited(game, base_rules(game), own, edits)
    except InputError as error:
        problems.extend(error.problems)
    refuse_if_any(problems)
    return rules


def _refuse_another_game(game: Game, edits: Iterable[Edit]) -> None:
    """This fault is told alone, because it makes nearly every other key wrong."""
    for edit in edits:
        if edit.key == "game":
            try:
                check_game(game, edit.value)
            except ValueError as error:
                raise InputError(str(error), edit.file, edit.line) from None


def _read_file(path: Path) -> tuple[list[Edit], list[Problem]]:
    """The statements that can be read, and what is wrong with the others."""
    file = str(path)
    edits: dict[str, Edit] = {}
    problems = []
    for line, statement in statements(_text_of(path)):
        try:
            key, value = read_statement(statement)
            if key in edits:
                raise ValueError(f"{quoted(key)} is already set on line {edits[key].line}")
            edits[key] = Edit(key, value, file, line, path.parent)
        except ValueError as error:
            problems.append(Problem(str(error), file, line))
        if len(problems) > limits.PROBLEMS:
            break
    return list(edits.values()), problems


def _text_of(path: Path) -> str:
    if path.suffix.lower() in _SHEETS:
        raise InputError(f"this is a card sheet, not a rules file; use --set cards={path}", path)
    if not path.suffix and not os.path.exists(path):  # noqa: PTH110
        raise InputError(f"no such rules file{suggest(path.name, BASES)}", path)
    if path.suffix.lower() == ".jsonl":
        raise InputError("this is a log, and a rules file is needed", path)
    text = decode_text(read_bytes(path, limits.RULES_BYTES), str(path))
    if text.lstrip().startswith("{"):
        raise InputError("this is JSON, and a rules file has one key = value on a line", path)
    return text
