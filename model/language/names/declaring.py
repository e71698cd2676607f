"""One walk over the tree, which notes every name before any expression is read."""

from collections.abc import Callable, Collection, Iterable
from pathlib import PureWindowsPath
from typing import Any

from rulechart.events import limits
from rulechart.events.errors import quoted, suggest
from rulechart.model.chart.cards import OWN, loose
from rulechart.model.language import plan
from rulechart.model.language.grammar.syntax import Node, keywords, template
from rulechart.model.language.mistakes import Mistake, Mistakes
from rulechart.model.language.names.book import Book, Phase, Rule

BUILT_IN = ("me", "my", "this", "seats", "cards", "turn_number", "yes", "no", "none", "empty")
CARD_PARTS = ("name", "deck", "count", "owner", "player", "load", "carrier")
STANDING = """forbid require allow set add when instead check abilities order_before order_overrides
    order_postpones order_as_told order_abilities explain used""".split()  # noqa: SIM905
INSTRUCTIONS = """let assign increase decrease draw put put_under attach show choose tell do use
    go go_end quietly finish nothing later if else_if else each repeat until as broken""".split()  # noqa: SIM905
_SEEN_BY = {"open": "everyone", "private": "seat", "hidden": "nobody"}
_KINDS = ("silence", "ambiguity", "contradiction")
_KEYS = ("game", "base", "cards", "amend", "rulebook", "encoding", "turn_limit", "players", "rules")


def declare(tree: list[Node], files: list[str], mistakes: Mistakes) -> Book:
    book = Book(Phase("", "game", tree[0]), files, mistakes, plan.Plan())
    declaring = _Declaring(book)
    declaring.all(tree, book.root)
    declaring.last()
    return book


def options(nodes: Iterable[Node], allowed: Collection[str]) -> dict[str, Node]:
    """What follows the commas of a line, by its word or its kind."""
    found = {}
    for node in nodes:
        key = node.text if node.kind == "NAME" else node.kind
        if key not in allowed:
            words = [{"range": "from A to B"}.get(each, each) for each in allowed]
            raise Mistake(node, f"{quoted(node.text)} has no place here{suggest(key, words)}")
        if key in found:
            raise Mistake(node, "this is said twice on the line")
        found[key] = node
    return found


def sets_of(book: Book) -> dict[str, tuple[str, ...]]:
    """The lists of fixed names, each of which is a type."""
    return book.sets | {n: c.names for n, c in book.plan.columns.items() if c.type == "one of"}


def whole(node: Node) -> int:
    if node.kind == "negative":
        return -whole(node.parts[0])
    if node.kind != "NUMBER":
        raise Mistake(node, f"a plain number is due here, not {quoted(node.text)}")
    return int(node.text)


def _span(node: Node | None, low: int, high: int) -> tuple[int, int]:
    if node is not None and (low := whole(node.parts[0])) > (high := whole(node.parts[1])):
        raise Mistake(node, "the lower number comes first")
    return low, high


def _section(found: dict[str, Node], otherwise: str = "") -> str:
    if "section" not in found:
        return otherwise
    if (text := found["section"].parts[0]).kind != "STRING":
        raise Mistake(text, 'after "from" comes the part of the printed rules, in quotes')
    return str(text.string)


def _title(text: Node | None, name: str) -> str:
    return text.string if text else name.replace("_", " ").capitalize()


