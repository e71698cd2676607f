"""Which move a step means, where its words could be several: the rules decide."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from rulechart.events import limits
from rulechart.model.chart.vocabulary import Stop
from rulechart.model.dialect.dialect import Step
from rulechart.model.language.notation.dialect import RulebookDialect
from rulechart.model.language.notation.wordings import Said
from rulechart.model.language.play.copies import name_of
from rulechart.model.language.play.refusals import ruled_out
from rulechart.model.language.play.stops import Unsettled
from rulechart.model.runners.run import Run


def moves_meant(step: Step, run: Run, dialect: RulebookDialect) -> list[str]:
    """The legal moves that a step could be."""
    options = run.prompt.options if run.prompt else ()
    if not step.joint:
        return dialect.options_meant(step, options)
    if step.joint == "first" and step.text in options:
        return [step.text]
    attached = _on_offer(step.others, run)
    if attached in options:
        return [attached]
    is_apart = step.joint == "and" or not attached or not _could_carry(step, run, dialect)
    return [step.text] * (step.text in options and is_apart)


def move_refused(step: Step, run: Run) -> str:
    """Of the moves that a step could be, the one that a rule bars here; or empty."""
    is_rider = step.joint in ("+", "and")
    return _on_offer([*step.others, step.text] if is_rider else [step.text, *step.others], run)


def moves_if_held(step: Step, run: Run, dialect: RulebookDialect) -> list[str]:
    """The moves that a step could be, were their cards among those that nobody noted."""
    found = []
    for name in (step.text, *step.others)[: limits.PROBLEMS]:
        trial = run.copy()
        table: Any = trial.table
        for card, zone in dialect.cards_in(step.seat, name):
            if zone in table.piles and table.kit.zones[zone].viewer:
                homes = ((copy, table.where(copy)) for copy in table.kit.copies_of.get(card, ()))
                spare = [(c, at) for c, at in homes if at and not table.kit.zones[at].ordered]
                if spare and card not in map(name_of, table.piles[zone]):
                    table.shift([spare[0][0]], spare[0][1], zone, "")
        trial.reconsider()
        found += [name] * bool(trial.prompt and name in trial.prompt.options)
    return found


def hangs_on_the_hand(step: Step | None, run: Run, dialect: RulebookDialect) -> bool:
    """Whether a refused move would be legal if the seat held no other card."""
    if step is None or step.kind != "move" or step.joint:
        return step is not None and step.kind == "show"
    trial, needs = run.copy(), dialect.cards_in(step.seat, step.text)
    table: Any = trial.table
    for key, pile in table.piles.items():
        if table.kit.zones[key].viewer == step.seat and not table.kit.zones[key].ordered:
            pile[:] = [card for card in pile if (name_of(card), key) in needs]
    table.offer = None
    trial.reconsider()
    return bool(moves_meant(step, trial, dialect))


def _on_offer(names: Sequence[str], run: Run) -> str:
    """The first that is legal, or would be but for a ban."""
    options = run.prompt.options if run.prompt else ()
    if not names or names[0] in options:
        return "".join(names[:1])
    kit: Any = run.chart.kit
    barred: set[str] = set()
    with suppress(Stop, Unsettled, KeyError):
        state = next(each for each in kit.plan.states if each.path == run.state)
        table: Any = run.table
        barred = {name for name, _, _ in ruled_out(table, state)}
    fits = (name for name in names if name in options or re.sub(r" \(\d+\)", "", name) in barred)
    return next(fits, "")


def _could_carry(step: Step, run: Run, dialect: RulebookDialect) -> bool:
    """Whether the card, played alone, is one that others are attached to. `A + B` is not that."""
    trial, chain = run.copy(), dialect.customs.chain(step.verb)
    if chain is None or run.prompt is None or step.text not in run.prompt.options:
        return False
    trial.answer(step.text)
    table: Any = trial.table
    (move, host, card), (_, zone) = chain, dialect.cards_in(step.seat, step.text)[0]
    held = map(name_of, table.piles.get(zone, ()))
    return bool(_on_offer([Said(move, {host: step.card, card: c}).name for c in held], trial))
