"""Small valid rulebooks, made at random from every part of the language.

`book_of(seed)` is one book, and `books` is the Hypothesis strategy. All share one cast of zones
and variables, so that their rules run into each other. A bold book leaves out the guards that
keep a careful one clear of gaps.
"""

from dataclasses import dataclass, field, replace
from random import Random

from hypothesis import strategies as st

CARDS = ["Ant", "Bee", "Cat", "Doe", "Elk", "Red Fox", "Gnu", "Hen", "Owl", "Yak"]
SHARED = ["deck", "pile", "market", "vault"]
OWN = ["hand", "field", "stash"]
MOVES = {
    "play": {"card": ["card"]},
    "bid": {"number": ["amount"]},
    "fit": {"card": ["card", "host"]},
    "point": {"seat": ["target"]},
    "call": {"mood": ["choice"]},
    "rest": {},
}
"""Each move, with the names that its rules can read, by type."""
CELLS = [
    "",
    "",
    "gain 2",
    "Gain one if lit",
    "at dusk: gain 1",
    "on arrival: fetch a card",
    "red cards are worth 1 more",
    "fetch a card; bars bids",
]


@dataclass
class Phase:
    """`steps` are in the order of play. `standing` are the rules whose order should not matter."""

    heading: list[str]
    steps: list["Phase | list[str]"] = field(default_factory=list)
    standing: list[list[str]] = field(default_factory=list)

    def lines(self, luck):
        members = [each.lines(luck) if isinstance(each, Phase) else each for each in self.steps]
        at = len(members)
        for rule in self.standing:
            # Most pairs of rules change places.
            at = luck.randint(0, luck.choice([at, at, len(members)])) if luck else len(members)
            members.insert(at, rule)
        body = [line for member in members for line in member]
        return self.heading + (body if self.heading[0].startswith("game") else indented(body))


@dataclass(repr=False)
class Book:
    seed: int
    root: Phase
    strategy: str
    amendment: str

    @property
    def text(self):
        return "\n".join(self.root.lines(None)) + "\n"

    def shuffled(self, seed):
        """The same rules, with those that are not steps elsewhere in their phases."""
        return "\n".join(self.root.lines(Random(seed))) + "\n"

    def __repr__(self):
        return f"book_of({self.seed})"


@dataclass(frozen=True)
class Scope:
    """What a line can name, by type. It may use only the first `reach` values and routines."""

    names: dict[str, list[str]] = field(default_factory=dict)
    has_me: bool = True
    reach: int = 9
    asks: bool = True
    jumps: tuple[str, ...] = ()

    def naming(self, **more):
        names = {type: [*self.names.get(type, ()), *new] for type, new in more.items()}
        return replace(self, names=self.names | names)


def indented(lines):
    return [f"  {line}" for line in lines]