class _Declaring:
    def __init__(self, book: Book) -> None:
        self.book, self.plan = book, book.plan
        self.once: dict[str, Node] = {}
        self.ids: dict[str, Node] = {}

    def all(self, nodes: list[Node], phase: Phase, of: str = "") -> None:
        for node in nodes:
            self.book.homes[node] = phase, of
            try:
                self.one(node, phase, of)
            except Mistake as mistake:
                self.book.mistakes.note(mistake)
                self.give_up_on(node)

    def one(self, node: Node, phase: Phase, of: str) -> None:
        handler: Callable[[Node, Phase], None] | None = getattr(self, f"_{node.kind}", None)
        if node.kind == "broken":
            raise Mistake(node)
        if of and node.kind not in ("variable", "zone")[: 1 + (of == "seat")]:
            raise Mistake(node, f"each {of} can have {'zones and ' * (of == 'seat')}variables")
        if node.kind in ("replace", "remove", "inside", "before", "after", "amends"):
            raise Mistake(node, 'this belongs at the margin of a file that starts "amends GAME"')
        if handler is None:
            raise Mistake(node, 'this line belongs under a rule, as in: rule id "Its sentence."')
        handler(node, phase)

    def last(self) -> None:
        """What may name something that is declared further down."""
        book, made = self.book, self.plan
        for name in made.sides:
            with book.mistakes.noted():
                # What a seat or a card has is never named alone, so a side may share its name.
                if name in book.names and not book.homes.get(book.names[name], (0, ""))[1]:
                    side = book.names[f"side {name}"]
                    self.claim(book.names, name, side, side.parts[0])
        kinds = {name: name for each in made.columns.values() for name in each.names}
        for name in made.columns.keys() & {key.removeprefix("column ") for key in self.once}:
            listed = self.once[f"column {name}"].parts[2]
            with book.mistakes.noted():
                found = (book.find(each, "kind", kinds) for each in listed.parts) if listed else ()
                made.columns[name].of = tuple(found)
        for name, zone in made.zones.items():
            for part in (each for each in book.names[name].parts if each.kind == "looks_like"):
                with book.mistakes.noted():
                    other = book.find(part.parts[0], "zone", made.zones)
                    if other.looks_like or {zone.seen_by, other.seen_by} != {"seat"}:
                        raise Mistake(part, "a private zone can look like a plain private zone")
        for name, setting in made.settings.items():
            with book.mistakes.noted():
                self._settle(setting, book.names[name])

    def _settle(self, setting: plan.Setting, node: Node) -> None:
        found = {part.kind: part.parts[0] for part in node.parts[3].parts}
        if setting.group in (*self.plan.settings, *self.plan.rulings, *_KEYS):
            raise Mistake(found["group"], f"{quoted(setting.group)} is a key already")
        if "from_list" in found:
            setting.among = self.book.find(found["from_list"], "list of names", sets_of(self.book))
            self.book.find(node.parts[2], found["from_list"].text, dict.fromkeys(setting.among))

    def give_up_on(self, node: Node) -> None:
        for each in node.lines():
            words = each.text.replace(":", " ").replace(",", " ").replace("(", " ").split()
            self.book.broken.update(words[1:] if each.kind in ("broken", "seats") else words[1:2])

    def only(self, what: str, node: Node) -> None:
        self.claim(self.once, what, node, node)

    def claim(self, taken: dict[str, Node], name: str, node: Node, at: Node) -> None:
        if (first := taken.setdefault(name, node)) is not node:
            where = f"line {first.line}" + (f" of {first.file}" if first.file != node.file else "")
            hint = '; to change it, start with "replace"' * (first.file != node.file)
            raise Mistake(at, f"{quoted(name)} is already declared, on {where}{hint}")

    def name(self, node: Node, at: Node | None = None) -> str:
        at = at or node.parts[0]
        if at.text in (*BUILT_IN, *keywords("expr")):
            raise Mistake(at, f"{quoted(at.text)} is a word of the language; choose another name")
        if node.kind in ("setting_of", "ruling") and at.text in _KEYS:
            raise Mistake(at, f"rules files keep the key {quoted(at.text)}; choose another name")
        key = f"side {at.text}" if node.kind == "side" else at.text
        self.claim(self.book.names, key, node if at is node.parts[0] else at, at)
        return at.text

    def fixed(self, names: Iterable[str]) -> tuple[str, ...]:
        self.book.words.update(listed := dict.fromkeys(names))
        return tuple(listed)

    # The game and its seats

    def _game(self, node: Node, phase: Phase) -> None:
        self.only("game", node)
        self.plan.name, self.plan.title = node.name, _title(node.parts[1], node.name)
        self.all(node.body, phase)

    def _about(self, node: Node, phase: Phase) -> None:
        self.plan.about.append(node.parts[0].string)

    def _reading(self, node: Node, phase: Phase) -> None:
        self.plan.readings.append(node.parts[0].string)

    def _notes(self, node: Node, phase: Phase) -> None:
        self.plan.mixes_notes = True

    def _omits(self, node: Node, phase: Phase) -> None:
        self.plan.omissions.append((node.parts[0].string, node.parts[1].string))

    def _twister(self, node: Node, phase: Phase) -> None:
        self.plan.twister = True

    def _limit(self, node: Node, phase: Phase) -> None:
        self.only("turn limit", node)
        self.plan.turn_limit = whole(node.parts[0])
        if not 1 <= self.plan.turn_limit <= limits.TURNS:
            raise Mistake(node.parts[0], f"the turn limit is from 1 to {limits.TURNS:,}")

    def _seats(self, node: Node, phase: Phase) -> None:
        self.only("seats", node)
        named = [part for part in node.parts if part.kind == "NAME"]
        found = options((part for part in node.parts if part not in named), ("range", "by_deck"))
        if bool(named) == ("by_deck" in found):
            raise Mistake(node, 'either name the seats, or write "seats one for each deck"')
        for seat in named:
            if (spelt := loose(seat.text)) in ("", "chance", "referee", "expect", "turn"):
                raise Mistake(seat, f"a seat cannot be called {seat.text}")
            self.claim(self.once, f"seat {spelt}", seat, seat)
            self.claim(self.book.names, seat.text, seat, seat)
        self.plan.seats = tuple(seat.text for seat in named)
        most = min(len(named) or limits.SEATS, limits.SEATS)
        if len(named) > most:
            raise Mistake(node, f"more than the limit of {limits.SEATS} seats")
        if "range" in found:
            self.plan.players = _span(found["range"], 1, most)
            if not 1 <= self.plan.players[0] <= self.plan.players[1] <= most:
                raise Mistake(found["range"], f"there are seats for 1 to {most} players")

    def _side(self, node: Node, phase: Phase) -> None:
        self.plan.sides[self.name(node)] = -1

    def _setting_of(self, node: Node, phase: Phase) -> None:
        _, about, value, rest = node.parts
        found = options(rest.parts, ("range", "group", "from_list"))
        span, group = found.get("range"), found["group"].name if "group" in found else ""
        default: Any
        if "from_list" in found:
            default, low, high, size = value.text, 0, 0, 0
        elif value.kind == "list":
            faces = value.parts[0].parts if value.parts[0] else []
            if any(face.kind != "STRING" for face in faces):
                raise Mistake(value, 'a setting lists faces in quotes, as in ["1 ring", "2"]')
            default = tuple(" ".join(face.string.lower().split()) for face in faces)
            symbols = (word for face in default for word in face.split() if word.isidentifier())
            self.plan.symbols += self.fixed(symbols)
            (low, high), size = _span(span, 1, limits.DIE_FACES), len(default)
        elif value.text in ("yes", "no"):
            default, low, high, size = value.text == "yes", 0, 1, 0
        else:
            default = size = whole(value)
            low, high = _span(span, min(0, default), max(1_000_000, default))
        if not low <= size <= high:
            raise Mistake(value, f"this is outside the setting's own range of {low} to {high}")
        self.plan.settings[self.name(node)] = plan.Setting(about.string, default, low, high, group)

    def _names_of(self, node: Node, phase: Phase) -> None:
        self.book.sets[self.name(node)] = self.fixed(each.text for each in node.parts[1].parts)

    # Cards and the table

    def _pack(self, node: Node, phase: Phase) -> None:
        self.only("cards", node)
        self.plan.has_pack = True
        self.plan.columns["rank"] = plan.Column("number", (), -limits.NUMBER, limits.NUMBER)
        self.plan.columns["suit"] = plan.Column("one of", self.fixed(plan.SUITS))

    def _sheet(self, node: Node, phase: Phase) -> None:
        self.only("cards", node)
        path = PureWindowsPath(node.parts[0].string)
        if path.anchor or len(path.parts) != 1 or not path.name.isprintable():
            raise Mistake(node.parts[0], "a card sheet lies beside its rulebook; give its name")
        self.plan.sheet = path.name

    def _table(self, node: Node, phase: Phase) -> None:
        if len(node.parts[0]) < 2:
            raise Mistake(node, "under this come a header, and a row for each card")
        self.plan.tables.append((self.book.place(node).text, node.parts[0]))

    def _column(self, node: Node, phase: Phase) -> None:
        name, kind = node.name, node.parts[3]
        if (name in CARD_PARTS and name != "deck") or name in ("cells", "abilities", OWN):
            raise Mistake(node.parts[0], f"every card has {quoted(name)} already")
        if name.startswith("_") or name != name.lower():
            raise Mistake(node.parts[0], "a column's name is in small letters, and starts with one")
        self.only(f"column {name}", node)
        word = "one of" if kind.kind == "one_of" else kind.parts[0].text
        known = ("number", "text", "one of", "words", "name", "names", "ability", "abilities")
        if word not in known or (kind.kind == "such_as" and word != "words"):
            raise Mistake(kind, f"no kind of column {quoted(kind.text)}{suggest(word, known)}")
        if name == "deck" and word != "one of":
            raise Mistake(kind, 'the decks are listed, as in "one of red, blue"')
        column = self.plan.columns[name] = plan.Column(word)  # type: ignore[arg-type]
        column.is_needed = node.parts[1] is not None
        if kind.kind != "column_type":
            listed = kind.parts[-1].parts
            column.names = self.fixed(each.name for each in listed)
            column.spellings = {t.string: each.name for each in listed for t in each.parts[1:]}
            return
        allowed = {"number": ("range",), "name": ("default",)}.get(word, ())
        found = options(kind.parts[1].parts, allowed)
        column.low, column.high = _span(found.get("range"), -limits.NUMBER, limits.NUMBER)
        if "default" in found:
            own = {each: each for each in ("name", "deck")}
            column.default = self.book.find(found["default"].parts[0], "default", own)

    def _has(self, node: Node, phase: Phase) -> None:
        if node.name not in ("seat", "card"):
            raise Mistake(node.parts[0], 'write "each seat has" or "each card has"')
        self.all(node.body, phase, node.name)

    def _zone(self, node: Node, phase: Phase) -> None:
        allowed = (*_SEEN_BY, "ordered", "lost", "starts", "looks_like", "shown", "stacked")
        found = options((each for each in node.parts[1:] if each.kind != "noted"), allowed)
        seen = [word for word in _SEEN_BY if word in found]
        each_seat = self.book.homes[node][1] == "seat"
        if len(seen) != 1:
            raise Mistake(node, "say who sees this zone: open, private or hidden")
        if seen == ["private"] and not each_seat:
            raise Mistake(found["private"], 'a private zone goes under "each seat has"')
        if seen == ["hidden"] and {"ordered", "starts"} <= found.keys():
            cause = "its order would be the same in every game; start the cards in a zone that is"
            raise Mistake(found["starts"], f"{cause} not ordered, and draw them into this one")
        seen_by: Any = _SEEN_BY[seen[0]]
        zone = self.plan.zones[self.name(node)] = plan.Zone(
            seen_by, each_seat, self.book.place(node), "ordered" in found, "lost" in found
        )
        zone.looks_like = found["looks_like"].name if "looks_like" in found else ""
        zone.stacked = "stacked" in found or any(each.kind == "noted" for each in node.parts)
        if zone.stacked and seen_by != "everyone" and not zone.looks_like:
            raise Mistake(node, "only cards that lie face up, or out of sight, are shown in stacks")

    def _variable(self, node: Node, phase: Phase) -> None:
        if self.book.homes[node][1] == "card" and node.name in CARD_PARTS:
            raise Mistake(node.parts[0], f"every card has {quoted(node.name)} already")
        self.name(node)

    _value = _variable

    def _move(self, node: Node, phase: Phase) -> None:
        self.claim(self.book.doings, node.name, node, node.parts[0])

    _action = _event = _move

    def _claim(self, node: Node, phase: Phase) -> None:
        self.only(f"{node.kind} {node.name}", node)
        self.book.rest.append(node)

    _condition = _score = _outlook = _guess = _claim

    # Phases and rules

    def _phase(self, node: Node, parent: Phase) -> None:
        is_sequence = node.kind == "sequence"
        allowed = ("section", "as") if is_sequence else ("section", "as", "if", "until")
        clauses = options(node.parts[-1].parts, allowed)
        if is_sequence and parent.id:
            raise Mistake(node, "a sequence stands at the margin, outside any phase")
        self.claim(self.ids, node.name, node, node.parts[0])
        title = _title(node.parts[-2], node.name)
        section = _section(clauses, parent.section)
        phase = Phase(node.name, node.kind, node, parent, clauses, section)
        self.book.phases[phase.id] = phase
        sequence = phase.sequence
        self.plan.phases[phase.id] = plan.Phase(title, parent.id, sequence.id if sequence else "")
        parent.members += [] if is_sequence else [phase]
        self.all(node.body, phase)

    _turn = _sequence = _phase

    def _rule(self, node: Node, phase: Phase) -> None:
        clauses = options(node.parts[2].parts, ("section", "each", "each_card"))
        rule = Rule(node.name, node, phase, [], [], "each" in clauses, "each_card" in clauses)
        self.add(rule, node.parts[1], _section(clauses, phase.section))
        if rule.steps and rule.each_seat:
            raise Mistake(clauses["each"], 'instructions for each seat go under "each seat"')
        for line in (*rule.steps, *rule.standing) if rule.each_card else ():
            if line.kind != "check":
                raise Mistake(line, "a rule for each card holds checks" * (line.kind != "broken"))
        phase.members += [rule] if rule.steps else []

    def add(self, rule: Rule, sentence: Node | None, section: str, otherwise: str = "") -> None:
        self.claim(self.ids, rule.id, rule.node, rule.node)
        self.book.rules[rule.id] = rule
        sentences = [sentence] if sentence else []
        for line in rule.node.body:
            if line.kind == "sentence" and line.parts[1] is None:
                sentences.append(line.parts[0])
            elif line.kind == "sentence":
                self.book.owners[line] = rule
                self.book.rest += [line, line.parts[0]]
            elif line.kind == "value" or (line.kind == "move" and rule.phrase is not None):
                self.book.owners[line] = rule
                self.all([line], rule.phase)
            elif line.kind in STANDING:
                rule.standing.append(line)
            elif line.kind in INSTRUCTIONS:
                rule.steps.append(line)
            else:
                self.book.mistakes.note(Mistake(line, "this line cannot stand inside a rule"))
                self.give_up_on(line)
        text = " ".join(each.string for each in sentences) or otherwise
        self.plan.rules[rule.id] = plan.Rule(text, section, self.book.place(rule.node))
        self.book.rest += sentences
        if not text:
            raise Mistake(rule.node, "a rule needs its sentence for players, in quotes")

    def _ruling(self, node: Node, phase: Phase) -> None:
        found = options(node.parts[2].parts, (*_KINDS, "open", "section", "between"))
        key, section = self.name(node), _section(found, phase.section)
        kind: Any = next((each for each in _KINDS if each in found), "silence")
        ruling = plan.Ruling(node.parts[1].string, {}, kind, section, "open" in found)
        self.plan.rulings[key] = ruling
        for option in node.body:
            with self.book.mistakes.noted():
                if option.kind != "option" or option.name == "open":
                    cause = 'under a ruling comes: option NAME "Its meaning.", not named open'
                    raise Mistake(option, cause * (option.kind != "broken"))
                ruling.options[option.name] = option.parts[1].string
                if option.body:
                    rule = Rule(f"{key}.{option.name}", option, phase, under=(key, option.name))
                    self.add(rule, option.parts[1], section)
                    asked = ruling.question.replace("{", "{{").replace("}", "}}")
                    self.plan.rules[rule.id].text = f"{asked} {self.plan.rules[rule.id].text}"
                    if rule.steps:
                        cause = f'instructions go in a rule, under "if {key} is {option.name}"'
                        raise Mistake(rule.steps[0], cause * (rule.steps[0].kind != "broken"))
        self.fixed(ruling.options)
        if len(node.body) < 2:
            raise Mistake(node, "a ruling needs two or more options")

    def _ability(self, node: Node, phase: Phase) -> None:
        id, phrases, rest = node.parts
        found = options(rest.parts, ("anywhere", "section", "marks"))
        pieces = template(phrases.parts[0])
        text = "".join(p if isinstance(p, str) else p.text.split(":")[0].upper() for p in pieces)
        words = "".join(each if each.isalnum() else " " for each in text.lower()).split()
        name = id.text.replace(" ", "") if id else f"{node.kind}.{'_'.join(words)}"
        rule = Rule(name, node, phase, phrase=len(self.plan.phrases))
        self.plan.phrases.append(phrase := plan.Phrase("trigger", [], [], "anywhere" in found))
        self.add(rule, None, _section(found, phase.section), f'A card that says "{text}" does so.')
        kinds = {line.kind for line in node.body}
        lasts = kinds & {*STANDING, "move"} - {"check", "used", "explain"}
        phrase.changes = tuple(sorted(kinds & {"set", "add"}))
        if "marks" in found:
            phrase.marks = self.fixed(each.text for each in found["marks"].parts)
            if not (lasts or rule.steps):
                phrase.changes, phrase.anywhere, lasts = ("mark",), True, {"mark"}
        if node.kind == "ability":
            phrase.kind = "lasts" if lasts else "acts"
        if phrase.kind == "acts" and phrase.anywhere:
            raise Mistake(found["anywhere"], "this acts when it is used; mark its trigger instead")
        if rule.steps and (lasts or node.kind == "trigger"):
            cause = 'here an instruction goes under a "when"'
            raise Mistake(rule.steps[0], cause * (rule.steps[0].kind != "broken"))

    _trigger = _ability
