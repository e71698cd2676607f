"""Where the release's states of Winx lie in its rulebook."""

import msgspec

from rulechart.events.header import Position
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.clauses import OPEN
from rulechart.model.language.play.copies import name_of
from rulechart.model.language.play.table import Tabletop
from rulechart.model.released.tables import Player, Winx
from rulechart.model.released.walking import Walk

_ROLL_STANDS = ("reading", "ring", "tie", "scoring", "capturing", "powers", "loans")


class _Loan(msgspec.Struct):
    card: str
    borrower: str
    slot: int


class _Table(msgspec.Struct):
    players: dict[str, Player]
    active: str
    turn: int = 0
    picks: dict[str, str] = {}
    ring: int = 0
    score: int = 0
    drawer: str = ""
    owed: int = 0
    passed: int = 0
    loan: _Loan | None = None
    team: list[Winx] = []
    points: int = 0
    boost: int = 0
    face: str = ""
    ring_held: bool = False
    ruled: dict[str, str] = {}
    """The picks that the log goes on to make."""


def position(chart: Chart, seats: tuple[str, ...], start: Position) -> Position:
    old = msgspec.convert(start.table, _Table)
    if {*old.players} != {*seats}:
        raise ValueError("its seats are not the game's")
    walk, state = Walk(chart, seats, old.turn, old.picks), start.state
    _lay(walk, old)
    values, step = walk.table.values, state.rpartition(".")[2]
    if state == "setup.dealing" and _stops_dealing(walk, old):
        seat = [seat for seat in seats if _is_short(walk, old.players[seat])][0]  # noqa: RUF015
        table = walk.begin("setup", opening_hand="full", hand_size=1)
        table.piles, table.seats = walk.table.kit.lay(seats).piles, (seat,)
        walk.play()
        table.seats = seats
    elif state in ("setup.hands", "setup.dealing"):
        walk.begin("setup", "opening_hand").piles = walk.table.kit.lay(seats).piles
        walk.play()
    elif state in ("turn.draw.drawing", "turn.draw.empty"):
        _drawing(walk, old, is_empty=step == "empty")
    elif state == "turn.magix.choosing":
        first = seats.index(old.active)
        unasked = (seats * 2)[first + old.passed : first + len(seats)]
        _window(walk, old, {seat: walk.table.piles[f"{seat}.hand"] for seat in unasked})
        walk.play()
    elif state in ("turn.actions.choosing", "turn.battle.roll.rolling"):
        _window(walk, old, {})
        walk.play()
    elif state in ("turn.actions.lending", "turn.actions.trying") and old.loan is not None:
        _lending(walk, old, old.loan, is_tried=step == "trying")
    elif state == "turn.discarding":
        walk.begin("discarding")
    elif state in ("turn.battle.roll.reroll.symbol", "turn.battle.roll.reroll.ring"):
        values["sun_ring"] -= step == "ring"
        card = _magix(walk, "reroll")
        _window(walk, old, {old.active: [card]}, "symbol_on_reroll")
        walk.play(f"reroll with {name_of(card)}")
    elif state.startswith("turn.battle.") and step in _ROLL_STANDS and old.face:
        _standing(walk, old, step)
    elif state == "turn.ending":
        _ending(walk, old)
    elif state in ("winx_win", "trix_win"):
        walk.begin("sunrise", score_to_beat=0).values["score"] = int(state == "winx_win")
        walk.play()
    else:
        raise LookupError(state)
    return walk.arrive("active", "sun_ring", "score", "boost", "face", "held")


def _lay(walk: Walk, old: _Table) -> None:
    table = walk.table
    for seat, player in old.players.items():
        for zone in ("deck", "hand", "discard"):
            walk.lay(f"{seat}.{zone}", seat, getattr(player, zone))
        walk.lay("cloud_tower", seat, player.tower)
        for zone, row in (("row", player.winx), ("in_battle", old.team * (seat == old.active))):
            for winx in row:
                walk.lay(f"{seat}.{zone}", seat, [winx.name])
                edges = {walk.card(each.owner, each.card): each.edge for each in winx.powers}
                table.marks |= {card: {"edge": edge} for card, edge in edges.items()}
                table.loads |= {table.piles[f"{seat}.{zone}"][-1]: (*edges,)} if edges else {}
    ring = min(old.ring, walk.chart.rules.number("rings"))
    table.values |= {"active": old.active, "sun_ring": ring, "score": old.score}
    table.values |= {"boost": old.boost, "face": old.face or None, "held": old.ring_held}


