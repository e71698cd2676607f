"""A card's cell, read as the rulebook's phrases; and the abilities that are acting."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from rulechart.events.errors import quoted, suggest
from rulechart.model.chart.cards import Card, Names, loose
from rulechart.model.language import plan

Use = tuple[int, tuple[Any, ...]]
"""A phrase by its number, and what fills its slots."""
Part = tuple[int, tuple[Any, ...], int, tuple[Any, ...], int, tuple[Any, ...], str]
"""One ability: its effect, its trigger and its condition, and then its words."""

_NO_PHRASE: Use = (-1, ())
_COUNTS = "no one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_NUMBER = rf"([+-]? ?[0-9]{{1,9}}|an?|{'|'.join(_COUNTS)})"
_LONGEST = 200


def word_for(text: str) -> str:
    """A trait as the rules name it."""
    return "_".join(text.casefold().replace("-", " ").split())


def wording(phrase: plan.Phrase, pattern: plan.Pattern) -> str:
    """With its slots in capitals."""
    words = ["CARD" if each.type == "card" else each.name.upper() for each in phrase.slots]
    return "".join(piece if isinstance(piece, str) else words[piece] for piece in pattern)


def singulars(word: str) -> list[str]:
    return [word, *(re.sub(*each, word) for each in (("s$", ""), ("es$", ""), ("ies$", "y")))]


def _either_number(word: str) -> str:
    if not word.isalpha() or len(word) < 3:
        return re.escape(word)
    stem = re.sub("(ies|y)$|(?<=[sxzho])es$|(?<!s)s$", "", word)
    return f"{re.escape(stem)}(?:e?s|y|ies)?"


class Phrasebook:
    def __init__(self, made: plan.Plan, cards: Sequence[Card], kinds: Sequence[str]) -> None:
        self.plan, self.names = made, Names(card.name for card in cards)
        decks = {card.deck for card in cards}
        self.decks = {deck: Names(c.name for c in cards if c.deck == deck) for deck in decks}
        self.own = self.names
        spelt = (pair for column in made.columns.values() for pair in column.spellings.items())
        self.kinds = {loose(text): kind for text, kind in spelt if len(text) > 1}
        self.kinds |= {loose(kind): kind for kind in kinds}
        self._patterns = [
            (index, pattern, self._compiled(phrase, pattern))
            for index, phrase in enumerate(made.phrases)
            for pattern in phrase.patterns
        ]

    def _compiled(self, phrase: plan.Phrase, pattern: plan.Pattern) -> re.Pattern[str]:
        if not phrase.slots:
            # With nothing to fill in, spaces and punctuation do not matter.
            words = map(_either_number, re.findall(r"[^\W_]+", str(pattern[0]).lower()))
            bare = r"[\W_]*".join(map(re.escape, loose(str(pattern[0]))))
            spaced = r"[\W_]*".join(words)
            return re.compile(rf"[\W_]*(?:{spaced}|{bare})[\W_]*", re.IGNORECASE)
        pieces = [
            (_NUMBER if phrase.slots[piece].type == "number" else "(.+?)")
            if isinstance(piece, int)
            else "".join(
                map(_either_number, re.findall(r"\w+|\W", re.sub(r"\s+", " ", piece.lower())))
            )
            for piece in pattern
        ]
        return re.compile("".join(pieces), re.IGNORECASE)

    def parts(self, cell: str, deck: str) -> list[Part]:
        """A card's name is sought in its own deck first. It raises ValueError with the reason."""
        self.own = self.decks.get(deck, self.names)
        found: list[Part] = []
        for part in (self._part(text) for each in cell.split(";") if (text := each.strip(" ."))):
            phrase = self.plan.phrases[part[0]]
            adds_up = phrase.kind == "acts" or "add" in phrase.changes
            if adds_up or all(part[:-1] != each[:-1] for each in found):
                for other in found if "set" in phrase.changes else ():
                    if _but_for_numbers(other) == _but_for_numbers(part):
                        both = f"{quoted(other[-1])} and {quoted(part[-1])}"
                        raise ValueError(f"the abilities {both} disagree")
                found.append(part)
        return found

    def _tidied(self, text: str, index: int, given: tuple[Any, ...]) -> str:
        """In the rulebook's first wording, unless that might get a plural wrong."""
        phrase = self.plan.phrases[index]
        pieces = (
            each if isinstance(each, str) else str(given[each]) for each in phrase.patterns[0]
        )
        tidy = "".join(pieces)
        is_safe = all(slot.type != "name" for slot in phrase.slots) and not re.search(r"\b1 ", tidy)
        return tidy if is_safe else text

    def _part(self, text: str) -> Part:
        if len(text) > _LONGEST:
            raise ValueError(f"an ability is longer than the limit of {_LONGEST} letters")
        found, faults, text = [], [], re.sub("[\u2212\u2013](?= ?[0-9])", "-", text)
        for trigger, rest in self._cuts(text, ":"):
            for condition, effect in self._cuts(rest, " if ", backwards=True):
                try:
                    when = self._use(trigger, "trigger") if trigger else _NO_PHRASE
                    what = self._use(effect, "acts", "lasts")
                    only = self._use(condition, "condition") if condition else _NO_PHRASE
                    said = text if trigger or condition else self._tidied(text, *what)
                    found.append((*what, *when, *only, said))
                except ValueError as error:
                    faults.append(error)
            if found:
                break
        if not found:
            raise faults[-1]
        kind, is_triggered = self.plan.phrases[found[0][0]].kind, found[0][2] >= 0
        is_framed = is_triggered or found[0][4] >= 0
        if is_framed and self.plan.phrases[found[0][0]].changes == ("mark",):
            raise ValueError(f"{quoted(text)} must stand alone, with no trigger or condition")
        if kind == "lasts" and is_triggered:
            raise ValueError(f"{quoted(text)} holds all the time, so nothing can set it off")
        if kind == "acts" and not is_triggered and not self.plan.uses_cards:
            raise ValueError(f"{quoted(text)} must say when, as no rule uses a card's ability")
        return found[0]

    def _cuts(self, text: str, mark: str, *, backwards: bool = False) -> Iterator[tuple[str, str]]:
        """The text whole, and then cut at the mark: the frame first, and then the effect."""
        yield "", text
        at = text.lower().rfind(mark) if backwards else text.find(mark)
        if at > 0:
            halves = text[:at].strip(" ,"), text[at + len(mark) :].strip()
            yield (halves[1], halves[0]) if backwards else halves

    def _use(self, text: str, *kinds: str) -> Use:
        found: dict[Use, None] = {}
        fault = None
        known = [each for each in self._patterns if self.plan.phrases[each[0]].kind in kinds]
        for index, pattern, compiled in known:
            if match := compiled.fullmatch(text):
                order = [at for at in pattern if isinstance(at, int)]
                typed, slots = (
                    dict(zip(order, match.groups(), strict=True)),
                    self.plan.phrases[index].slots,
                )
                try:
                    found[
                        index, tuple(self._filled(s, typed[at]) for at, s in enumerate(slots))
                    ] = None
                except ValueError as error:
                    fault = error
        if len({index for index, _ in found}) > 1:
            raise ValueError(f"{quoted(text)} fits more than one of the rulebook's phrases")
        if found:
            return next(iter(found))
        wordings = {
            wording(self.plan.phrases[index], pattern): index for index, pattern, _ in known
        }
        what = "ability" if "acts" in kinds else kinds[0]
        raise fault or ValueError(f"no {what} {quoted(text)}{_nearest(text, wordings)}")

    def _filled(self, slot: plan.Slot, text: str) -> int | str:
        if slot.type == "number":
            word = text.lower().replace(" ", "")
            return _COUNTS.index(word) if word in _COUNTS else 1 if word.isalpha() else int(word)
        kinds = {loose(each): each for each in slot.among} or self.kinds
        bare = re.sub("^an? | cards?$", "", text.lower()) if slot.type != "card" else text.lower()
        for each in (*singulars(text.lower()), *singulars(bare)):
            if slot.type != "card" and loose(each) in kinds:
                return kinds[loose(each)]
            if not slot.among and (name := self.own.find(each) or self.names.find(each)):
                return name
        if slot.type == "card":
            raise ValueError(f"no card {quoted(text)}{self.names.suggest(text)}")
        hints = suggest(text, kinds.values()), "" if slot.among else self.names.suggest(text)
        hint = next((each for each in hints if each.endswith("?")), hints[0])
        raise ValueError(f"no {slot.name} {quoted(text)}{hint}")


