"""The commonest effects, spelt out where the zones show that most of the general way is idle.

Each is a test, and then lines that do what `Tabletop.shift` or the event would, and log the event.
`BARE` says that no card has a copy, a variable or a load.
"""

from rulechart.model.language import core, plan
from rulechart.model.language.chart.stretches import STAMP
from rulechart.model.language.core import Expr


def _zone(made: plan.Plan, zone: Expr) -> tuple[str, bool, bool] | None:
    """Who sees it, whether it is ordered and whether it is a seat's, if that is known."""
    kinds = {(z.seen_by, z.ordered, z.each_seat) for z in map(made.zones.__getitem__, zone.among)}
    return kinds.pop() if len(kinds) == 1 else None


def draw(made: plan.Plan, ask: core.Ask, source: str, to: str) -> list[str]:
    """From a shuffled pile that nobody sees to a hand, which the question left in `goal`."""
    origin = _zone(made, ask.source)
    if origin is None or origin[0] != "nobody" or _zone(made, ask.to) != ("seat", False, True):
        return []
    card, own = f"v{ask.into.value:d}", ask.to.args[0] if ask.to.op == "seat_zone" else None
    seat = f"v{own.value:d}" if own and own.op == "local" else f"ZONES[{to}].seat"
    unknown = f"not t.known or t.known.keys().isdisjoint(t.piles[{source}])"
    return [
        f"(BARE or not ({card} in t.loads or {card} in t.marks)) and ({unknown})",
        f"if (way := ({source}, {to})) not in t.mixed: t.mixed |= {{way}}",
        "if PLAIN: del options[index]",
        f"else: t.piles[{source}].remove({card}); SEEN[{card}] = way[1]",
        f"insort(goal, {card}, key=RANK)",
        *[f"if t.played_by: t.played_by.pop({card}, None)"] * made.tracks_players,
        f"log(CardDrawn({seat}, words, {source}, way[1], {STAMP}))",
    ]


def play(made: plan.Plan, do: core.Do, args: list[str]) -> list[str]:
    """From where it was picked to a row in the middle."""
    me, _, _, words, quiet, card, home, to = args
    if _zone(made, do.args[-1]) != ("everyone", True, False):
        return []
    if any(made.zones[name].looks_like for name in do.args[-2].among):
        return []
    fields = f"{me}, {words}, {card}, home, {to}, DECKS[{card}], 0, None, {quiet}"
    return [
        f"BARE and {card} not in t.known",
        f"t.piles[home := {home}].remove({card}); t.piles[{to}].append({card})",
        *[f"t.played_by[{card}] = {me}"] * made.tracks_players,
        f"log(CardPlayed({fields}, {STAMP}))",
    ]


def put(made: plan.Plan, do: core.Do, args: list[str]) -> list[str]:
    """All of an open zone to a seat's open pile."""
    me, _, home, to, quiet = args
    is_whole = do.args[1].op == "pile" and do.args[1].args[0] == do.args[2]
    origin, goal = _zone(made, do.args[2]), _zone(made, do.args[3])
    if not (is_whole and origin and origin[0] == "everyone" and goal == ("everyone", False, True)):
        return []
    return [
        f"BARE and {to} in t.piles and {home} != {to} and (pile := t.piles[{home}])",
        "spend(t, cost_of_moving(len(pile), len(pile)))",
        f"log(CardsMoved(tuple(pile), {home}, {to}, {me} or '', quiet={quiet}, {STAMP}))",
        "for card in pile: t.played_by.pop(card, None)",
        f"goal = t.piles[{to}]; goal += pile; goal.sort(key=RANK); pile.clear()",
    ]
