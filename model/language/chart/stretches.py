"""The fast runner's form of a point: the same lines, made to ask and to log for themselves.

That saves four calls an answer, and a question that comes round again, as in a deal or a trick,
becomes one loop. It is what lets a rulebook match a game written by hand. Tests hold it to the
reference runner, which never uses it.
"""

import re
from collections.abc import Iterator, Mapping, Sequence

from rulechart.events import limits

RESTED = f" t.work = {limits.WORK:d}"
STAMP = "seq=(seq := seq + 1), transition=step"
_LOGGED = "e.apply(t); e.seq = seq = seq + 1; e.transition = step; log(e)"

Tuned = Mapping[str, Sequence[str]]
"""For a line that yields an event: a test, and lines that apply and log it if that holds."""


def stretch(
    point: int, kept: str, question: Sequence[str], lines: Sequence[str], tuned: Tuned
) -> Iterator[str]:
    """The function returns the fuel that is left, or its complement if a player pauses the game."""
    yield f"def r{point:d}(t, run, players, step, again, seq, fuel):"
    yield f" {kept} = t.live"
    yield " log, took = run.events.append, run.trail.append"
    yield " try:"
    yield "  while True:"
    yield from (f"   {line}" for line in question)
    yield "   took(step); lap = False"
    yield from (f"  {line}" for line in _logging(point, lines, tuned))
    yield " except KeyError: nobody()"


def asking(seat: str | None, options: Sequence[str]) -> Iterator[str]:
    """With no `seat`, chance is asked. `options` are the lines that return them."""
    yield (
        "player = players.get(CHANCE)" if seat is None else f"player = players.get(seat := {seat})"
    )
    yield "while True:"
    for line in options:
        yield re.sub(r"return (.*)", r"options = \1; break", line)
    yield "if player is None or (index := player(run, options)) is None: return ~fuel"
    yield "words, run._prompt = options[index], None"
    if seat is not None:
        yield "if len(options) > 1: run.decisions += 1"
        yield f"log(Decision(seat, words, crc32('\\n'.join(options).encode()), {STAMP}))"


def _logging(point: int, lines: Sequence[str], tuned: Tuned) -> Iterator[str]:
    loops: list[str] = []
    for line in lines:
        text = line.lstrip()
        pad = line[: -len(text)]
        while loops and len(pad) <= len(loops[-1]):
            yield f"{loops.pop()}if lap: {'break' if loops else 'continue'}"
        if text in tuned:
            test, *quick = tuned[text]
            yield from (f"{pad}if {test}:", *(f"{pad} {each}" for each in quick), f"{pad}else:")
            pad += " "
        if text.startswith("yield from "):
            yield f"{pad}for e in {text.removeprefix('yield from ')}: {_LOGGED}"
        elif text.startswith("yield "):
            yield f"{pad}e = {text.removeprefix('yield ')}; {_LOGGED}"
        elif text == f"t.next = {point:d}":
            onward = "lap = True; break" if loops else "continue"
            yield f"{pad}if fuel > 2 and seq < {limits.EVENTS:d} and again:"
            yield f"{pad} took(again); fuel -= 2; {onward}"
            yield line
        else:
            yield re.sub(r"\breturn$", "return fuel", line)
        loops += [pad] * text.startswith("while ")
