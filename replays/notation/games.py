"""Several games in one file. Each starts at its `game:` line, or at the title above that."""

from contextlib import suppress
from functools import lru_cache
from itertools import pairwise

from rulechart.events.decoding import decode_text
from rulechart.events.errors import InputError
from rulechart.model.dialect.dialect import dialect_of
from rulechart.replays.notation.heading import Heading
from rulechart.replays.notation.lines import Line, read_lines
from rulechart.replays.notation.notes import is_play
from rulechart.replays.record import GameSpec


@lru_cache(maxsize=2)
def games_in(data: bytes, file: str, game: GameSpec = None) -> list[bytes]:
    """The text of each, with the lines above it blank, so that each line keeps its number."""
    lines = read_lines(data, file)
    heads = [at for at, line in enumerate(lines) if line.key == "game"]
    starts = [0]
    for last, head in pairwise(heads):
        if (
            any(not line.key or " " not in line.key for line in lines[last + 1 : head])
            or lines[head].gap
        ):
            starts.append(head - _has_title(lines[starts[-1] : head], file, game))
    if not starts[1:]:
        return [data]
    texts = decode_text(data, file).split("\n")
    firsts = [0, *(lines[at].number - 1 - lines[at].gap for at in starts[1:]), len(texts)]
    return [
        ("\n" * first + "\n".join(texts[first:end])).encode() for first, end in pairwise(firsts)
    ]


def _has_title(above: list[Line], file: str, game: GameSpec) -> bool:
    """The last line above stands apart from the game before, and is no line of its play."""
    if not above[1:] or not above[-1].gap:
        return False
    with suppress(InputError):
        heading = Heading(above[:-1], file, game)
        seats = heading.header(heading.chart).seats
        return not is_play(above[-1], dialect_of(heading.chart), seats, or_end=True)
    return False