class Expressions:
    """A method for each type. `depth` is how much further an expression may nest."""

    def __init__(self, luck):
        self.luck, self.count = luck, 0
        self.is_bold = self.maybe(0.3)
        # The compiler has shorter ways for a game that does without these.
        self.has_copies, self.has_loads, self.has_abilities = (self.maybe(0.6) for _ in range(3))
        self.has_sleeves = self.maybe()

    def maybe(self, chance=0.5):
        return self.luck.random() < chance

    def pick(self, *options):
        """One of the options, which may be functions. Those that are false do not apply."""
        picked = self.luck.choice([each for each in options if each])
        return picked() if callable(picked) else picked

    def fresh(self, stem):
        self.count += 1
        return f"{stem}{self.count}"

    def safely(self, risky, otherwise):
        is_bare = self.is_bold and self.maybe(0.3)
        return f"({risky})" if is_bare else f"({risky} otherwise {otherwise})"

    def seat(self, scope, depth=1):
        plain = [
            *scope.names.get("seat", ()),
            "north",
            "east",
            "leader",
            *["me"] * 4 * scope.has_me,
        ]
        if depth <= 0 or self.maybe(0.7):
            return self.pick(*plain)
        each = self.fresh("s")
        inner, best = scope.naming(seat=[each]), self.pick("most", "least")
        return self.pick(
            lambda: f"next({self.seat(scope, 0)})",
            lambda: f"next({self.seat(scope, 0)}, {self.number(scope, 0)})",
            lambda: self.safely(
                f"the {each} in seats with {best} {self.number(inner, depth - 1)}", "north"
            ),
        )

    def zone(self, scope, for_draw=False):
        if self.maybe(0.4):
            return self.pick(*SHARED)
        own = self.pick(*OWN, self.has_sleeves and not for_draw and "sleeve")
        return f"{self.seat(scope, 0)}.{own}".replace("me.", "my.")

    def cards(self, scope, depth=1):
        if depth <= 0 or self.maybe():
            return self.zone(scope)
        each, source = self.fresh("c"), self.cards(scope, depth - 1)
        inner = scope.naming(card=[each])
        return self.pick(
            lambda: f"({each} in {source} where {self.about(each, inner)})",
            lambda: f"({each} in {source} sorted by {each}.rank)",
            lambda: f"({source} {self.pick('+', '-')} {self.zone(scope)})",
            lambda: f"flat({each}.load for {each} in {source})",
        )

    def about(self, card, scope):
        return self.pick(
            f"{card} is {self.pick('red', 'blue', 'swift', 'not heavy')}",
            f'{card} is "{self.pick(*CARDS)}"',
            f"{card}.rank {self.pick('<', '>=', 'is')} {self.luck.randint(1, 4)}",
            f"{card}.owner is {self.seat(scope, 0)}",
            self.has_abilities and f"{card}.player is {self.seat(scope, 0)}",
            self.has_loads and f"{card}.wear > 0",
            f"{card}.carrier is none",
            f"{card} is token",
            f"{card} in {self.zone(scope)}",
        )

    def number(self, scope, depth=2):
        if depth <= 0 or self.maybe(0.3):
            named = scope.names.get("number", ())
            named = [*named, *(f"{card}.rank" for card in scope.names.get("card", ()))]
            return self.pick(*named, *named, "1", "2", "3", "pot", "size", "turn_number")
        each, less = self.fresh("c"), depth - 1
        inner = scope.naming(card=[each])

        def part():
            return self.number(scope, less)

        return self.pick(
            lambda: f"({part()} {self.pick('+', '-', '*')} {part()})",
            lambda: self.safely(f"{part()} / {part()}", "0"),
            lambda: f"{self.pick('min', 'max')}({part()}, {part()})",
            lambda: f"mod({part()}, 3)",
            lambda: f"abs(-{part()})",
            lambda: f"({part()} if {self.flag(scope, less)} else {part()})",
            lambda: f"count({self.cards(scope, less)})",
            lambda: f"sum({self.number(inner, less)} for {each} in {self.zone(scope)})",
            lambda: f"{self.seat(scope, less)}.points",
            lambda: self.safely(f"{self.pick('top', 'first')}({self.zone(scope)}).rank", "0"),
            lambda: self.safely(self.pick("item(tally, 2)", "max(tally)", "shows.number"), "1"),
            lambda: self.pick("count(distinct(tally))", "position(moods, mood)"),
            scope.reach > 0 and "bonus",
            scope.reach > 1 and (lambda: f"sum(worth({each}) for {each} in {self.zone(scope)})"),
            scope.reach > 2 and (lambda: f"power({self.seat(scope, 0)})"),
        )

    def mood(self, scope):
        return self.pick(*scope.names.get("mood", ()), "calm", "wild", "dark")

    def flag(self, scope, depth=2):
        less, each = depth - 1, self.fresh("c")
        cards = scope.names.get("card", ())
        return self.pick(
            self.pick("lit", "extra", "shows is star", "token is none", "2 in tally"),
            lambda: f"mood is {self.mood(scope)}",
            self.pick("tempo is fast", "tempo is slow"),
            lambda: f"{self.zone(scope)} is {self.pick('empty', 'not empty')}",
            lambda: f"{self.seat(scope, 0)} is {'not ' * self.maybe()}{self.seat(scope, 0)}",
            lambda: (
                f"{self.number(scope, less)} {self.pick('<', '>', '<=')} {self.number(scope, 0)}"
            ),
            *[cards and (lambda: self.about(self.pick(*cards), scope))] * 3,
            depth > 0
            and (
                lambda: self.pick(
                    f"not ({self.flag(scope, less)})",
                    f"({self.flag(scope, 0)} {self.pick('and', 'or')} {self.flag(scope, less)})",
                    f"{self.pick('any', 'all')}({self.about(each, scope)} for {each} in pile)",
                )
            ),
        )


