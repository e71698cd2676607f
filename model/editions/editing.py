"""Making rule sets: the two bases, and edits on top of them."""

import os
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path

import msgspec

from rulechart.events import limits
from rulechart.events.errors import InputError, Problem, quoted, suggest
from rulechart.events.header import Header, Value
from rulechart.events.problems import refuse_if_any
from rulechart.model.chart.cards import Card, Names, Row, cell_text, loose, read_cards, whole_number
from rulechart.model.chart.clauses import OPEN, Setting
from rulechart.model.chart.game import Game
from rulechart.model.chart.ruleset import Rules
from rulechart.model.sheets.decks import load_decks
from rulechart.model.sheets.reading import split_path

BASES = ("default", "printed")
AMEND = "amend"
"""The key that names amendments. It changes the game, so it is read before any other."""


class Edit(msgspec.Struct, frozen=True):
    """One key set to one value, with its place, and the folder that a path is relative to."""

    key: str
    value: object
    file: str = ""
    line: int = 0
    folder: Path = Path()


@lru_cache(maxsize=16)
def base_rules(game: Game, base: str = "default") -> Rules:
    values: dict[str, Value] = {
        ruling.key: OPEN if base == "printed" and ruling.open_in_print else ruling.default
        for ruling in game.rulings
    }
    values.update({setting.key: setting.default for setting in game.all_settings})
    if game.sheet is None or game.rulebook is not None:
        return Rules(game.name, values, game.cards)
    cards = load_decks(game, game.sheet, game.sheet.path, Rules(game.name, values, ()))
    return Rules(game.name, values, cards)


def edited(game: Game, rules: Rules, *layers: Iterable[Edit]) -> Rules:
    """The rules with the edits made, or an InputError that lists every bad edit.

    A later layer wins over an earlier one. Only the final rules have to be playable.
    """
    values, cards, sheet = dict(rules.values), rules.cards, ""
    problems: list[Problem] = []
    edits = _in_order(game, layers)
    for edit in edits:
        try:
            if edit.key == "cards" and game.sheet is not None:
                sheet = str(path_in(edit, "card sheet"))
                so_far = Rules(game.name, values, rules.cards)
                cards = load_decks(game, game.sheet, Path(sheet), so_far)
            elif _is_of_a_card(game, edit):
                cards = _with_cell(game, cards, edit)
            else:
                values.update(_read(game, edit.key, edit.value))
        except ValueError as error:
            problems.append(Problem(str(error), edit.file, edit.line))
        except InputError as error:
            problems.extend(error.problems)
        if len(problems) > limits.PROBLEMS:
            break
    result = Rules(game.name, values, cards)
    if not problems:
        place = sheet or (edits[-1].file if edits else "")
        problems.extend(Problem(fault, place) for fault in game.faults(result))
    refuse_if_any(problems)
    return result


def _in_order(game: Game, layers: Iterable[Iterable[Edit]]) -> list[Edit]:
    """The base comes first, then each layer with its groups first, then a sheet, then its cells.

    That lets `bonus_spy` win over `bonus` wherever it is written.
    """
    groups = {setting.group for setting in game.all_settings if setting.group}
    edits = [edit for layer in layers for edit in sorted(layer, key=lambda e: e.key not in groups)]
    return sorted(edits, key=lambda e: (e.key != "base", _is_of_a_card(game, e), e.key == "cards"))


def _is_of_a_card(game: Game, edit: Edit) -> bool:
    return "." in edit.key and edit.key not in game.keys and game.sheet is not None


def _with_cell(game: Game, cards: Sequence[Card], edit: Edit) -> tuple[Card, ...]:
    """`CARD.COLUMN` is for that name in every deck, and `DECK.CARD.COLUMN` for one deck's."""
    assert game.sheet is not None
    typed, _, heading = edit.key.rpartition(".")
    deck, _, rest = typed.partition(".")
    own = [card for card in cards if loose(card.deck) == loose(deck)]
    if not (name := (names := Names(card.name for card in cards)).find(typed)) and own and rest:
        typed, name = rest, (names := Names(card.name for card in own)).find(rest)
    else:
        own = list(cards)
    if not name:
        raise ValueError(f"no card {quoted(typed)}{names.suggest(typed)}")
    columns = {loose(column): column for column in game.sheet.columns}
    if loose(heading) not in columns:
        raise ValueError(f"a card has no {quoted(heading)}{suggest(heading, game.sheet.columns)}")
    items = edit.value if isinstance(edit.value, list | tuple) else [edit.value]
    cell = {columns[loose(heading)]: "; ".join(_text(edit.key, each) for each in items)}
    rows = [msgspec.to_builtins(c) | (cell if c.name == name and c in own else {}) for c in cards]
    try:
        return _cards_of(game, rows, "")
    except InputError as error:
        raise ValueError(f"{name}: {error.problems[0].message}") from None


def path_in(edit: Edit, what: str) -> Path:
    """The file that an edit names."""
    place = edit.file, edit.line
    if not isinstance(edit.value, str | Path) or not str(edit.value).strip():
        article = "an" if what[0] == "a" else "a"
        raise InputError(f"{edit.key} must be the path of {article} {what}", *place)
    typed = str(edit.value)
    if re.search(r"[\x00-\x1f]", typed):
        named = "cards" if edit.key == "cards" else what
        cause = f"the path of the {named} has a backslash or a control character; write /"
        raise InputError(cause, *place)
    # Rules files travel from Windows to other systems.
    path = edit.folder / os.path.expanduser(typed.replace("\\", "/"))  # noqa: PTH111
    file, _ = split_path(path)
    if edit.line and not os.path.exists(file):  # noqa: PTH110
        cause = f"no {what} {quoted(file, 200)}; a path starts from this file's folder"
        raise InputError(cause, *place)
    return path


