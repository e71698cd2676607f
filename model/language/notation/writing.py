"""One seat's steps as lines that read back to the same steps."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from rulechart.events.event import UNKNOWN
from rulechart.model.chart.cards import loose
from rulechart.model.chart.prompt import CHANCE
from rulechart.model.dialect.dialect import Dialect, Step
from rulechart.model.dialect.quoting import in_quotes, sealed, written
from rulechart.model.dialect.spelling import Misread
from rulechart.model.language.notation.customs import is_same_verb, verb_of
from rulechart.model.language.notation.moves import MoveReader
from rulechart.model.language.notation.wordings import Said, third_person
from rulechart.model.language.play.cards import names_in


class Writer:
    """A move's `others` are those that it was picked from, and it must be told from only them."""

    def __init__(self, dialect: Dialect, moves: MoveReader) -> None:
        self.dialect, self.wordings, self.customs = dialect, moves.wordings, moves.customs
        cards = dialect.chart.rules.cards
        self._names = {*self.wordings.cards.names, *names_in(self.customs.plan, cards)}
        self._words = {*self._names, *self.customs.plan.zones, *dialect.chart.seats_on_offer}

    def lines(self, steps: Sequence[Step]) -> Iterator[str]:
        kind, seat = steps[0].kind, steps[0].seat
        if kind == "move":
            yield from self._moves(steps)
        elif kind == "roll" and all(step.card for step in steps):
            rolls = (f"{s.text}{'?' * s.guessed} for {self._quoted(s.card)}" for s in steps)
            yield f"rolls {', '.join(rolls)}"
        elif kind == "roll":
            verb = "picks" if seat == CHANCE else "rolls"
            yield from (f"{verb} {step.text}{'?' * step.guessed}" for step in steps)
        else:
            for zone, group in groupby(steps, lambda step: step.zone):
                place = zone.removeprefix(f"{seat}.").replace(".", "'s ")
                names = (self._quoted(step.text) + "?" * step.guessed for step in group)
                yield f"{kind}s {', '.join(names)}" + f" to {place}" * bool(zone)

    def sealed(self, label: str) -> str:
        """A name as the reader comes to see it."""
        name, copy = self.wordings.apart(label)
        return label if self._quoted(label) == label else sealed(name) + copy

    def _moves(self, steps: Sequence[Step]) -> Iterator[str]:
        """A whole play is one line, and so is a run of moves that might have gone unwritten."""

        def line_of(step: Step) -> str:
            said = self.wordings.named(step.text)
            is_listed = said and said.move.is_unwritten and len(said.move.pattern) == 2
            return (said and self.customs.whole_of(said.move)) or step.verb * bool(is_listed)

        for verb, same in groupby(steps, line_of):
            if verb in self.customs.wholes:
                yield from self._plays(verb, [*same])
                continue
            texts = [self._worded(step) + "?" * step.guessed for step in same]
            opening = f"{texts[0].partition(' ')[0]} "
            if verb and all(text.startswith(opening) for text in texts):
                yield opening + ", ".join(text.removeprefix(opening) for text in texts)
            else:
                yield from texts

    def _plays(self, verb: str, steps: Sequence[Step]) -> Iterator[str]:
        """The order of the moves is kept, so a card attached later is written `Mace on Teela`."""
        chain, end = self.customs.chain(verb), self.customs.nothings[verb]
        groups: list[str] = []
        host = ""
        for step in steps:
            if (said := self.wordings.named(step.text)) is None:
                continue
            if said.move is end:
                nothing = "nothing" if self.dialect.is_nothing(step.seat, "nothing") else "-"
                yield f"{verb} {', '.join(groups) or nothing}"
                groups, host = [], ""
            elif chain and said.move is chain[0] and said.labels[chain[1]] == host:
                groups[-1] += f" + {self._quoted(said.labels[chain[2]])}"
            else:
                forms = (*said.move.written, said.move.pattern)
                own = [form for form in forms if is_same_verb(verb_of(form), verb)]
                form = next((form for form in own if " + " not in form), own[0])
                groups.append(said.worded(form, self._quoted).partition(" ")[2])
                host = "".join(said.labels.values()) if len(said.labels) == 1 else ""
        if groups:
            yield f"{verb} {', '.join(groups)} ..."

    def _worded(self, step: Step) -> str:
        """The first wording that can be read as this move and no other."""
        said = self.wordings.named(step.text)
        if said is None:
            return step.text
        move = said.move
        for pattern in (*move.written, third_person(move.pattern), move.pattern):
            if self._reads_back(step, said, said.worded(pattern, self.sealed)):
                break
        text = said.worded(pattern, self._quoted)
        return f"does {text}" if re.fullmatch(r"(wins?|won)( the game)?\W*", text) else text

    def _reads_back(self, step: Step, said: Said, text: str) -> bool:
        try:
            names = {each.name for each in self.wordings.read(text, step.seat)}
        except Misread:
            return False
        return (names & {*step.others} if step.others else names) == {said.name}

    def _quoted(self, label: str) -> str:
        """One word, such as the ace of spades, is never taken for the `as` between two names."""
        name, copy = self.wordings.apart(label)
        if name == UNKNOWN or name not in self._names:
            return label
        if loose(name) in ("nothing", "none", "nocards", "acard", "and", "with", "plus"):
            return in_quotes(name) + copy
        if copy and self.wordings.cards.exactly(label):
            return in_quotes(name) + copy
        return (name if name.isalnum() else written(name, self._words)) + copy
