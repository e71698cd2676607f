"""The ways that play takes between a rulebook's rules, and the order to draw them in.

Steps follow each other down the page. A trigger or a sequence that only one place sets off, as its
last act, stands in line after that place. Any other stands aside.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import groupby

from msgspec import Struct

from rulechart.diagrams.formats.picture import Mark
from rulechart.diagrams.rule_diagrams.edition import Edition, Entry, Item, Section
from rulechart.diagrams.rule_diagrams.leads import JUMPS, Lead
from rulechart.model.chart.chart import Chart

START = "start of the game"
END = "won by "
"""Before a winner's name, or `none`, or nothing, it names an end of the game."""


class Link(Struct, frozen=True):
    """From one rule to another. By one that `returns`, play goes and comes back."""

    tail: str
    head: str
    words: str = ""
    returns: bool = False
    mark: Mark = ""


class Spot(Struct):
    """Where a rule or a phase is drawn. Rules of one `group` share a box."""

    parent: str
    group: str = ""
    is_aside: bool = False
    is_optional: bool = False


class Ways:
    def __init__(self, items: Mapping[str, Item], befores: Collection[tuple[str, str]]) -> None:
        self.items, self.befores = items, befores
        entries = (each for each in items.values() if isinstance(each, Entry) and not each.is_idle)
        self.entries = {each.id: each for each in entries if _is_worth_a_row(each)}
        self.spots: dict[str, Spot] = {}
        self._edges: dict[str, list[Link]] = {}
        self._phase_body("", [START], False)
        self._set_aside()
        tails = [START, *(id for id in self.spots if id in self.entries)]
        self.links = list(dict.fromkeys(link for id in tails for link in self._onward(id)))
        self.links += dict.fromkeys(self._calls())
        self._group_like_steps()
        self._place_standing_rules()

    def around(self, id: str) -> list[str]:
        """The phases that a rule or a phase is drawn in, innermost first."""
        parent = self.spots[id].parent if id in self.spots else ""
        return [parent, *self.around(parent)] if parent else []

    def in_reading_order(self) -> list[str]:
        """The rules as drawn. Those that share a box come as in the book, with the limits last."""
        rules = [id for id in self.spots if id in self.entries]
        groups = list(dict.fromkeys(self.spots[id].group for id in rules))
        order = {id: at for at, id in enumerate(self.items)}
        return sorted(
            rules,
            key=lambda id: (
                groups.index(self.spots[id].group),
                self.entries[id].is_a_limit,
                order[id],
            ),
        )

    # The main line

    def _join(self, tails: Sequence[str], head: str, words: str = "", mark: Mark = "") -> list[str]:
        for tail in tails:
            self._edges.setdefault(tail, []).append(Link(tail, head, words, mark=mark))
        return [head]

    def _phase_body(self, phase: str, at: list[str], is_aside: bool) -> None:
        at = self._due(f"start_of {phase}", at, phase, is_aside)
        members = [each for each in self.items.values() if each.parent == phase]
        told = [self.entries.get(each.id) for each in members]
        if phase and told and all(each and each.role == "standing" for each in told):
            self.spots[members[0].id] = Spot(phase, members[0].id, is_aside, True)
            at = self._join(at, members[0].id)
        for item in members:
            if isinstance(item, Section) and item.kind != "sequence":
                at = self._phase(item, at, phase, is_aside)
            elif isinstance(item, Entry) and item.role == "step":
                at = self._join(at, f"start of {item.id}")
                at = self._due(f"start_of {item.id}", at, phase, is_aside)
                self._join(at, item.id)
                self.spots[item.id] = Spot(phase, item.id, is_aside)
                at = self._join(self._after([item], phase, is_aside), f"end of {item.id}")
                at = self._due(f"end_of {item.id}", at, phase, is_aside)
        at = self._due(f"end_of {phase}", self._join(at, f"end of {phase}"), phase, is_aside)
        self._join(at, f"after {phase}")

    def _phase(self, phase: Section, at: list[str], parent: str, is_aside: bool) -> list[str]:
        self.spots[phase.id] = Spot(parent, is_aside=is_aside)
        start, after, past = (f"{word} {phase.id}" for word in ("start of", "after", "past"))
        self._join(at, start, _said("if", phase.only_if, "if it applies"))
        self._join(at if phase.only_if else [], past, "otherwise")
        self._phase_body(phase.id, [start], is_aside)
        if phase.kind == "turn" or phase.until:
            name = phase.text.lower() if phase.text.isalpha() else "turn"
            self._join([after], start, f"next {name}" if phase.kind == "turn" else "again")
        if phase.until or phase.kind != "turn":
            self._join([after], past, _said("once", phase.until, "at last"))
        return [past]

    def _after(self, peers: Sequence[Entry], phase: str, is_aside: bool) -> list[str]:
        """Draw on from rules that stand side by side. Returns where play goes on from."""
        onward, ids = [], {each.id for each in peers}
        for entry in peers:
            self._jumps(entry)
            at = [] if _always_jumps(entry) else [entry.id]
            for lead in (lead for lead in entry.leads if lead.is_last and at):
                if lead.kind == "moment" and self._sources(lead) == [(entry.id, lead)]:
                    at = self._due(lead.target, at, phase, is_aside)
                elif lead.kind == "call" and all(
                    id in ids and each.is_last for id, each in self._sources(lead)
                ):
                    self._join(at, f"before {lead.target}", lead.words)
                    at = at if lead.words else []
            onward += at
        for item in self.items.values():
            if any(
                each.head == f"before {item.id}" for id in ids for each in self._edges.get(id, ())
            ):
                assert isinstance(item, Section)
                onward += self._phase(item, [f"before {item.id}"], phase, is_aside)
        return onward

    def _jumps(self, entry: Entry) -> None:
        for each in (entry, *(e for e in self.entries.values() if entry.id in e.beside)):
            for lead in (lead for lead in each.leads if lead.kind in JUMPS):
                place = {"go": "start of ", "go_end": "end of ", "finish": END}[lead.kind]
                words = lead.words if each is entry else each.option and "by the ruling"
                is_again = lead.kind == "go" and lead.target in self._homes(entry.id)
                words = words or "again" * is_again
                if (home := self.items.get(entry.parent)) and self.spots[entry.id].is_aside:
                    is_called = isinstance(home, Section) and home.kind == "sequence"
                    words = words or f"after {home.text}" * is_called
                words = words or "if so" * self.spots[entry.id].is_optional
                self._join([entry.id], place + lead.target, words, _new_or_gone(each))

    def _is_loose(self, id: str) -> bool:
        return self.spots[id].is_aside and self.entries[id].role == "trigger"

    def _homes(self, id: str) -> list[str]:
        return [id, *self._homes(self.items[id].parent)] if id in self.items else []

    def _sources(self, lead: Lead) -> list[tuple[str, Lead]]:
        leads = ((id, each) for id, entry in self.entries.items() for each in entry.leads)
        return [(id, e) for id, e in leads if (e.kind, e.target) == (lead.kind, lead.target)]

    # Triggers

    def _due(self, moment: str, at: list[str], phase: str, is_aside: bool) -> list[str]:
        """The triggers of one moment, in their order. Those that lead elsewhere fan out."""
        waiting = [
            entry
            for entry in self.entries.values()
            if entry.role == "trigger" and moment in [*entry.moments][:1]
            if entry.id not in self.spots
        ]
        while waiting:
            ids = {each.id for each in waiting}
            first = [e for e in waiting if not any((id, e.id) in self.befores for id in ids)]
            first = first or waiting
            waiting = [each for each in waiting if each not in first]
            staying = [each for each in first if not _leaves(each)]
            leaving = [each for each in first if _leaves(each)]
            for entry in [*staying, *leaving[: len(leaving) == 1]]:
                group = staying[0].id if entry in staying else entry.id
                is_optional = entry.moments[moment] is not None
                self.spots[entry.id] = Spot(phase, group, is_aside, is_optional)
                self._join(at, entry.id)
                at = self._after([entry], phase, is_aside)
                if is_optional and _always_jumps(entry):
                    at = [entry.id]
            if leaving[1:]:
                for entry in leaving:
                    self.spots[entry.id] = Spot(phase, entry.id, is_aside)
                    self._join(at, entry.id)
                if not _cover_all(leaving, moment):
                    at = self._join(at, f"none of {leaving[0].id}", "otherwise")
                else:
                    at = []
                at = [*at, *self._after(leaving, phase, is_aside)]
        return at

    def _set_aside(self) -> None:
        for item in self.items.values():
            if isinstance(item, Section) and item.kind == "sequence" and item.id not in self.spots:
                callers = [self._homes(id)[1:] for id, _ in self._sources(Lead("call", item.id))]
                home = next(
                    (id for each in callers for id in each if all(id in c for c in callers)), ""
                )
                is_clear = home in self.spots and item.id not in self._homes(home)
                self._phase(item, [], home if is_clear else "", True)
        loose = [e for e in self.entries.values() if e.role == "trigger" and e.id not in self.spots]
        # An ability that acts when its card is used is the card's business, unless play jumps.
        loose = [each for each in loose if each.moments or _jumps_anywhere(each)]
        groups: dict[tuple[str, ...], Spot] = {}
        for entry in loose:
            key = (entry.id,) if _leaves(entry) else ("", *[*entry.moments][:1])
            self.spots[entry.id] = groups.setdefault(key, Spot(entry.parent, entry.id, True))
            self._jumps(entry)

    def _onward(self, tail: str) -> Iterator[Link]:
        """The rules that come next, through the starts and ends of phases."""
        seen, waiting = {tail}, [[edge] for edge in self._edges.get(tail, ())]
        for path in waiting:
            if (head := path[-1].head) in self.entries or head.startswith(END):
                words = ", ".join(dict.fromkeys(each.words for each in path if each.words))
                yield Link(tail, head, words, mark=path[0].mark)
            elif head not in seen:
                seen.add(head)
                waiting += ([*path, edge] for edge in self._edges.get(head, ()))

    def _calls(self) -> Iterator[Link]:
        """To each sequence or trigger that stands aside, from each rule that sets it off."""
        for id, spot in self.spots.items():
            item, heads = self.items[id], [id]
            if isinstance(item, Section) and item.kind == "sequence" and spot.is_aside:
                heads = [link.head for link in self._onward(f"start of {id}")][:1]
                tails = [tail for tail, _ in self._sources(Lead("call", id))]
            elif isinstance(item, Entry) and item.role == "trigger" and spot.is_aside:
                leads = [Lead("moment", moment) for moment in item.moments]
                tails = [tail for lead in leads for tail, _ in self._sources(lead)]
            else:
                continue
            for tail in (each for each in tails if each in self.spots):
                mark = _new_or_gone(self.items[tail]) or _new_or_gone(item)
                yield from (Link(tail, head, "", True, mark) for head in heads)

    # Rules that share a box

    def _group_like_steps(self) -> None:
        def likeness(id: str) -> object:
            entry = self.entries.get(id)
            is_plain = entry is not None and entry.role == "step" and not _leaves(entry)
            if entry and is_plain and entry.gist[0].startswith("do ") and "(" in entry.gist[0]:
                return entry.parent, entry.gist[0].partition("(")[0]
            return id

        for _, run in groupby(self.spots, likeness):
            first, *others = run
            for id in others:
                self.spots[id].group = first

    def _place_standing_rules(self) -> None:
        """Each joins the rule that it bears on, or else its neighbour in the book."""
        for entry in (each for each in self.entries.values() if each.id not in self.spots):
            ids = [id for id, each in self.entries.items() if each.parent == entry.parent]
            at = ids.index(entry.id)
            near = [*reversed(ids[:at]), *ids[at:]] if entry.parent else []
            near = [id for id in near if id in self.spots and not self._is_loose(id)]
            beside = sorted(entry.beside, key=lambda id: self.items[id].parent != entry.parent)
            if hosts := [id for id in (*beside, *near) if id in self.spots]:
                self.spots[entry.id] = self.spots[hosts[0]]


