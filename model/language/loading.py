"""From the texts of a rulebook to its game. Each is compiled once, and the compiler is imported
only if the cache does not have it."""

from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from rulechart.events.errors import InputError
from rulechart.events.header import Rulebook, Text
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.game import Game
from rulechart.model.language import cache
from rulechart.model.language.plan import LANGUAGE
from rulechart.model.language.play.game import game_from
from rulechart.model.language.play.kit import Artifact


def game_of(rulebook: Rulebook, folder: Path | None = None, strategy: Text | None = None) -> Game:
    """`folder` is where the rulebook's card sheet lies. A rulebook inside a log has none."""
    compiled = _compiled(rulebook, strategy)
    sheet = folder / compiled.plan.sheet if folder and compiled.plan.sheet else None
    try:
        stat = sheet and (sheet.stat().st_mtime_ns, sheet.stat().st_size)
    except OSError:
        stat = None
    return _game(compiled, rulebook, folder if sheet else None, stat)


@lru_cache(maxsize=64)
def _game(compiled: Artifact, rulebook: Rulebook, folder: Path | None, stat: object) -> Game:
    return replace(game_from(compiled, rulebook, folder), notation=_dialect)


def _dialect(chart: Chart) -> object:
    from rulechart.model.language.notation.dialect import RulebookDialect

    return RulebookDialect(chart)


@lru_cache(maxsize=256)
def _compiled(rulebook: Rulebook, strategy: Text | None) -> Artifact:
    if rulebook.language != LANGUAGE:
        cause = f"this is version {rulebook.language} of the rule language; upgrade rulechart"
        raise InputError(cause, rulebook.name)
    texts = [Text(rulebook.name, rulebook.text), *rulebook.amendments]
    # Mistakes name their file, so two texts of one name are told apart.
    names = [text.name for text in texts]
    texts = [
        Text(n + f" ({at})" * (n in names[:at]), t.text)
        for at, (n, t) in enumerate(zip(names, texts, strict=True))
    ]
    key = cache.key_of(
        [
            [text.text.encode(errors="replace") for text in texts],
            strategy and strategy.text.encode(errors="replace"),
        ]
    )
    if (found := cache.kept(key)) is None:
        from rulechart.model.language.compiler import compile_texts

        cache.keep(key, *(found := compile_texts(texts, strategy)))
    files = [text.name for text in (*texts, *filter(None, [strategy]))]
    return Artifact(*found, files, _event_classes(key), partial(_compiled, rulebook, strategy))


@lru_cache(maxsize=256)
def _event_classes(key: object) -> dict[str, Any]:
    """One set for each text, so that an event read from a log equals the one that was played."""
    return {}
