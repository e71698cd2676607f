"""A card sheet that is read from the annotations of its card class."""

from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from msgspec.structs import FieldInfo, fields

from rulechart.events import limits
from rulechart.model.cards import Card, Row, Sheet

_LARGEST = 10**9


def sheet_of(card: type[Card], path: str | Path) -> Sheet:
    """Each field is a column: `int`, `str`, `Literal[...]` or `tuple[str, ...]`.

    A field with no default is a column that the sheet must have.
    """
    columns = fields(card)

    def read(row: Row) -> Card:
        return card(**{column.name: _cell(row, column) for column in columns})

    required = tuple(column.name for column in columns if column.required)
    return Sheet(Path(path), card, required, read)


def _cell(row: Row, column: FieldInfo) -> Any:
    name, kind = column.name, column.type
    if name in ("deck", "name"):
        return row.name(name)
    if kind is int:
        low, high = (0, limits.COPIES) if name == "count" else (-_LARGEST, _LARGEST)
        return row.number(name, low, high, None if column.required else column.default)
    if get_origin(kind) is tuple:
        return tuple(row.items(name))
    text = row.text(name, needed=column.required)
    if text and get_origin(kind) is Literal:
        return row.word(text, get_args(kind), name)
    return text if text or column.required else column.default
