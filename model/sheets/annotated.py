"""A card sheet that is read from the annotations of its card class."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from msgspec.structs import FieldInfo, fields

from rulechart.model.chart.cards import Card, Row, Sheet

_LARGEST = 10**9


def sheet_of(card: type[Card], path: str | Path, *, decks: Iterable[str] = ()) -> Sheet:
    """Each field is a column: `int`, `str`, `Literal[...]` or `tuple[str, ...]`.

    A field with no default is a column that the sheet must have. `decks` names every deck that
    the game uses, and any other in a sheet is then an error.
    """
    columns = fields(card)

    def read(row: Row) -> Card:
        return card(**{column.name: _cell(row, column) for column in columns})

    required = tuple(each.name for each in columns if each.required and each.name != "count")
    texts = (each for each in columns if each.type is not int and each.name != "deck")
    free = tuple(each.name for each in texts if get_origin(each.type) is not Literal)
    named = (decks,) if isinstance(decks, str) else tuple(decks)
    return Sheet(Path(path), card, required, read, decks=named, free=free)


def _cell(row: Row, column: FieldInfo) -> Any:
    name, kind = column.name, column.type
    if name in ("deck", "name"):
        return row.name(name)
    if name == "count":
        return row.count(1 if column.required else column.default)
    if kind is int:
        return row.number(name, -_LARGEST, _LARGEST, None if column.required else column.default)
    if get_origin(kind) is tuple:
        return tuple(row.items(name))
    text = row.text(name, needed=column.required)
    if text and get_origin(kind) is Literal:
        return row.word(text, get_args(kind), name)
    return text if text or column.required else column.default
