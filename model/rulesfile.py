"""Rules files and `--set`: what users type to change the rules."""

import tomllib
from collections.abc import Iterable
from pathlib import Path

from rulechart.events import limits
from rulechart.events.errors import InputError, quoted
from rulechart.events.files import read_bytes
from rulechart.model.editing import BASES, Edit, base_rules, edited
from rulechart.model.game import Game
from rulechart.model.rules import Rules


def read_value(text: str) -> object:
    """A value as TOML reads it, or the text itself where the quotes were left out."""
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except (ValueError, RecursionError):
        return text.strip()


def read_sets(pairs: Iterable[str]) -> list[Edit]:
    """The edits that `--set KEY=VALUE` flags ask for."""
    edits = []
    for pair in pairs:
        key, equals, value = pair.partition("=")
        if not equals:
            raise InputError(f"write KEY=VALUE, not {quoted(pair)}", "--set")
        edits.append(Edit(key.strip(), read_value(value), "--set"))
    return edits


def load_rules(game: Game, source: str | Path = "default", edits: Iterable[Edit] = ()) -> Rules:
    """`default`, `printed` or a rules file, with the edits on top."""
    if source in BASES:
        return edited(game, base_rules(game, str(source)), edits)
    path = Path(source)
    values = tomllib.loads(read_bytes(path, limits.TEXT_BYTES).decode())
    values.pop("game", None)
    base = base_rules(game, values.pop("base", "default"))
    own = [Edit(key, value, str(path), 0, path.parent) for key, value in values.items()]
    return edited(game, edited(game, base, own), edits)
