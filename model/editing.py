"""Making rule sets: the two bases, and edits on top of them."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path

from msgspec import Struct

from rulechart.events.errors import InputError, Problem, quoted, suggest
from rulechart.events.header import Header, Value
from rulechart.model.cards import Card, Row, cell_text, read_cards
from rulechart.model.game import Game
from rulechart.model.rulebook import OPEN, Ruling, Setting
from rulechart.model.rules import Rules
from rulechart.model.sheets import load_cards

BASES = ("default", "printed")


class Edit(Struct, frozen=True):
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
    cards = game.cards if game.sheet is None else load_cards(game.sheet, game.sheet.path)
    return Rules(game.name, values, cards)


def edited(game: Game, rules: Rules, edits: Iterable[Edit]) -> Rules:
    """The rules with the edits made, or an InputError that lists every bad edit."""
    groups = {setting.group for setting in game.all_settings if setting.group}
    values, cards, sheet = dict(rules.values), rules.cards, ""
    problems: list[Problem] = []
    # A group comes first, so that `bonus_spy` wins over `bonus` wherever it is written.
    ordered = sorted(edits, key=lambda edit: edit.key not in groups)
    for edit in ordered:
        try:
            if edit.key == "cards" and game.sheet is not None:
                if not isinstance(edit.value, str | Path) or not str(edit.value):
                    raise ValueError("cards must be the path of a card sheet")
                sheet = str(edit.folder / edit.value)
                cards = load_cards(game.sheet, Path(sheet))
            else:
                values.update(_read(game, edit.key, edit.value))
        except ValueError as error:
            problems.append(Problem(str(error), edit.file, edit.line))
        except InputError as error:
            problems.extend(error.problems)
    result = Rules(game.name, values, cards)
    if not problems:
        place = sheet or (ordered[-1].file if ordered else "")
        problems.extend(Problem(fault, place) for fault in game.faults(result))
    if problems:
        raise InputError.of(problems)
    return result


def _read(game: Game, key: str, value: object) -> dict[str, Value]:
    for ruling in game.rulings:
        if ruling.key == key:
            return {key: _option(ruling, value)}
    settings = [each for each in game.all_settings if key in (each.key, each.group) and key]
    if not settings:
        raise ValueError(f"{game.name} has no key {quoted(key)}{suggest(key, game.keys)}")
    return {setting.key: _setting(setting, key, value) for setting in settings}


def _option(ruling: Ruling, value: object) -> str:
    typed = re.sub(r"[\s-]+", "_", str(value).strip().lower())
    known = [*ruling.options, OPEN]
    for option in known:
        if option.lower() == typed:
            return option
    raise ValueError(f"{ruling.key} has no option {quoted(value)}{suggest(typed, known)}")


def _setting(setting: Setting, key: str, value: object) -> Value:
    text = str(value).strip()
    if isinstance(setting.default, bool):
        if text.lower() not in ("true", "false", "on", "off", "yes", "no"):
            raise ValueError(f"{key} must be true or false, not {quoted(value)}")
        return text.lower() in ("true", "on", "yes")
    if isinstance(setting.default, int):
        whole = re.fullmatch(r"([+-]?[0-9]{1,18})(?:\.0)?", text)
        if whole is None:
            raise ValueError(f"{key} must be a whole number, not {quoted(value)}")
        if not setting.low <= int(whole[1]) <= setting.high:
            raise ValueError(f"{key} must be from {setting.low} to {setting.high}, not {text}")
        return int(whole[1])
    if isinstance(setting.default, tuple):
        items = value if isinstance(value, list | tuple) else re.split("[,;]", text.strip("[]"))
        if not setting.low <= len(items) <= setting.high:
            raise ValueError(f"{key} must list from {setting.low} to {setting.high} items")
        return tuple((setting.item or str)(str(item).strip()) for item in items)
    return text


def rules_of(game: Game, header: Header, file: str) -> Rules:
    """The rules that a log was played under. They are checked like any user's."""
    former: dict[str, Value] = {r.key: r.formerly or r.default for r in game.rulings}
    for setting in game.all_settings:
        former[setting.key] = setting.default if setting.formerly is None else setting.formerly
    if "cards" in header.rules:
        raise InputError("a header holds its cards in full, and cannot name a sheet", file, 1)
    edits = [Edit(key, value, file, 1) for key, value in header.rules.items()]
    return edited(game, Rules(game.name, former, _cards_of(game, header.cards, file)), edits)


def _cards_of(game: Game, rows: Sequence[dict[str, Value]], file: str) -> tuple[Card, ...]:
    if game.sheet is None:
        return game.cards
    cells = [{"count": "1", **{key: cell_text(cell) for key, cell in row.items()}} for row in rows]
    return read_cards(game.sheet, [Row(row, file, 1) for row in cells], file)