def _read(game: Game, key: str, value: object) -> dict[str, Value]:
    for ruling in game.rulings:
        if ruling.key == key:
            return {key: _one_of(key, value, [*ruling.options, OPEN])}
    settings = [each for each in game.all_settings if key in (each.key, each.group) and key]
    if settings:
        return {setting.key: _setting(setting, key, value) for setting in settings}
    if key == "base":
        base = base_rules(game, _one_of(key, value, BASES))
        return {ruling.key: base[ruling.key] for ruling in game.rulings}
    if key == "game":
        check_game(game, value)
        return {}
    hint = suggest(key, [*game.keys, "game", "base"]) or "; `rulechart rules` lists the keys"
    raise ValueError(f"{game.name} has no key {quoted(key)}{hint}")


def check_game(game: Game, named: object) -> None:
    """Raise ValueError unless the value of a `game` key is this game."""
    if loose(_text("game", named)) != loose(game.name):
        raise ValueError(f"these rules are for the game {quoted(named)}, not for {game.name}")


def _text(key: str, value: object) -> str:
    if isinstance(value, list | tuple | dict):
        raise ValueError(f"{key} takes one value here, not several")
    if isinstance(value, int) and value.bit_length() > 64:
        raise ValueError(f"the number for {key} is far too large")
    return str(value).lower() if isinstance(value, bool) else str(value)


def _one_of(key: str, value: object, known: Sequence[str]) -> str:
    def spelling(text: str) -> str:
        return re.sub(r"(?<=\w)[\s-]+", "_", text.strip().lower())

    typed = _text(key, value)
    for option in sorted(known, key=lambda option: option != typed):
        if spelling(option) == spelling(typed):
            return option
    raise ValueError(f"{key} has no option {quoted(typed)}{suggest(typed, known)}")


def _setting(setting: Setting, key: str, value: object) -> Value:
    if isinstance(setting.default, tuple):
        return _items(setting, key, value)
    if not isinstance(setting.default, int):
        return (setting.item or str)(_text(key, value))
    text = _text(key, value).strip()
    if isinstance(setting.default, bool):
        if text.lower() not in ("true", "false", "on", "off", "yes", "no"):
            raise ValueError(f"{key} must be true or false, not {quoted(text)}")
        return text.lower() in ("true", "on", "yes")
    number = whole_number(text)
    if number is None:
        raise ValueError(f"{key} must be a whole number, not {quoted(text)}")
    if not setting.low <= number <= setting.high:
        raise ValueError(f"{key} must be from {setting.low} to {setting.high}, not {number}")
    return number


def _items(setting: Setting, key: str, value: object) -> tuple[str, ...]:
    if not isinstance(value, list | tuple):
        listed = _text(key, value).strip().removeprefix("[").removesuffix("]")
        value = [part.strip(" \t\"'") for part in re.split("[,;]", listed) if part.strip()]
    if not setting.low <= len(value) <= setting.high:
        span = f"from {setting.low} to {setting.high}"
        raise ValueError(f"{key} must list {span} items, not {len(value)}")
    items, faults = [], []
    for item in value:
        try:
            items.append((setting.item or str)(_text(f"an item of {key}", item).strip()))
        except ValueError as error:
            faults.append(str(error))
    if faults:
        raise ValueError("; ".join(list(dict.fromkeys(faults))[:10]))
    return tuple(items)


def rules_of(game: Game, header: Header, file: str) -> Rules:
    """The rules that a log was played under. They are checked like any user's."""
    former: dict[str, Value] = {r.key: r.formerly or r.default for r in game.rulings}
    for setting in game.all_settings:
        former[setting.key] = setting.default if setting.formerly is None else setting.formerly
    if "cards" in header.rules:
        raise InputError("a header holds its cards in full, and cannot name a sheet", file, 1)
    if "base" in header.rules and "base" not in game.keys:
        raise InputError("a header holds its rules in full, and cannot name a base", file, 1)
    edits = [Edit(key, value, file, 1) for key, value in header.rules.items()]
    return edited(game, Rules(game.name, former, _cards_of(game, header.cards, file)), edits)


def _cards_of(game: Game, rows: Sequence[dict[str, Value]], file: str) -> tuple[Card, ...]:
    if game.sheet is None:
        return game.cards
    # A header leaves out each field that has its default, such as no points or one copy.
    fields = msgspec.structs.fields(game.sheet.card)
    defaults = {f.name: f.default for f in fields if f.default is not msgspec.NODEFAULT}
    if unknown := {column for row in rows for column in row} - {field.name for field in fields}:
        hint = suggest(min(unknown), game.sheet.columns)
        raise InputError(f"a card has no field {quoted(min(unknown))}{hint}", file, 1)
    cells = ({key: cell_text(cell) for key, cell in (defaults | row).items()} for row in rows)
    return read_cards(game.sheet, (Row(row, file, 1) for row in cells), file)