def ways_of(chart: Chart) -> Ways:
    edition = chart.derived(Edition)
    return Ways(edition.items, edition.befores)


def _said(word: str, test: str, otherwise: str) -> str:
    return {"": "", "so": otherwise}.get(test, f"{word} {test}")


def _is_worth_a_row(entry: Entry) -> bool:
    """A card's own words tell its ability, and the order of the rows tells a ruling's `order`."""
    if entry.option:
        return bool(entry.beside or entry.moments)
    return entry.has_words or bool(entry.mark or entry.moves) or _leaves(entry)


def _leaves(entry: Entry) -> bool:
    return any(each.kind in JUMPS or (each.kind == "call" and each.is_last) for each in entry.leads)


def _jumps_anywhere(entry: Entry) -> bool:
    return any(lead.kind in JUMPS for lead in entry.leads)


def _always_jumps(entry: Entry) -> bool:
    words = [lead.words for lead in entry.leads if lead.kind in JUMPS]
    return "" in words or ("otherwise" in words and len(words) > 1)


def _cover_all(entries: Sequence[Entry], moment: str) -> bool:
    """Whether their tests are the less, the equal and the more of one comparison."""
    tests = [entry.moments[moment] for entry in entries]
    signs = {"lt": "<", "le": "<=", "is": "=", "is_not": "<>", "ge": ">=", "gt": ">"}
    found: dict[tuple[str, ...], set[str]] = {}
    for test in (test for test in tests if test is not None and test.kind in signs):
        found.setdefault(tuple(part.text for part in test.parts), set()).update(signs[test.kind])
    return None in tests or {*"<=>"} in found.values()


def _new_or_gone(item: Item) -> Mark:
    return item.mark if item.mark in ("added", "removed") else ""
