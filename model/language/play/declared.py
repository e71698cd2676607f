"""The events that a rulebook declares, as classes."""

from collections.abc import Callable, Iterator
from functools import partial
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, ClassVar, Self

import msgspec
from msgspec.structs import replace

from rulechart.events import limits
from rulechart.events.event import UNKNOWN, Battle, Event, titled
from rulechart.model.chart.pickling import found_by
from rulechart.model.chart.vocabulary import Stop
from rulechart.model.language import plan
from rulechart.model.language.play.copies import copy_of
from rulechart.model.language.play.events import DieRolled
from rulechart.model.language.play.phrases import abilities_used

_FIELDS: dict[str, Any] = {"number": int, "flag": bool}


class Declared(Event):
    """`hidden` and `copies` count the cards in its fields from first to last.

    `card_deck` is the deck of the card that it plays, where that is not its seat's.
    """

    declared: ClassVar[plan.Event]
    worded: ClassVar[Callable[[int | None, tuple[Any, ...]], str]]
    reworked: ClassVar[list[tuple[int, plan.Slot]]]
    """The fields that it does not hold just as the rule gives them: cards and lists."""
    if TYPE_CHECKING:
        copies: tuple[int, ...] = ()
        hidden: dict[str, tuple[int, ...]] | None = None

    def given(self, *, by_id: bool = False) -> tuple[Any, ...]:
        """Its fields as the rules read them. `by_id` tells the copies of a card apart."""
        copies, given = iter(getattr(self, "copies", ()) if by_id else ()), []
        for field in self.declared.fields:
            value = getattr(self, field.name)
            if field.by:
                value = sum(value.values(), ()) if field.by == "owner" else (*value.values(),)
            if by_id and field.type.endswith("card"):
                value = recarded(value, lambda card: copy_of(card, next(copies, 0)))
            given.append(value)
        return tuple(given)

    def tell(self) -> str:
        return titled(type(self).worded(self.declared.sentence, self.given()))

    def seen_by(self, seat: str) -> Self | None:
        if self.declared.is_secret and seat != getattr(self, "seat", ""):
            return None
        unseen, count = (self.hidden or {}).get(seat, ()), iter(range(limits.NUMBER))
        blanked = {
            name: recarded(getattr(self, name), lambda c: UNKNOWN if next(count) in unseen else c)
            for name in (each.name for each in self.declared.fields if each.type.endswith("card"))
        }
        if blanked.get(self.declared.plays) == UNKNOWN:
            blanked["card_deck"] = ""
        return replace(self, **blanked, copies=(), hidden=None)


def recarded(value: Any, change: Callable[[str], str]) -> Any:
    """A field with each card in it changed, from first to last."""
    if isinstance(value, tuple):
        return tuple([recarded(each, change) for each in value])
    if isinstance(value, dict):
        return {key: recarded(each, change) for key, each in value.items()}
    return value and change(value)


def _plays(event: Any) -> list[tuple[str, str]]:
    card = getattr(event, event.declared.plays)
    return [(event.card_deck or getattr(event, "seat", ""), card)] if card else []


def _uses(event: Any, table: Any) -> Iterator[tuple[str, str, str]]:
    return abilities_used(table, event.plays(), event.declared.uses, event.given(by_id=True))


def _cue(event: Any) -> tuple[str, str]:
    return getattr(event, event.declared.cues), event.tell()


def _counted_as(event: Any) -> str:
    return str(type(event).worded(event.declared.counted, event.given()))


def _field(type: str, by: str = "") -> Any:
    if by:
        return dict[str, tuple[str, ...]] if by == "owner" else dict[str, int]
    if type.startswith("list of "):
        return tuple[_field(type.removeprefix("list of ")), ...]  # type: ignore[misc]
    return _FIELDS.get(type, str | None)


def _worded(code: dict[str, Any], function: int | None, given: tuple[Any, ...]) -> str:
    try:
        meter = SimpleNamespace(work=limits.WORK // 100)
        return (
            "" if function is None else code[f"f{function}"](meter, given)[: limits.RULEBOOK_LINE]
        )
    except Stop as stop:
        return f"(This cannot be told: {stop.why}.)"


def events_of(
    made: plan.Plan, code: dict[str, Any], find: Callable[[str], type]
) -> Iterator[tuple[str, Any]]:
    """Each has only the methods that it needs, since tools pass over the others by their type."""
    for name, event in made.events.items():
        listed = enumerate(event.fields)
        reworked = [(at, each) for at, each in listed if each.type.startswith(("card", "list"))]
        own: dict[str, Any] = {"declared": event, "worded": partial(_worded, code)}
        own |= {"reworked": reworked, "tell": Declared.tell} | found_by(find, name)
        own |= {"tell": Battle.tell} if event.is_battle and event.sentence is None else {}
        own |= {"plays": _plays} if event.plays else {}
        own |= {"uses": _uses} if event.plays or event.uses else {}
        own |= {"cue": _cue} if event.cues else {}
        own |= {"counted_as": _counted_as} if event.counted is not None else {}
        fields: list[Any] = [(each.name, _field(each.type, each.by)) for each in event.fields]
        fields += [
            ("copies", tuple[int, ...], ()),
            ("hidden", dict[str, tuple[int, ...]] | None, None),
        ]
        fields += [("card_deck", str, "")] * bool(event.plays)
        bases: tuple[type, ...] = (Declared, Battle) if event.is_battle else (Declared,)
        if name == plan.ROLLED:
            fields, bases = [], (DieRolled, Declared)
        yield name, msgspec.defstruct(name, fields, bases=bases, tag=name, namespace=own)