class Instructions(Expressions):
    def block(self, scope, depth=1, most=2):
        lines = range(self.luck.randint(1, most))
        return [line for _ in lines for line in self.instruction(scope, depth)]

    def instruction(self, scope, depth):
        return self.pick(
            *[lambda: [self.assignment(scope)]] * 4,
            *[lambda: self.handling(scope)] * 3,
            lambda: [f"tell rang({self.number(scope, 1)})"] if scope.reach > 3 else ["nothing"],
            scope.asks and scope.has_me and (lambda: self.asking(scope)),
            scope.reach > 4 and scope.has_me and (lambda: [f"do reward({self.number(scope, 1)})"]),
            scope.reach > 5 and scope.asks and (lambda: [f"do window({self.number(scope, 0)})"]),
            *[depth > 0 and (lambda: self.nesting(scope, depth - 1))] * 3,
        )

    def assignment(self, scope):
        return self.pick(
            lambda: f"pot = mod(pot + {self.number(scope)}, {12 if self.is_bold else 10})",
            lambda: f"{self.seat(scope)}.points {self.pick('+=', '-=')} {self.number(scope, 1)}",
            lambda: f"{self.seat(scope)}.points += {self.number(scope, 0)}",
            lambda: f"lit = {self.flag(scope)}",
            lambda: f"leader = {self.seat(scope)}",
            lambda: f"mood = {self.mood(scope)}",
            lambda: f"tally {self.pick('+=', '-=')} [{self.number(scope, 0)}]",
            lambda: f"token = top({self.zone(scope)}) otherwise none",
        )

    def handling(self, scope):
        source, to, card = self.zone(scope), self.zone(scope), self.fresh("c")
        able = "" if self.is_bold and self.maybe() else " if able"
        one = [f"if any({source})", f"  let {card} = {self.pick('top', 'first')}({source})"]
        stock, goal = (self.zone(scope, for_draw=True) for _ in range(2))
        return self.pick(
            [f"draw {self.luck.choice(['', '2 '])}from {self.pick('deck', stock)} to {goal}{able}"],
            [f"let {card} = draw from {stock} to {goal}{able}", f"token = {card}"],
            [*one, f"  put {card} in {to}"],
            [*one, f"  put {card} under pile"],
            self.has_loads and [*one, f"  {card}.wear += 1"],
            [*one, f"  tell spotted({card}, {self.seat(scope, 0)})"] if scope.reach > 3 else None,
            [*one, f"  tell palmed({self.seat(scope, 0)}, {card})"],
            ["tell fought((seat.points for seat in seats), leader)"],
            self.has_loads
            and [*one, f"  if any({to}) and top({to}) is not {card}: attach {card} to top({to})"],
            [*one, f"  do invoke({card})"]
            if scope.reach > 5 and scope.asks and scope.has_me
            else None,
            lambda: [f"put {self.cards(scope)} in {to}"],
            lambda: [f"show {self.cards(scope)}" + f" to {self.seat(scope)}" * self.maybe()],
        )

    def choice(self):
        moves = self.luck.sample(sorted(MOVES.keys() - {"rest"}), self.luck.randint(1, 3))
        if self.is_bold and self.maybe():
            return f"choose {', '.join(moves)}"
        return f"choose {', '.join(moves)}{self.pick(', rest', ' if able', ', rest by card')}"

    def asking(self, scope):
        return self.pick(
            [self.choice()],
            [self.choice(), f"if chose {self.pick(*MOVES)}: {self.assignment(scope)}"],
            [f"each seat at once: choose {self.pick('play', 'bid', 'call')}, rest"],
            [self.pick("pot = roll 1 to 3", "shows = roll die", "mood = roll moods")],
            ["leader = roll seats"],
            ["if can(point): leader = choose point"],
            [f"if can({self.pick(*MOVES)}): {self.assignment(scope)}"],
        )

    def nesting(self, scope, depth):
        name, seated = self.fresh("x"), replace(scope, has_me=True)

        def under(heading, inner=scope):
            return [heading, *indented(self.block(inner, depth))]

        return self.pick(
            lambda: under(f"if {self.flag(scope)}"),
            lambda: under(f"if {self.flag(scope)}") + under("else if lit") + under("else"),
            lambda: under("quietly"),
            lambda: under(f"repeat {self.pick('2', 'size')}"),
            lambda: [*under("repeat until pot > 5"), "  pot = max(pot, 6)"],
            lambda: under(f"as {self.seat(scope)}", seated),
            lambda: under(f"each seat from {self.seat(scope, 0)}", seated),
            lambda: under(f"each seat where {self.flag(seated, 0)}", seated),
            lambda: under(f"each {name} in {self.cards(scope)}", scope.naming(card=[name])),
            lambda: [
                f"let {name} = {self.number(scope)}",
                *self.block(scope.naming(number=[name]), depth),
            ],
            lambda: under(
                f"later at {self.pick('end of round', 'start of round', 'start of scoring')}",
                replace(scope, reach=min(scope.reach, 3), jumps=()),
            ),
            scope.jumps and (lambda: [f"if {self.flag(scope)}: go to {self.pick(*scope.jumps)}"]),
        )


