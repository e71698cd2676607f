"""What a rulebook's `written` and `unwritten` lines mean for the notes of its game."""

import re

from rulechart.model.dialect.spelling import stems
from rulechart.model.language.plan import Move, Pattern, Plan


def verb_of(pattern: Pattern) -> str:
    return pattern[0].partition(" ")[0].lower() if isinstance(pattern[0], str) else ""


def is_same_verb(one: str, other: str) -> bool:
    return bool(one and other) and not {*stems(one)}.isdisjoint(stems(other))


class Customs:
    """
    `forms` are the wordings that a line is matched with.
    `nothings` has each move that is written like `discards nothing`, by that verb.
    `passes` name nothing and may be left out. `extras` name a card, and may be inferred.
    `wholes` are the verbs whose line is a whole play, which ends with the verb's nothing.
    `waits` are the verbs of moves that are offered again and again, until one is taken.
    """

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        moves = plan.moves.values()
        every = [(move, form) for move in moves for form in (move.pattern, *move.written)]
        self.nothings = {
            verb_of(form): move
            for move, form in every
            if form is not move.pattern and re.fullmatch(r"\w+ nothing", "".join(map(str, form)))
        }
        self.forms = [
            (move, form)
            for move, form in every
            if form is move.pattern or self.nothings.get(verb_of(form)) is not move
        ]
        unwritten = [move for move in moves if move.is_unwritten]
        self.passes = tuple(str(move.pattern[0]) for move in unwritten if len(move.pattern) == 1)
        self.extras = {move.verb for move in unwritten if len(move.pattern) > 1}
        self.wholes = [verb for verb, move in self.nothings.items() if not move.is_unwritten]
        asked = [
            (state.path, [plan.moves[name] for name in plan.menus[state.menu].moves])
            for state in plan.states
            if state.kind == "choice"
        ]
        called = {phase.sequence for phase in plan.phases.values()}
        self.windows = {
            move.verb: move
            for path, menu in asked
            if path.partition(".")[0] in called and any(each in unwritten for each in menu)
            for move in menu
        }
        """The moves that a sequence offers, where it may be passed."""
        self.waits = tuple(verb for verb, move in self.windows.items() if len(move.pattern) > 1)

    def whole(self, verb: str) -> str:
        """The verb of a whole play, if this is a form of one."""
        return next((each for each in self.wholes if is_same_verb(each, verb)), "")

    def whole_of(self, move: Move) -> str:
        """The verb of the whole play that a move is a part or the end of, if any."""
        verbs = (self.whole(verb_of(form)) for form in (move.pattern, *move.written))
        return next(filter(None, verbs), "")

    def chain(self, verb: str) -> tuple[Move, int, int] | None:
        """The move that is written `VERB A + B`, and those two slots."""
        for move, form in self.forms:
            match form:
                case [str(), int(host), " + ", int(card)] if is_same_verb(verb_of(form), verb):
                    return move, host, card
        return None

    def home(self, move: Move, at: int) -> str:
        """The zone that a move's card is picked from, as far as can be told; or empty."""
        slot, plan = move.slots[at], self.plan
        if slot.zone or slot.name == "this":
            return slot.zone or "".join(plan.ability_zones[:1])
        private = (name for name, zone in plan.zones.items() if zone.seen_by == "seat")
        return next(private, "") if move.is_unwritten else ""

    def is_held(self, move: Move, at: int) -> bool:
        zone = self.plan.zones.get(self.home(move, at))
        return zone is not None and zone.seen_by == "seat"
