"""What the release numbered for learning agents: the two games' moves, and their questions."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from rulechart.model.chart.ruleset import Rules
from rulechart.model.runners.run import Run

_QUESTIONS = {
    "motu": {
        "keep": "turn.redraw.choosing",
        "done": "turn.battle.playing.choosing",
        "whip": "turn.battle.whip.aiming",
        "drop": "turn.battle.whip.dropping",
    },
    "winx": {
        "pass": "turn.magix.choosing",
        "done": "turn.actions.choosing",
        "fail": "turn.actions.trying",
        "keep": "turn.discarding",
    },
}
"""Each state that asked a seat, by the first word of its last move."""
_EFFECT = re.compile(r"|(boost|draw) \d+|reroll|hold ring|rescue|wild")


def states(rules: Rules) -> list[str]:
    is_tried = rules.values.get("power_play") != "always_succeeds"
    return [state for verb, state in _QUESTIONS[rules.game].items() if verb != "fail" or is_tried]


def state_of(run: Run) -> str:
    last = run.prompt.options[-1] if run.prompt else ""
    return _QUESTIONS[run.chart.game.name].get(last.partition(" ")[0], "")


def moves(rules: Rules) -> list[str] | None:
    """In the order of their numbers. None if a card makes a move that the release did not have."""
    cards: Sequence[Any] = rules.cards
    if rules.game == "motu":
        is_new = any("return" in str(card.ability).lower() for card in cards)
    else:
        is_new = not all(_EFFECT.fullmatch(card.effect) for card in cards)
    return None if is_new else sorted({*(_motu if rules.game == "motu" else _winx)(rules)})


def _motu(rules: Rules) -> Iterator[str]:
    cards: Sequence[Any] = rules.cards
    yield from ("keep", "done")
    for card in cards:
        yield f"discard {card.name}"
        if card.type in ("weapon", "vehicle"):
            heroes = (each for each in cards if (each.deck, each.type) == (card.deck, "hero"))
            yield from (f"attach {card.name} to {hero.name}" for hero in heroes)
        else:
            yield f"play {card.name}"
        if card.type in ("hero", "weapon"):
            yield f"{'whip' if card.type == 'hero' else 'drop'} {card.name}"


def _winx(rules: Rules) -> Iterator[str]:
    cards: Sequence[Any] = rules.cards
    winx = [card for card in cards if card.type in ("winx", "starter")]
    edges = [
        (card.deck, card.name + f" ({copy + 1})" * bool(copy), edge)
        for card in winx
        for copy in range(min(card.count, rules.number("table_limit")))
        for edge in card.edges
    ]
    yield from ("done", "keep", "perform", "fail", "pass")
    yield from (f"play {card.name}" for card in winx)
    for card in cards:
        name, effect = card.name, card.effect
        yield f"discard {name}"
        for deck, label, edge in edges:
            if card.type == "power" and edge == (card.gives or name):
                yield f"put {name} on {label}" if deck == card.deck else f"lend {name} to {label}"
            elif effect == "wild":
                yield f"fill {edge} on {label} with {name}"
        if effect == "rescue":
            yield from (f"rescue {each.name} with {name}" for each in winx)
        for verb in ("boost", "reroll", "draw", "hold the Ring"):
            if effect.startswith(verb.partition(" ")[0]):
                yield f"{verb} with {name}"