class Writer(Instructions):
    def __init__(self, luck):
        super().__init__(luck)
        self.waiting, self.bans = [], []

    def rule(self, lines, id="", clause=""):
        id = id or self.fresh("law.r")
        return [f'rule {id} "This is {id}."{clause}', *indented(lines)]

    def declarations(self):
        luck, bare = self.luck, Scope(has_me=False, reach=0)
        most, cells = 3 if self.has_copies else 1, CELLS if self.has_abilities else [""]
        rows = [
            f"  {name}, {luck.randint(1, most)}, {luck.randint(1, 4)}, {self.pick('red', 'blue')}, "
            f"{luck.choice(['', 'swift', 'heavy', 'swift; heavy'])}, {luck.choice(cells)}"
            for name in CARDS
        ]
        seats = self.pick("north, east", "north, east, south", "north, east, south, from 2 to 3")

        def laid(*ways):
            return self.pick(*ways) + ", ordered" * self.maybe(0.3)

        return [
            'game generated "A generated game"',
            "  turn limit 8",
            "  notes in any order",
            '  about "Nobody wrote it."',
            '  reading "It means what it says."',
            '  omits "The box" because "It sets no rule."',
            *["  dice twister"] * self.maybe(),
            f"seats {seats}",
            "side allies = [north, east]",
            f'setting size "How many." = {luck.randint(1, 3)}, from 1 to 3, part of scale',
            f'setting extra "Whether or not." = {self.pick("yes", "no")}',
            'setting die "Its faces." = ["1", "2 star", "2 star", "3"]',
            "names moods = calm, wild, dark",
            f"column rank{' needed for red, blue' * self.maybe()}: number, from 1 to 4",
            "column colour: one of red, blue",
            "column traits: words such as swift, heavy",
            "column ability: abilities",
            "cards",
            "  name, count, rank, colour, traits, ability",
            *rows,
            'zone deck: hidden, starts with card in cards where card is not "Ant"',
            "zone pile: open, ordered",
            f"zone market: {laid('open')}" + ', noted "{card.rank} up" if lit' * self.maybe(),
            f"zone vault: {laid('hidden', 'hidden, lost')}",
            "each seat has",
            f"  zone hand: {laid('private')}",
            *[f"  zone sleeve: {laid('private')}, looks like hand"] * self.has_sleeves,
            f"  zone field: {laid('open', 'open', 'private')}",
            f"  zone stash: {self.pick('hidden', laid('private'))}, starts with card in cards",
            '    where card is "Ant" and me is north',
            "  variable points = 0, plotted",
            *["each card has", "  variable wear = 0"] * self.has_loads,
            "variable pot = 0, from 0 to 9, shown",
            "variable lit = no",
            "variable leader = north, shown",
            "variable mood: moods = calm, shown",
            "variable token: card",
            "variable shows: face",
            "variable tally: list of number",
            f"value bonus = {self.number(bare)}",
            f"value worth(card) = {self.number(replace(bare, reach=1).naming(card=['card']))}",
            f"value power(seat) = {self.number(replace(bare, reach=2).naming(seat=['seat']))}",
            'event rang(n) "The bell rings {n} times."',
            '  counted as "a peal" if n > 1',
            'event spotted(card, who: seat) "{who} spots {card}."' + ", cues who" * self.maybe(),
            'event palmed(seat, card) "{seat} palms {card}.", secret, plays card',
            'event fought(totals: numbers by seat, winner: seat) "{winner} prevails.", battle',
            "action reward(n)",
            *indented(self.block(Scope(reach=4, asks=False).naming(number=["n"]))),
            "action invoke(card): use card",
            *self.moves(),
            *(self.abilities() if self.has_abilities else ()),
            *self.rule(['check size <= count(cards) because "{size} is too many"']),
            'claim pot_is_small "The pot stays under ten."',
            "  always pot < 10",
            'claim pot_stays "The last move leaves the pot alone."',
            "  whenever the game ends: pot is before(pot)",
            'claim bell "The bell rings a whole number of times."',
            "  whenever rang: n is n",
            'claim north_wins "North can win."',
            "  sometimes won by north",
            'claim playable "No card is idle."',
            "  every card can be played",
            '  impossible if card.rank > 4 because "is too high"',
        ]

    def moves(self):
        def more(move):
            scope = Scope(reach=5, asks=False).naming(**MOVES[move])
            return indented(self.block(scope, 0, 1)) if self.maybe(0.4) else []

        return [
            'move play "play {card}" for card in my.hand'
            + " sorted by card.rank" * self.maybe(0.2),
            f"  put card in {self.pick('pile', 'pile', 'my.field', 'my.field', 'vault')}",
            *more("play"),
            'move bid "bid {amount}" for amount in 1 to size',
            "  my.points += amount",
            *more("bid"),
            'move fit "fit {card} to {host}" for card in my.hand, host in my.field',
            '  written "{host} + {card}"',
            "  unwritten",
            "  attach card to host" if self.has_loads else "  put [card, host] in market",
            'move point "point at {target}" for target in seats where target is not me',
            "  draw from target.hand to my.hand if able",
            *more("point"),
            'move call "call {choice}" for choice in moods',
            "  mood = choice",
            'move rest "rest"',
            *self.rule(['explain play if card in pile because "{card} is gone" elsewhere']),
        ]

    def hiding(self):
        """A choice that leaves no trace for other seats, so that a strategy may guess at it."""
        move = [
            'move hide "hide {card}" for card in my.hand',
            "  quietly: put card in my.sleeve",
            "  tell palmed(me, card)",
        ]
        asking = "each seat from leader: repeat until chose rest: choose hide, rest"
        back = f"each seat: put my.sleeve in {self.pick('my.hand', 'my.hand', 'my.field')}"
        return move, self.rule([asking]), self.rule([back])

    def abilities(self):
        return [
            *self.rule(
                ["abilities act in field, pile", *["order abilities by cards"] * self.maybe()]
            ),
            'ability "gain {n}"',
            "  my.points += n",
            'ability "fetch {n} card"',
            "  draw n from deck to my.hand if able",
            'ability "{colour} cards are worth {n} more"',
            "  add n to worth(card) if card is colour",
            'ability "bars bids"',
            "  forbid bid if player is not me",
            "  used when palmed if card is this",
            'trigger "at dusk"',
            "  when end of round: do effect",
            'trigger "on arrival"',
            "  when card enters field if card is this: do effect",
            'condition "lit" = lit',
        ]

    def trigger(self, scope):
        # What a trigger does seldom sets off another, or few games would come to an end.
        moment, told = self.pick(
            *MOVES.items(),
            ("play", MOVES["play"]),
            *[("rang", {"number": ["n"]})] * 2,
            ("spotted", {"card": ["card"], "seat": ["who"]}),
            ("fought", {"seat": ["winner"]}),
            (f"card enters {self.pick('pile', 'field', 'hand')}", {"card": ["card"]}),
            *[("end of round", {})] * 3,
            ("start of round", {}),
            ("end of round.act", {}),
            ("deck runs out", {}),
        )
        each_seat, id = self.maybe(0.2), self.fresh("law.w")
        scope = replace(scope, reach=9 if self.maybe(0.15) else 3, asks=self.maybe(0.25))
        scope = scope.naming(**told)
        body = ["put pile in deck"] if moment == "deck runs out" else self.block(scope)
        self.waiting.append(id)
        heading = f"when {moment}" + f" if {self.flag(scope, 1)}" * self.maybe(0.4)
        return self.rule([heading, *indented(body)], id, " for each seat" * each_seat)

    def crowd(self, scope):
        """Short rules that all wait at one moment, which is sure to come."""
        moment = self.pick("end of round", "start of round", "end of round.act")
        ids = [self.fresh("law.w") for _ in range(self.pick(2, 3, 4))]
        self.waiting += ids
        scope = replace(scope, reach=3, asks=self.maybe(0.3))
        return [self.rule([f"when {moment}", *indented(self.block(scope, 0))], id) for id in ids]

    def ban(self, scope):
        move, id = self.pick("play", *[*MOVES][:-1]), self.fresh("law.b")
        test = self.flag(scope.naming(**MOVES[move]), 1)
        self.bans.append((id, move))
        return self.rule(
            [
                self.pick(
                    f"forbid {move} if {test}",
                    f'forbid {move} if {test} because "the pot holds {{pot}}"',
                    f"require {move} if able: {test}",
                    f"require {move} if able",
                )
            ],
            id,
        )

    def lift(self, scope):
        id, move = self.pick(*self.bans)
        return self.rule([f"allow {move} despite {id} if {self.flag(scope, 0)}"])

    def change(self, scope):
        reach, target, told = self.pick(
            (0, "bonus", {}),
            (1, "worth(card)", {"card": ["card"]}),
            (2, "power(seat)", {"seat": ["seat"]}),
            (2, "power(north)", {}),
        )
        scope = Scope(has_me=False, reach=reach + (self.is_bold and self.maybe())).naming(**told)
        amount, test = self.number(scope, 1), self.flag(scope, 1)
        return self.pick(
            f"set {target} to {amount} if {test}", f"add {amount} to {target} if {test}"
        )

    def instead(self, scope):
        what, told = self.pick(
            ("reward", {"number": ["n"]}), ("bid", MOVES["bid"]), ("round.act", {})
        )
        scope = replace(scope, reach=3, asks=False, jumps=()).naming(**told)
        return self.rule([f"instead of {what} if {self.flag(scope)}", *indented(self.block(scope))])

    def standing(self, scope, count):
        return [
            self.pick(
                *[lambda: self.trigger(scope)] * 5,
                *[lambda: self.ban(scope)] * 2,
                self.bans and (lambda: self.lift(scope)),
                *[lambda: self.rule([self.change(scope)])] * 2,
                lambda: self.instead(scope),
            )
            for _ in range(count)
        ]

    def order(self):
        """Orders run one way through the rules, so that they make no circle."""
        first, then = sorted(self.luck.sample(self.waiting, 2), key=self.waiting.index)
        return self.pick(
            *[f"order {first} before {then}"] * 3,
            f"order {first} overrides {then}",
            f"order {first} as told",
            self.has_abilities and f"order abilities before {then}",
            f"order {first} postpones {then} to start of scoring",
        )

    def ruling(self, scope):
        lines = ['ruling tempo "How fast?", ambiguity' + ", open" * self.maybe()]
        if len(self.waiting) > 1 and self.maybe():
            lines[0] += ", between " + " and ".join(self.luck.sample(self.waiting, 2))
        for option in ("fast", "slow"):
            body = self.pick(
                list,
                lambda: [self.change(scope)],
                len(self.waiting) > 1 and (lambda: [self.order()]),
            )
            lines += [f'  option {option} "It is {option}."', *indented(indented(body))]
        return lines

    def finish(self):
        return self.pick(
            "finish paying my.points",
            "finish paying power(me) - pot",
            f"finish won by {self.safely('the seat with most seat.points', 'none')}",
            "finish won by allies if lit else leader",
            "finish won by leader paying count(my.hand)",
        )

    def book(self, seed):
        luck, scope = self.luck, Scope(jumps=("scoring", "round", "end of round", "round.last"))
        unseated, called = Scope(has_me=False, reach=5), Scope(reach=5).naming(number=["n"])
        window = Phase(
            ['sequence window(n) "A window" as leader'],
            [self.rule([*self.block(called), "do reward(n)"])],
            self.standing(called, luck.randint(0, 1)),
        )
        dealing = f"repeat {luck.randint(1, 3)}: each seat: draw from deck to my.hand"
        deal = Phase(['phase deal "Deal"'], [self.rule([dealing, *self.block(unseated, 0, 1)])])
        inner = Phase(
            [f'phase middle "Middle" if {self.flag(unseated, 0)}', "  variable heat = 1, shown"],
            [self.rule(["heat += 1", *self.block(scope.naming(number=["heat"]))])],
            self.standing(scope, luck.randint(0, 2)),
        )
        act = self.pick(
            "each seat from leader: choose play if able",
            "each seat: choose play" if self.is_bold else None,
            f"each seat from leader: {self.choice()}",
            "each seat: choose play, rest",
        )
        round = Phase(
            [f'turn round "Round" as leader until turn_number >= {luck.randint(2, 4)}'],
            [
                self.rule([act, *self.block(scope)], "round.act"),
                inner,
                self.rule(self.block(scope, 2)),
                self.rule(["leader = next(leader)"], "round.last"),
            ],
            self.standing(scope, luck.randint(1, 4))
            + (self.crowd(scope) if self.maybe(0.7) else []),
        )
        scoring = Phase(['phase scoring "Scoring"'], [self.rule([self.finish()], "end.pay")])
        standing = self.standing(Scope(), luck.randint(0, 2))
        if len(self.waiting) > 1:
            standing += [self.rule([self.order()]) for _ in range(luck.randint(0, 4))]
        if self.maybe(0.2):
            standing.append(self.rule(["when nothing waits if pot > 6: pot -= 1"]))
        standing.append(self.ruling(scope))
        root = Phase(self.declarations(), [window, deal, round, scoring], standing)
        strategy = [
            "strategy for generated",
            "score play = worth(card)",
            "score bid = after(my.points)",
            "outlook over 1 turns = my.points",
        ]
        if self.has_sleeves:
            move, hide, bring_back = self.hiding()
            root.heading += move
            round.steps.insert(luck.randint(0, 1), hide)
            round.steps.insert(-1, bring_back)
            strategy.append("guess hide" + " if me is leader" * self.maybe())
        amendment = [
            "amends generated",
            "replace " + "\n".join(self.rule([self.finish()], "end.pay")),
            "remove claim bell",
            "after round.act",
            *indented(self.rule(self.block(scope))),
            "in round",
            *indented(self.trigger(scope)),
        ]
        return Book(seed, root, "\n".join(strategy) + "\n", "\n".join(amendment) + "\n")


def book_of(seed):
    return Writer(Random(seed)).book(seed)


books = st.integers(0, 2**32).map(book_of)