def _but_for_numbers(part: Part) -> object:
    return part[0], [each for each in part[1] if isinstance(each, str)], part[2:-1]


def _nearest(text: str, wordings: dict[str, int]) -> str:
    """Up to three phrases that come about equally near, each in its nearest wording."""
    from difflib import SequenceMatcher

    typed = re.sub("[0-9]+", "n", text.lower())
    near = {each: SequenceMatcher(None, typed, each.lower()).ratio() for each in wordings}
    best: dict[int, str] = {}
    for each in sorted(near, key=near.__getitem__, reverse=True):
        best.setdefault(wordings[each], each)
    top = max(near.values(), default=0)
    nearest = [f'"{each}"' for each in best.values() if top < 0.6 or near[each] > top - 0.1][:3]
    if top < 0.6:
        return f"; the nearest are {', '.join(nearest)}" if nearest else ""
    return f"; did you mean {' or '.join(nearest)}?"


def abilities_used(
    table: Any,
    played: Sequence[tuple[str, str]],
    tests: dict[int, int] | None = None,
    given: object = (),
) -> Iterator[tuple[str, str, str]]:
    """An ability is used when its card is played, unless the rulebook has a test for that."""
    kit = table.kit
    tested = {phrase for event in kit.plan.events.values() for phrase in event.uses}
    for card, parts in kit.parts_of.items() if played or tests else ():
        whose = kit.decks[card], kit.names[card]
        for at in parts:
            phrase, ability = kit.parts[at][0], (card, table.owners.get(card), at)
            if (
                tests
                and phrase in tests
                and any(kit.evaluate(table, tests[phrase], ability, given))
            ) or (phrase not in tested and whose in played):
                yield *whose, kit.parts[at][-1]


