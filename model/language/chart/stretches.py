"""A question that comes round again, as a deal or a trick does, as one loop for the fast runner.

The loop is made from the very lines of the point's own functions. It asks the player and logs each
event itself, which saves four calls an answer: that is what lets a rulebook match a game written
by hand. Tests hold it to the reference runner, which never uses it.
"""

import re
from collections.abc import Iterator, Mapping, Sequence

from rulechart.events import limits

_LOGGED = "e.seq = seq = seq + 1; e.transition = step; log(e)"


def stretch(
    point: int,
    kept: str,
    seat: str | None,
    options: Sequence[str],
    answer: Sequence[str],
    tuned: Mapping[str, Sequence[str]],
) -> Iterator[str]:
    """With no `seat`, chance is asked. `tuned` has lines that make and apply an event `e` at once.

    The function returns the fuel that is left, or its complement if a player pauses the game.
    """
    yield f"def r{point:d}(t, run, players, step, again, seq, fuel):"
    yield f" {kept} = t.live"
    yield " log, took, player = run.events.append, run.trail.append, players.get(CHANCE)"
    yield " try:"
    yield "  while True:"
    if seat is not None:
        yield f"   seat = {seat}; player = players.get(seat)"
    yield "   while True:"
    for line in options:
        yield "   " + re.sub(r"return (.*)", r"options = \1; break", line)
    yield "   if player is None or (index := player(run, options)) is None: return ~fuel"
    yield "   words, run._prompt, lap = options[index], None, False"
    if seat is not None:
        yield "   if len(options) > 1: run.decisions += 1"
        yield "   e = Decision(seat, words, crc32('\\n'.join(options).encode())); " + _LOGGED
    yield "   took(step)"
    yield from (f"  {line}" for line in _answered(point, answer, tuned))
    yield " except KeyError: nobody()"


def _answered(
    point: int, lines: Sequence[str], tuned: Mapping[str, Sequence[str]]
) -> Iterator[str]:
    loops: list[str] = []
    for line in lines:
        text = line.lstrip()
        pad = line[: -len(text)]
        while loops and len(pad) <= len(loops[-1]):
            yield f"{loops.pop()}if lap: {'break' if loops else 'continue'}"
        if text in tuned:
            yield from (pad + each for each in (*tuned[text], _LOGGED))
        elif text.startswith("yield from "):
            yield f"{pad}for e in {text.removeprefix('yield from ')}: e.apply(t); {_LOGGED}"
        elif text.startswith("yield "):
            yield f"{pad}e = {text.removeprefix('yield ')}; e.apply(t); {_LOGGED}"
        elif text == f"t.next = {point:d}":
            onward = "lap = True; break" if loops else "continue"
            yield f"{pad}if fuel > 2 and seq < {limits.EVENTS:d} and again:"
            yield f"{pad} took(again); fuel -= 2; {onward}"
            yield line
        else:
            yield f"{pad}return fuel" if text == "return" else line
        loops += [pad] * text.startswith("while ")
