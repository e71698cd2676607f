"""The rule diagram of a game that has a rulebook. Its boxes carry the rules' own sentences."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, takewhile
from math import sqrt

from msgspec.structs import replace

from rulechart.diagrams.formats.picture import Arrow, Box, Frame, Line, Look, Mark, Picture, Way
from rulechart.diagrams.rule_diagrams.boxing import Boxing
from rulechart.diagrams.rule_diagrams.edition import Edition, Entry, Section
from rulechart.diagrams.rule_diagrams.heat import Heat, Traffic
from rulechart.diagrams.rule_diagrams.marks import (
    SIGNS,
    OpenRulings,
    differences,
    edit_notes,
    heat_notes,
)
from rulechart.diagrams.rule_diagrams.revision import changed_keys, revision
from rulechart.diagrams.rule_diagrams.sources import declarations_of
from rulechart.diagrams.rule_diagrams.ways import END, START, Link, Ways
from rulechart.events.event import titled
from rulechart.model.chart.chart import Chart

WIDTH, NARROW, ASIDE = 430, 140, 220
BULLET = "\N{BULLET} "
CALL = "\N{LEFT RIGHT ARROW}"
LEGEND: dict[Look, str] = {
    "choice": "A player decides",
    "luck": "Chance",
    "automatic": "Automatic",
    "due": "Only when it applies",
    "folded": "Several steps",
    "elsewhere": "Elsewhere",
    "end": "End",
}


class RuleBoxes:
    """`against` is the edition before an edit, whose rules are drawn too."""

    width = WIDTH

    def __init__(
        self,
        chart: Chart,
        focus: str | None = None,
        depth: int | None = None,
        against: Chart | None = None,
        heat: Heat | None = None,
    ) -> None:
        self.new = chart.derived(Edition)
        self.old = against.derived(Edition) if against else None
        self.items = revision(self.old, self.new) if self.old else self.new.items
        self.ways = Ways(self.items, self.new.befores)
        self.boxing = Boxing(self.new, self.ways, focus, depth)
        self.rulings = OpenRulings(chart)
        self.heat, self.traffic = heat, Traffic(heat, self.new, self.ways) if heat else None
        self.ids = {key: f"s{at}" for at, key in enumerate(self.boxing.boxes)}
        self.frames = {id: f"f{at}" for at, id in enumerate(self.boxing.frames)}

    def picture(self) -> Picture:
        game, focus = self.new.chart.game, self.items.get(self.boxing.focus)
        name = game.title or game.name
        part = focus.text if isinstance(focus, Section) else focus and focus.id
        picture = Picture(f"{name}: {part}" if part else name)
        picture.boxes = [self._box(key) for key in self.boxing.boxes]
        picture.frames = [self._frame(id) for id in self.frames]
        picture.arrows = self._arrows()
        looks = {box.look for box in picture.boxes}
        picture.legend = {look: words for look, words in LEGEND.items() if look in looks}
        picture.notes = list(self._notes(picture))
        return picture

    def _frame(self, id: str) -> Frame:
        item, outer = self.items[id], self.frames.get(self.ways.spots[id].parent, "")
        return Frame(self.frames[id], _signed(item.text, item.mark), outer, id, item.mark)

    def _box(self, key: str) -> Box:
        id, held = self.ids[key], self.boxing.boxes[key]
        if key == START:
            return Box(id, "start", tip="The game starts here.", state=START)
        if key.startswith(END):
            unseen = self.traffic is not None and not self.traffic.acts[key]
            words = (Line(ending(key), "heading"),)
            return Box(id, "end", words, state=key, mark="untaken" if unseen else "")
        if not held:
            return Box(id, "elsewhere", (Line(self.boxing.elsewhere[key]),))
        entries, item = [self.ways.entries[each] for each in held], self.items[key]
        is_phase = isinstance(item, Section)
        lines = [Line(_signed(item.text, item.mark), "heading", item.mark)] * is_phase
        parts = self.boxing.parts_of(key)
        lines += [Line(" \N{MIDDLE DOT} ".join(parts), "small")] if parts else []
        told = [e for e in entries if e.mark] if parts else entries
        lines += self._sentences(told, with_moves=not is_phase or bool(self.boxing.focus))
        if calls := self.boxing.calls_named(key):
            lines.append(Line(f"{CALL} {', '.join(calls)}", "small"))
        flags = [
            self.rulings.flag(k) for e in entries for k in e.rulings if k in self.new.rules.open
        ]
        if parts:
            lines += dict.fromkeys(
                self._open(k) for e in entries for k in e.rulings if k in self.new.rules.open
            )
        marks = {entry.mark for entry in entries}
        mark: Mark = marks.pop() if len(marks) == 1 else "changed"
        mark = mark or min((flag.mark for flag in flags if self.old is None), default="")
        if self.traffic is not None and not any(map(self._has_acted, entries)):
            mark = "untaken"
        return Box(
            id,
            "folded" if parts else _look(entries),
            tuple(lines),
            "\n".join([*held, *dict.fromkeys(flag.why for flag in flags)]),
            self.frames.get(self.boxing.parent(key), ""),
            key,
            tuple(held),
            mark,
            self._width(key, lines),
            prose=True,
        )

    def _width(self, key: str, lines: Sequence[Line]) -> int:
        """A tall box at the side would push the boxes of the main line apart."""
        if self.boxing.is_aside(key):
            return min(ASIDE + 70 * (sum(len(line.text) for line in lines) > 300), self.width)
        return NARROW if key in self.boxing.abreast else self.width

    def _has_acted(self, entry: Entry) -> bool:
        is_a_stop = entry.role == "standing" and self.ways.spots[entry.id].is_optional
        return is_a_stop or bool(self.traffic and self.traffic.acts[entry.id])

    def _sentences(self, entries: Sequence[Entry], *, with_moves: bool) -> Iterator[Line]:
        said: set[str] = {entry.option for entry in entries} - {*self.new.rules.open}
        for _, run in groupby(entries, lambda e: (self.ways.spots[e.id].group, e.role, e.mark)):
            like = list(run)
            if like[0].role == "step" and not like[0].mark and self.traffic is None:
                text = _in_one([entry.text for entry in like])
                like = [replace(like[0], text=text)] if text else like
            for entry in like:
                yield from self._sentence(entry, said, with_moves=with_moves)

    def _sentence(self, entry: Entry, said: set[str], *, with_moves: bool) -> Iterator[Line]:
        if entry.option in self.new.rules.open:
            return
        is_limit = entry.is_a_limit
        text, mark = _signed(entry.text, entry.mark), entry.mark
        if self.traffic is not None and entry.role != "standing":
            times = self.traffic.acts[entry.id]
            text, mark = f"{text} ({times:,})", "" if times else "untaken"
        if entry.was not in ("", entry.text):
            yield Line(_signed(entry.was, "removed"), "under" if is_limit else "plain", "removed")
        yield Line(
            BULLET * (is_limit and not entry.mark) + text, "under" if is_limit else "plain", mark
        )
        changed = changed_keys(self.old, self.new) if self.old else []
        for key in (key for key in entry.rulings if key not in said):
            if key in self.new.rules.open:
                yield self._open(key)
            elif key in changed or key in self.new.departures(entry):
                mark = "changed" if key in changed else ""
                yield Line(BULLET * (not mark) + _signed(self.new.answer(key), mark), "under", mark)
            said.add(key)
        if entry.moves and (with_moves or self.traffic):
            forms = [
                form + self._times(entry, form) for form in dict.fromkeys(entry.moves.values())
            ]
            yield Line(" \N{MIDDLE DOT} ".join(forms), "move")

    def _open(self, key: str) -> Line:
        flag = self.rulings.flag(key)
        return Line(f"{flag.sign} {self.new.chart.game.ruling(key).question}", "under", flag.mark)

    def _times(self, entry: Entry, form: str) -> str:
        verb = form.partition(" ")[0]
        return f" ({self.traffic.moves[entry.id, verb]:,})" if self.traffic else ""

    def _arrows(self) -> list[Arrow]:
        boxing, order = self.boxing, list(self.boxing.boxes)
        bundles: dict[Link, list[Link]] = {}
        for link, drawn in boxing.routes:
            bundles.setdefault(replace(drawn, words=""), []).append(link)
        counts: dict[Link, int] = {}
        for drawn, links in bundles.items():
            if drawn.mark and replace(drawn, mark="") in bundles:
                continue
            said = dict.fromkeys(link.words for link in links)
            times = sum(self.traffic.links[link] for link in links) if self.traffic else 0
            counts[replace(drawn, words="" if "" in said else "; ".join(said))] = times
        most, arrows = max(counts.values(), default=0), []
        line = [key for key in order if not boxing.is_aside(key) and key not in boxing.elsewhere]
        forks = Counter(link.tail for link in counts if link.head.startswith(END))
        column = {k for k in line if k not in boxing.abreast and not k.startswith(END)}
        ranks = [list(run) for _, run in groupby(line, lambda k: k in boxing.abreast or k)]
        middles = [row[len(row) // 2] for row in ranks]
        spine = {(a, b) for a, b in pairwise(middles) if not b.startswith(END) or forks[a] == 1}
        for link, times in counts.items():
            is_back = order.index(link.head) <= order.index(link.tail)
            ends = link.tail, link.head
            is_round = link.tail != link.head and ends not in spine and column.issuperset(ends)
            way: Way = "round" if is_round else "up" if is_back else "down"
            if boxing.is_aside(link.tail) and not boxing.is_aside(link.head):
                way = "free"
            mark = link.mark or ("" if not self.traffic else "taken" if times else "untaken")
            words = f"{link.words} ({times:,})".strip() if self.traffic else link.words
            rows = Line(_signed(words, link.mark) if words else "").wrapped(12 if is_round else 24)
            arrows.append(
                Arrow(
                    self.ids[link.tail],
                    self.ids[link.head],
                    tuple(Line(row, mark=mark) for row in rows),
                    mark=mark,
                    heat=sqrt(times / most) if most else 0,
                    way="free" if link.returns else way,
                    straight=(link.tail, link.head) in spine,
                    returns=link.returns,
                )
            )
        pins = (Arrow(self.ids[a], self.ids[b], way="level") for a, b in boxing.level)
        gaps = spine - {(link.tail, link.head) for link in counts}
        unseen = (
            Arrow(self.ids[a], self.ids[b], way="unseen", straight=True) for a, b in sorted(gaps)
        )
        return [*arrows, *unseen, *pins]

    def _notes(self, picture: Picture) -> Iterator[Line]:
        if any(a.returns for a in picture.arrows) or any(map(self.boxing.calls_named, self.ids)):
            yield Line(f"{CALL} Play goes there when it is due, and comes back.")
        for entry in self.boxing.unplaced():
            for line in self._sentence(entry, set(), with_moves=False):
                yield replace(line, role="small")
        if self.old is not None:
            marked = {m: [e.id for e in self.items.values() if e.mark == m] for m in SIGNS}
            others = differences(
                "declarations", declarations_of(self.old.book), declarations_of(self.new.book)
            )
            listed = [f"rules {mark}: {', '.join(ids)}" for mark, ids in marked.items() if ids]
            yield from edit_notes(self.new.chart, self.old.chart, [*listed, *others])
        yield from self.rulings.notes("outline", whole=not self.boxing.focus)
        yield from heat_notes(self.heat)


def _look(entries: Sequence[Entry]) -> Look:
    acting = [each for each in entries if each.role == "step"] or entries
    asks = {entry.asks for entry in acting}
    if "choice" in asks or "chance" in asks:
        return "choice" if "choice" in asks else "luck"
    is_due = all(e.role != "step" for e in entries) and any(
        e.role == "trigger"
        and not any(
            m.startswith(("start_of", "end_of")) and t is None for m, t in e.moments.items()
        )
        for e in entries
    )
    return "due" if is_due else "automatic"


def _signed(text: str, mark: Mark) -> str:
    return f"{SIGNS[mark]} {text}" if mark in SIGNS else text


def ending(key: str) -> str:
    winner = key.removeprefix(END)
    return {"": "The game ends", "none": "Nobody wins"}.get(winner, f"Winner: {titled(winner)}")


def _shared(rows: Sequence[Sequence[str]]) -> int:
    return len([*takewhile(lambda words: len({*words}) == 1, zip(*rows, strict=False))])


def _in_one(texts: Sequence[str]) -> str:
    """Sentences that differ in only a word or two, as one. Empty if they are not so alike."""
    rows = [text.split() for text in texts]
    head = _shared(rows)
    tail = _shared([row[head:][::-1] for row in rows])
    middles = [row[head : len(row) - tail] for row in rows]
    if len(rows) < 3 or not all(1 <= len(middle) <= 2 for middle in middles):
        return ""
    middle = " / ".join(" ".join(each) for each in middles)
    return " ".join([*rows[0][:head], middle, *rows[0][len(rows[0]) - tail :]])