def abilities(table: Any, phrase: int, of: str | None = "") -> list[tuple[str, str | None, int]]:
    """Each card that has the phrase and lies where it acts: with its seat, and which part it is.

    Given a seat, it leaves out the zones of the others.
    """
    kit, found, piles, loads = table.kit, [], table.piles, table.loads
    if holders := kit.holders.get(phrase):
        zones = kit.ability_zones.get((kit.plan.phrases[phrase].anywhere, of), ())
        for key, seat in zones:
            if pile := piles.get(key):
                table.work -= len(pile) + 1
                if loads and not loads.keys().isdisjoint(pile):
                    pile = table.with_loads(pile)
                for card in () if holders.keys().isdisjoint(pile) else pile:
                    for part in holders.get(card, ()):
                        whose = seat or table.played_by.get(card) or table.owners.get(card)
                        found.append((card, whose, part))
    return found


def card_abilities(table: Any, phrase: int, card: str) -> list[tuple[str, str | None, int]]:
    """The same, for one card that has the phrase."""
    kit, key = table.kit, table.where(card)
    spot = kit.zones.get(key)
    if spot is None or not (
        spot.name in kit.plan.ability_zones or kit.plan.phrases[phrase].anywhere
    ):
        return []
    seat = spot.seat or table.played_by.get(card) or table.owners.get(card)
    return [(card, seat, part) for part in kit.holders[phrase][card]]


def uses(table: Any, card: str, seat: str | None) -> list[tuple[str, str | None, int]]:
    return [(card, seat, part) for part in table.kit.used.get(card, ())]
