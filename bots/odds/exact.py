"""Chances as fractions: every position that can come is listed, and loops are solved."""

from collections import Counter
from collections.abc import Iterator, Mapping
from fractions import Fraction

from rulechart.bots.odds.horizon import ENDLESS, Standing
from rulechart.model.chart.tactics import Tactics
from rulechart.model.runners.run import Run

POSITIONS, CARDS = 10_000, 400_000
"""Past so many positions, or so many cards in them all, the chances are sampled."""

Row = dict[int | str, Fraction]
"""The chance of going on to each position, by number, or to each result."""


class _TooMany(Exception):
    """Or a seat's bot goes by luck of its own, which cannot be listed."""


def exact_chances(run: Run, kinds: Mapping[str, str], until: str) -> dict[str, Fraction] | None:
    """`kinds` has each seat's kind of bot. None if the positions cannot all be listed."""
    try:
        rows = _rows(run, kinds, until)
    except _TooMany:
        return None
    return {str(result): chance for result, chance in _solved(rows).items()}


def _rows(start: Run, kinds: Mapping[str, str], until: str) -> list[Row]:
    numbers: dict[object, int] = {(start.key(), Standing()): 0}
    waiting, rows = [(0, start, Standing())], [Row()]
    cards = sum(card.count for card in start.chart.rules.cards)
    while waiting:
        number, run, standing = waiting.pop()
        for answer, chance in _answers(run, kinds):
            (after := run.copy()).answer(answer)
            _ = after.prompt  # A seat with no move halts the game only once it is asked.
            now = standing.after(after.events, until)
            to = now.result if now.is_final else numbers.setdefault((after.key(), now), len(rows))
            if isinstance(to, int) and to == len(rows):
                waiting.append((to, after, now))
                rows.append({})
            rows[number][to] = rows[number].get(to, 0) + chance
        if len(rows) > POSITIONS or len(rows) * cards > CARDS:
            raise _TooMany
    return rows


def _answers(run: Run, kinds: Mapping[str, str]) -> Iterator[tuple[str, Fraction]]:
    prompt = run.prompt
    assert prompt is not None
    options, policy = prompt.options, run.chart.game.greedy
    kind = kinds.get(prompt.who, "random") if len(options) > 1 else "random"
    if kind == "greedy" and isinstance(policy, Tactics):
        options = (policy.pick(run.table, prompt.who, options),)
    elif kind == "search" or (kind == "greedy" and policy is not None):
        raise _TooMany
    for answer, weight in Counter(options).items():
        yield answer, Fraction(weight, len(options))


def _solved(rows: list[Row]) -> Row:
    """Each position is put in terms of results and of those not yet done, deepest first.

    One that can come round again keeps the proportions of its other ways out.
    """
    done: dict[int, int] = {}
    for number in _deepest_first(rows):
        row = rows[number]
        while known := [to for to in row if isinstance(to, int) and to in done]:
            chance = row.pop(to := min(known, key=done.__getitem__))
            for onward, share in rows[to].items():
                row[onward] = row.get(onward, 0) + chance * share
        if again := row.pop(number, 0):
            rows[number] = {to: p / (1 - again) for to, p in row.items()} or {ENDLESS: Fraction(1)}
        done[number] = len(done)
    return rows[0]


def _deepest_first(rows: list[Row]) -> list[int]:
    order, seen, path = [], {0}, [(0, iter(rows[0]))]
    while path:
        onward = next((to for to in path[-1][1] if isinstance(to, int) and to not in seen), None)
        if onward is None:
            order.append(path.pop()[0])
        else:
            seen.add(onward)
            path.append((onward, iter(rows[onward])))
    return order
