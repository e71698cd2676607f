"""Kuhn poker: three cards, two players, one round of betting."""

import rulechart as rc

DEAL = rc.Clause("deal", "Each player stakes 1 chip and is dealt one of Jack, Queen and King.")
BET = rc.Clause("bet", "In turn, each player checks or bets 1 chip.")
ANSWER = rc.Clause("answer", "A player who faces a bet calls it with 1 chip, or folds and loses.")
SHOWDOWN = rc.Clause("showdown", "After two checks or a call, the higher card takes the pot.")

RANKS = ("Jack", "Queen", "King")
OTHER = {"first": "second", "second": "first"}


class Table(rc.Table):
    deck: list[str]
    hands: dict[str, list[str]]
    stakes: dict[str, int]
    to_act: str = "first"
    checks: int = 0
    shown: bool = False
    winner: str = ""

    def zones(self):
        yield rc.Zone("deck", "", self.deck, seen_by="nobody", owner="pack")
        for seat, hand in self.hands.items():
            yield rc.Zone("hand", seat, hand, "everyone" if self.shown else "seat", owner="pack")

    def gauges(self):
        return [rc.Gauge("Stake", chips, seat=seat) for seat, chips in self.stakes.items()]


def lay_table(rules, kit, seats):
    hands, stakes = {seat: [] for seat in seats}, dict.fromkeys(seats, 1)
    return Table(rules.deck("pack"), hands, stakes, rules=rules)


class Dealt(rc.Draw):
    def apply(self, table):
        table.deck.remove(self.card)
        table.hands[self.seat].append(self.card)
        table.to_act = OTHER[self.seat]


class Acted(rc.Event):
    seat: str
    move: str

    def apply(self, table):
        table.stakes[self.seat] += self.move in ("bet", "call")
        table.checks += self.move == "check"
        table.to_act = OTHER[self.seat]

    def tell(self):
        return f"{self.seat.title()} {self.move}s."


class Won(rc.Event):
    seat: str
    shown: dict[str, str]

    def apply(self, table):
        table.winner, table.shown = self.seat, bool(self.shown)

    def tell(self):
        cards = "".join(f"{seat.title()} shows the {card}. " for seat, card in self.shown.items())
        return f"{cards}{self.seat.title()} takes the pot."


def to_act(table):
    return table.to_act


def deal(table, card):
    return Dealt(table.to_act, card)


def act(table, move):
    return Acted(table.to_act, move)


def fold(table, move):
    return [act(table, move), Won(OTHER[table.to_act], {})]


def all_are_dealt(table):
    return all(table.hands.values())


def both_checked(table):
    return table.checks == 2


def first_is_higher(table):
    return RANKS.index(table.hands["first"][0]) > RANKS.index(table.hands["second"][0])


def pot_to(seat):
    return lambda table: Won(seat, {each: hand[0] for each, hand in table.hands.items()})


def result(table):
    chips = table.stakes[OTHER[table.winner]]
    return rc.Result(table.winner, {table.winner: chips, OTHER[table.winner]: -chips})


# fmt: off
CHART = rc.State("game",
    rc.State("deal",
        rc.State("dealing",
            rc.Go("deal.card", "dealt", "take a card", DEAL, emits=deal),
            asks=rc.Chance(lambda table: table.deck, to_act)),
        rc.State("dealt",
            rc.Go("deal.next", "dealing", "one more to deal", DEAL, unless=all_are_dealt),
            rc.Go("deal.done", "betting", "both have a card", DEAL, when=all_are_dealt))),
    rc.State("betting",
        rc.State("opening",
            rc.Go("bet.check", "checked", "check", BET, on="check", emits=act),
            rc.Go("bet.bet", "answering", "bet", BET, on="bet", emits=act),
            asks=rc.Choice(to_act, lambda table: ("check", "bet"))),
        rc.State("checked",
            rc.Go("bet.next", "opening", "one check", BET, unless=both_checked),
            rc.Go("bet.none", "showdown", "two checks", SHOWDOWN, when=both_checked)),
        rc.State("answering",
            rc.Go("bet.call", "showdown", "call", ANSWER, on="call", emits=act),
            rc.Go("bet.fold", "over", "fold", ANSWER, on="fold", emits=fold),
            asks=rc.Choice(to_act, lambda table: ("call", "fold")))),
    rc.State("showdown",
        rc.Go("show.first", "over", "first is higher", SHOWDOWN,
              when=first_is_higher, emits=pot_to("first")),
        rc.Go("show.second", "over", "second is higher", SHOWDOWN,
              unless=first_is_higher, emits=pot_to("second"))),
    rc.State("over", ends=result))
# fmt: on

GAME = rc.Game(
    name="kuhn",
    title="Kuhn poker",
    chart=CHART,
    table=lay_table,
    events=(Dealt, Acted, Won),
    seats=("first", "second"),
    cards=tuple(rc.Card("pack", rank) for rank in RANKS),
    claims=(rc.CARDS_ARE_CONSERVED, rc.CanEnd()),
)