def _stops_dealing(walk: Walk, old: _Table) -> bool:
    """A fork opened the ruling in mid-deal. The release dealt one more card, and then asked."""
    return walk.table.option("opening_hand") == OPEN and old.ruled.get("opening_hand") != "full"


def _is_short(walk: Walk, player: Player) -> bool:
    return bool(player.deck) and len(player.hand) < walk.chart.rules.number("hand_size")


def _window(walk: Walk, old: _Table, hands: dict[str, list[str]], until: str = "") -> Tabletop:
    """Go up to the Magix window that is open, with no cards in any hands but these."""
    real, rings = walk.table.values, walk.chart.rules.number("rings")
    face, phase = real["face"], "roll" if old.team else "actions"
    table = walk.begin(phase, until, die=("0 ring", face or "0"), final_ring_on_tie="keep_rolling")
    table.piles |= {f"{seat}.hand": [] for seat in walk.seats}
    if old.team and real["sun_ring"] == rings:
        # The battle is being fought out after the last Ring, so sunrise has to be waiting.
        table.values |= {"sun_ring": rings - 1, "boost": -old.points}
        walk.play()
        walk.step("0 ring")
        walk.step_until("picked_up")
    if face:
        walk.play()
    table.values |= {name: real[name] for name in ("boost", "held")}
    table.piles |= {f"{seat}.hand": [*hand] for seat, hand in hands.items()}
    if face:
        walk.step(face)
    return table


def _magix(walk: Walk, effect: str) -> str:
    """Any card with the effect will do, in anyone's hand. Of several, the strongest."""
    cards = {c: row.effect for c, row in walk.table.kit.rows.items() if effect in row.effect}
    if not cards:
        raise ValueError(f"the game has no Magix card to {effect} with")
    return str(max(cards, key=lambda card: _amount(cards[card])))


def _amount(effect: str) -> int:
    return int("0" + "".join(filter(str.isdigit, effect)))


def _drawing(walk: Walk, old: _Table, *, is_empty: bool) -> None:
    until = "empty_deck" * is_empty
    if old.drawer == old.active and not old.team:
        table = walk.begin("draw", until, hand_size=old.owed)
        table.piles[f"{old.active}.hand"] = []
        return walk.play()
    card = _magix(walk, "draw")
    table = _window(walk, old, {old.drawer: [card]}, until)
    drawn = _amount(table.kit.rows[card].effect) - old.owed
    spare = [each for each in table.kit.cards if each != card][: drawn + (not is_empty)]
    table.piles[f"{old.drawer}.deck"] = spare.copy()
    return walk.play(f"draw with {name_of(card)}", *map(name_of, spare[:drawn]))


def _lending(walk: Walk, old: _Table, loan: _Loan, *, is_tried: bool) -> None:
    table = walk.begin("actions", "power_play" * (not is_tried), power_play="may_fail")
    hand = [card for card in table.piles[f"{old.active}.hand"] if name_of(card) == loan.card]
    table.piles |= {f"{seat}.hand": [] for seat in walk.seats} | {f"{old.active}.hand": hand}
    row = [winx.name for winx in old.players[loan.borrower].winx][: loan.slot + 1]
    copy = f" ({row.count(row[-1])})" * (row.count(row[-1]) > 1)
    walk.play(f"lend {loan.card} to {row[-1]}{copy}")
    walk.table.known = table.known


def _standing(walk: Walk, old: _Table, step: str) -> None:
    """The roll has stood, and is about to be read. What it has done already is wound back."""
    values, number = walk.table.values, old.face.partition(" ")[0]
    if step == "ring":
        values["sun_ring"] -= 1
    elif step != "reading":
        values["face"] = number
    if step == "loans" and old.points + old.boost > int(number):
        values["score"] -= old.points + old.boost * (walk.option("boosts_score") == "true")
    table = _window(walk, old, {})
    while not table.raised and not table.waiting:
        walk.step()


def _ending(walk: Walk, old: _Table) -> None:
    """With no turn left, play halts just where the next would begin."""
    table = walk.begin("discarding")
    table.piles[f"{old.active}.row"], table.turn = [], walk.chart.turn_limit
    walk.play("keep")
    walk.table.values["active"] = table.values["active"]
