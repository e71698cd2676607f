"""Games in the rule language, from their files."""

from pathlib import Path

from rulechart.events import limits
from rulechart.events.decoding import decode_text
from rulechart.events.files import read_bytes
from rulechart.events.header import Rulebook, Text
from rulechart.model.chart.game import Game
from rulechart.model.language.loading import game_of
from rulechart.model.language.plan import LANGUAGE


def text_at(path: Path) -> Text:
    return Text(str(path), decode_text(read_bytes(path, limits.RULES_BYTES), str(path)))


def rulebook_at(path: Path) -> Game:
    """Its card sheet and its strategy lie beside it."""
    text, strategy = text_at(path), path.with_suffix(".strategy")
    rulebook = Rulebook(LANGUAGE, text.name, text.text)
    return game_of(rulebook, path.parent, text_at(strategy) if strategy.is_file() else None)
