"""Games in the rule language: from their files, from a log, amended, or sent to a worker."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from rulechart.events import limits
from rulechart.events.decoding import decode_text
from rulechart.events.errors import InputError, Problem
from rulechart.events.files import read_bytes, scratch_folder
from rulechart.events.header import Rulebook, Text
from rulechart.events.problems import caution
from rulechart.model.chart.game import Game
from rulechart.model.language.loading import game_of
from rulechart.model.language.plan import LANGUAGE
from rulechart.model.released.tables import with_released_table
from rulechart.model.sheets.reading import split_path


class Edition(Struct, frozen=True):
    """What a game is made from. Its card sheet lies in `folder`; one from a log has none.

    `sheet` is that file's name and content, for a worker that may share no disk.
    """

    rulebook: Rulebook
    strategy: Text | None = None
    folder: Path | None = None
    sheet: tuple[str, bytes] | None = None


def text_at(path: Path) -> Text:
    return Text(str(path), decode_text(read_bytes(path, limits.RULES_BYTES), str(path)))


def strategy_beside(path: Path) -> Text | None:
    strategy = path.with_suffix(".strategy")
    return text_at(strategy) if strategy.is_file() else None


def game_amended_by(text: Text) -> str | None:
    """The name on an amendment's first line. None for any other text."""
    from rulechart.model.language.grammar.lines import words_in

    lines = (words_in(line, text.name, 0) for line in text.text.splitlines())
    first = [word.text for word in next(filter(None, lines), [])]
    return first[1] if first[1:] and first[0] == "amends" else None


def rulebook_at(path: Path) -> Game:
    """Its card sheet and its strategy lie beside it."""
    text = text_at(path)
    rulebook = Rulebook(LANGUAGE, text.name, text.text)
    return game_from(Edition(rulebook, strategy_beside(path), path.parent))


def game_from(edition: Edition) -> Game:
    if edition.sheet is not None:
        edition = replace(edition, folder=_folder_with(edition.folder, *edition.sheet), sheet=None)
    game = with_released_table(game_of(edition.rulebook, edition.folder, edition.strategy))
    # Kept on the game, so that it goes when the game does.
    if edition.folder is not None or "edition" not in vars(game):
        vars(game)["edition"] = edition
    return game


def edition_of(game: Game) -> Edition:
    assert game.rulebook is not None
    edition: Edition = vars(game).get("edition") or Edition(game.rulebook)
    return edition


def amendments_of(game: Game) -> tuple[Text, ...]:
    return game.rulebook.amendments if game.rulebook else ()


def with_amendments(game: Game, amendments: Sequence[Text]) -> Game:
    """The game with just these amendments, in place of its own."""
    if tuple(amendments) == amendments_of(game):
        return game
    if game.rulebook is None:
        cause = f"{game.name} is written in Python, and only a .rules game can be amended"
        raise InputError(f"{cause}; use --set or --rules", amendments[0].name)
    edition = edition_of(game)
    rulebook = replace(edition.rulebook, amendments=tuple(amendments))
    amended = with_strategy_if_it_fits(replace(edition, rulebook=rulebook))
    if edition.strategy is not None and edition_of(amended).strategy is None:
        doubt = "this does not fit the amended rules, so the bots play without it"
        caution(Problem(doubt, edition.strategy.name))
    return amended


def with_strategy_if_it_fits(edition: Edition) -> Game:
    """A strategy may score a move that an amendment, or a log's rulebook, does not have."""
    if edition.strategy is not None and _fits(edition):
        return game_from(edition)
    return game_from(replace(edition, strategy=None))


@lru_cache(maxsize=256)
def _fits(edition: Edition) -> bool:
    with suppress(InputError):
        game_of(edition.rulebook, None, edition.strategy)
        return True
    return False


def lacks_its_cards(game: Game) -> bool:
    """Whether they are in a sheet that is not at hand, as with a rulebook out of a log."""
    return game.rulebook is not None and bool(game.plan.sheet) and not game.cards


def packed(game: Game) -> Edition:
    """The edition with its sheet inside."""
    edition = edition_of(game)
    if edition.folder is None or not game.plan.sheet:
        return edition
    file, _ = split_path(edition.folder / game.plan.sheet)
    return replace(edition, sheet=(file.name, read_bytes(file, limits.TEXT_BYTES)))


def _folder_with(usual: Path | None, name: str, content: bytes) -> Path:
    with suppress(InputError):
        if usual is not None and read_bytes(usual / name, limits.TEXT_BYTES) == content:
            return usual
    return _unpacked(name, content)


@lru_cache(maxsize=64)
def _unpacked(name: str, content: bytes) -> Path:
    return scratch_folder([(name, content)])
