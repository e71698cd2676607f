"""Rules files and `--set`: what users type to change the rules."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from rulechart.events import limits
from rulechart.events.decoding import decode_text
from rulechart.events.errors import InputError, Problem, quoted, suggest
from rulechart.events.files import read_bytes
from rulechart.events.header import Text
from rulechart.events.problems import refuse_if_any
from rulechart.model.chart.cards import Card
from rulechart.model.chart.game import Game
from rulechart.model.chart.ruleset import Rules
from rulechart.model.editions.catalog import game_named, is_rulebook, load_game
from rulechart.model.editions.editing import (
    AMEND,
    BASES,
    Edit,
    base_rules,
    check_game,
    edited,
    path_in,
)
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


def game_of(path: str | Path) -> Game | None:
    """The game that a rules file's `game` key names, if it has one."""
    if (edit := _game_key(path)) is None:
        return None
    return _rulebook_named(edit) or game_named(str(edit.value).strip().lower())


def name_in(path: str | Path) -> str:
    """The name of the game that a rules file or a rulebook is for, or nothing."""
    if is_rulebook(path):
        from rulechart.model.editions.rulebooks import game_amended_by, text_at

        with suppress(InputError):
            return game_amended_by(text_at(Path(path))) or load_game(Path(path)).name
    edit = _game_key(path)
    if edit is not None and (game := _rulebook_named(edit)) is not None:
        return game.name
    return "" if edit is None else str(edit.value).strip().lower()


def _game_key(path: str | Path) -> Edit | None:
    edits, problems = _read_file(Path(path))
    for edit in edits:
        if edit.key == "game" and isinstance(edit.value, str):
            return edit
    refuse_if_any(problems)
    return None


def _rulebook_named(edit: Edit) -> Game | None:
    return load_game(path_in(edit, "rulebook")) if is_rulebook(edit.value) else None


def game_under(game: Game, source: str | Path, edits: Sequence[Edit]) -> Game:
    """The game with the rulebook that a rules file names, and all the amendments that are named."""
    own, _ = _statements(game, source)
    for edit in (each for each in own if each.key == "game"):
        named = _rulebook_named(edit)
        try:
            # This fault is told alone, because it makes nearly every other key wrong.
            check_game(game, edit.value if named is None else named.name)
        except ValueError as error:
            raise InputError(str(error), edit.file, edit.line) from None
        game = named or game
    amending = [edit for edit in (*own, *edits) if is_amending(game, edit)]
    if not amending:
        return game
    from rulechart.model.editions.rulebooks import amendments_of, with_amendments

    return with_amendments(game, [*amendments_of(game), *amendments_in(amending)])


def is_amending(game: Game, edit: Edit) -> bool:
    return edit.key == AMEND and (AMEND not in game.keys or edit.file == "--amend")


def amendments_in(edits: Iterable[Edit]) -> list[Text]:
    from rulechart.model.editions.rulebooks import text_at

    return [
        text_at(path_in(replace(edit, value=each), "amendment"))
        for edit in edits
        for each in (edit.value if isinstance(edit.value, list | tuple) else [edit.value])
    ]


def settings_in(game: Game, edits: Iterable[Edit]) -> list[Edit]:
    """The edits that are left once `game_under` has found the game."""
    rest = (edit for edit in edits if not is_amending(game, edit))
    return [edit for edit in rest if not (edit.key == "game" and is_rulebook(edit.value))]


def load_rules(
    game: Game,
    source: str | Path = "default",
    edits: Iterable[Edit] = (),
    cards: tuple[Card, ...] | None = None,
) -> Rules:
    """`default`, `printed` or a rules file, with the edits on top, for the game that `game_under`
    gave. `cards` stand in for the game's own."""
    base = base_rules(game, str(source) if source in BASES else "default")
    base = base if cards is None else Rules(base.game, base.values, cards)
    own, problems = _statements(game, source)
    try:
        rules = edited(game, base, settings_in(game, own), settings_in(game, edits))
    except InputError as error:
        problems.extend(error.problems)
    refuse_if_any(problems)
    return rules


def _statements(game: Game, source: str | Path) -> tuple[list[Edit], list[Problem]]:
    """Another version of a rulebook, or an amendment, stands for a rules file that names it."""
    if source in BASES:
        return [], []
    if game.rulebook is None or not is_rulebook(source):
        return _read_file(Path(source))
    from rulechart.model.editions.rulebooks import game_amended_by, text_at

    key = AMEND if game_amended_by(text_at(Path(source))) else "game"
    return [Edit(key, str(source), str(source))], []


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
