"""Which of a rulebook's rules share a box, once phases are folded or out of focus."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from msgspec.structs import replace

from rulechart.diagrams.rule_diagrams.edition import Edition, Entry, Section
from rulechart.diagrams.rule_diagrams.folding import find_state
from rulechart.diagrams.rule_diagrams.ways import END, START, Link, Ways
from rulechart.events.errors import InputError
from rulechart.model.chart.chart import Node
from rulechart.model.chart.outline import parent_of
from rulechart.model.chart.vocabulary import State
from rulechart.model.released.parts import released_parts

BOXES_ON_A_PAGE = 12


class Boxing:
    """`boxes` has the rules in each box, from the top down, by the id of its phase or first rule.

    `routes` pairs each link with the one that is drawn for it. `abreast` are the boxes that stand
    side by side, and `level` pairs a box with the one aside of it. `elsewhere` has the words of
    those that only name what is out of focus.
    """

    def __init__(self, edition: Edition, ways: Ways, focus: str | None, depth: int | None) -> None:
        self.ways, self.spots, self.items = ways, ways.spots, ways.items
        self.focus = "" if focus is None else self._find(edition, focus)
        self._rules = [id for id in self.spots if id in ways.entries]
        self._forks = self._side_by_side()
        self._folded = set(self._to_fold(depth))
        self.elsewhere: dict[str, str] = {}
        self.boxes: dict[str, list[str]] = {}
        for id in filter(self._is_shown, self._rules):
            self.boxes.setdefault(self._box(id), [])
        for id in filter(self._is_shown, ways.in_reading_order()):
            self.boxes[self._box(id)].append(id)
        self.abreast = self._forks & self.boxes.keys()
        around = {each for key in self.boxes for each in self.ways.around(key)}
        self.frames = [
            id for id in self.spots if id in around and self.focus in ("", *self.ways.around(id))
        ]
        self.routes = list(self._routes())
        self.level = list(self._levelled())
        # A call is drawn only where its arrow can be short and straight.
        nearest = dict(self.level)
        self.routes = [
            (a, b) for a, b in self.routes if not b.returns or nearest.get(b.tail) == b.head
        ]
        ends = dict.fromkeys(end for _, link in self.routes for end in (link.tail, link.head))
        above: dict[str, list[str]] = {
            key: [] for key in ends if key == START or key.startswith("from ")
        }
        self.boxes = above | self.boxes | {key: [] for key in ends if key not in self.boxes}

    def parent(self, key: str) -> str:
        return self.spots[key].parent

    def is_aside(self, key: str) -> bool:
        spot, focus = self.spots.get(key), self.spots.get(self.focus)
        return spot is not None and spot.is_aside and not (focus and focus.is_aside)

    def groups(self, phase: str) -> set[str]:
        return {self.spots[id].group for id in self._rules if phase in ("", *self.ways.around(id))}

    def parts_of(self, key: str) -> list[str]:
        """The titles of the phases in a box that holds too much to spell out."""
        parts = [id for id, s in self.spots.items() if s.parent == key and id not in self._rules]
        return [self.items[id].text for id in parts if len(self.groups(key)) > 5]

    def unplaced(self) -> Iterator[Entry]:
        """Rules that hold all through the game, or through a phase that has no step of its own."""
        for entry in self.ways.entries.values():
            is_near = self.focus in ("", entry.parent, entry.id, *self.ways.around(entry.parent))
            if entry.id not in self.spots and is_near and (entry.mark or not entry.phrase):
                yield entry

    def _levelled(self) -> Iterator[tuple[str, str]]:
        """Each box that stands aside, after the box on the main line that it is level with."""
        line = [key for key, held in self.boxes.items() if held and not self.is_aside(key)]
        taken = set(self.abreast)
        for key in sorted(filter(self.is_aside, self.boxes), key=self._size, reverse=True):
            links = [link for _, link in self.routes if link.head == key]
            if any(not link.returns and link.tail != key for link in links):
                continue
            home = next((id for id in self.ways.around(key) if not self.is_aside(id)), "")
            inside = [k for k in line if home in ("", *self.ways.around(k))]
            callers = [link.tail for link in links if link.tail in inside]
            callers.sort(key=self._size, reverse=True)
            exits = [link.head for _, link in self.routes if link.tail == key and not link.returns]
            exits = [each for each in exits if not self.is_aside(each)]
            # One that ends its phase stands at the foot of it.
            wanted = (
                inside[::-1] if exits and exits[0] not in inside else [*callers, *exits, *inside]
            )
            free = [k for k in wanted if k in inside and k not in taken]
            for partner in (free or inside)[:1]:
                taken.add(partner)
                yield partner, key

    def _size(self, key: str) -> int:
        return sum(len(self.items[id].text) for id in self.boxes[key])

    def calls_named(self, key: str) -> list[str]:
        """The titles of the sequences that a box calls, where no arrow shows it."""
        links = (link for link in self.ways.links if link.returns and link.tail in self.boxes[key])
        drawn = [link for link, _ in self.routes]
        heads = [
            link.head for link in links if link not in drawn and link.head not in self.boxes[key]
        ]
        calls = [self.items[id].parent for id in heads if self.ways.entries[id].role == "step"]
        return [self.items[id].text for id in dict.fromkeys(calls) if id]

    def _is_shown(self, id: str) -> bool:
        focus = self.spots.get(self.focus)
        if self.focus in self.ways.entries:
            return id in self.spots and focus is not None and self.spots[id].group == focus.group
        return self.focus in ("", *self.ways.around(id))

    def _side_by_side(self) -> set[str]:
        heads: dict[str, set[str]] = {}
        for link in self.ways.links:
            entry = self.ways.entries.get(link.head)
            if entry and entry.role == "trigger" and not link.returns and not link.words:
                heads.setdefault(link.tail, set()).add(link.head)
        return {id for each in heads.values() if len(each) > 1 for id in each}

    def _to_fold(self, depth: int | None) -> Iterator[str]:
        is_large = len(self.groups(self.focus)) > BOXES_ON_A_PAGE
        top = len(self.ways.around(self.focus)) + bool(self.focus)
        for id in (id for id in self.spots if id not in self.ways.entries):
            if self.focus not in ("", *self.ways.around(id)):
                continue
            size = len(self.groups(id))
            is_plain = not any(id in self.ways.around(each) for each in self._forks)
            has_parts = any(s.parent == id and e not in self._rules for e, s in self.spots.items())
            is_small = is_plain and (size <= 3 or not has_parts)
            is_deep = depth is not None and len(self.ways.around(id)) + 1 - top >= depth
            if (
                size == 1
                or is_deep
                or (depth is None and (self.is_aside(id) or (is_large and is_small)))
            ):
                yield id

    def _box(self, id: str) -> str:
        folded = [each for each in self.ways.around(id) if each in self._folded]
        return folded[-1] if folded else self.spots[id].group

    def _routes(self) -> Iterator[tuple[Link, Link]]:
        for link in self.ways.links:
            shown = [end in self.spots and self._is_shown(end) for end in (link.tail, link.head)]
            if not (all if link.returns else any)(shown):
                continue
            tail, head = self._end(link.tail, "from"), self._end(link.head, "to")
            order = list(self.spots)
            is_loop = tail == head and order.index(link.head) <= order.index(link.tail)
            if tail != head or (is_loop and not link.returns and link.words.startswith("next ")):
                yield link, replace(link, tail=tail, head=head)

    def _end(self, id: str, role: str) -> str:
        if id == START or id.startswith(END):
            return id
        if self._is_shown(id):
            return self._box(id)
        shared = {self.focus, *self.ways.around(self.focus)}
        apart = [each for each in self.ways.around(id) if each not in shared]
        text = self.items[apart[-1] if apart else id].text
        words = (
            text if len(text) < 50 else f"{text[:46].rpartition(' ')[0]} \N{HORIZONTAL ELLIPSIS}"
        )
        self.elsewhere[key := f"{role} {text}"] = f"{role.capitalize()}: {words}"
        return key

    def _find(self, edition: Edition, name: str) -> str:
        """A phase or a rule: by its id, its path, its title, or a state of the chart in it."""
        known = [id for id in self.items if id in self.spots or id in self.ways.entries]
        if name in known:
            return name
        if name in edition.chart.nodes and (rule := edition.rule_at(name)) and rule.id in known:
            return rule.id
        with suppress(InputError):
            if (id := _named(released_parts(edition.plan.name), name)) in known:
                return id
        parts = {}
        for id in known:
            path = ".".join([*reversed(self.ways.around(id)), id.replace(".", "_")])
            parts[path] = id, self.items[id].text if isinstance(self.items[id], Section) else id
        dropped = [id for id in (*edition.book.phases, *edition.book.rules) if id not in known]
        return _named(parts, name, dropped)


def _named(parts: dict[str, tuple[str, str]], name: str, dropped: Sequence[str] = ()) -> str:
    """`parts` has an id and its words for each path."""
    outer = {parent_of(path) for path in parts}
    nodes = {
        path: Node(
            path, State(path, says=words), "nested" if path in outer else "automatic", (), ()
        )
        for path, (_, words) in parts.items()
    }
    return parts[find_state(nodes, name, dropped)][0]
