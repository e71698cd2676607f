"""A turn's moves: which are legal, why the others are not, and what each one does."""

from collections.abc import Iterator

from rulechart.model.chart.move_names import Phrase
from rulechart.model.chart.vocabulary import Refusal
from rulechart.model.games.winx import clauses
from rulechart.model.games.winx.events import Discarded, Failed, Fielded, Matched, Offered
from rulechart.model.games.winx.table import Loan, Winx, WinxTable

PLAY = Phrase("play {}")
PUT = Phrase("put {} on {}")
LEND = Phrase("lend {} to {}")
DONE = "done"
PERFORM, FAIL = "perform", "fail"
DISCARD = Phrase("discard {}")
KEEP = "keep"


def active(table: WinxTable) -> str:
    return table.active


def label(name: str, earlier_copies: int) -> str:
    """How a move names a Winx. A second copy on the table is `Name (2)`."""
    return f"{name} ({earlier_copies + 1})" if earlier_copies else name


def label_at(row: list[Winx], slot: int) -> str:
    name = row[slot].name
    for winx in row[:slot]:
        if winx.name == name:
            return label(name, sum(each.name == name for each in row[:slot]))
    return name


def winx_on_table(table: WinxTable) -> Iterator[tuple[str, int, str, Winx]]:
    """Each Winx that is not in battle: her seat, her slot, her label and herself."""
    for seat, player in table.players.items():
        for slot, winx in enumerate(player.winx):
            yield seat, slot, label_at(player.winx, slot), winx


def locate(table: WinxTable, wanted: str) -> tuple[str, int, Winx]:
    for seat, player in table.players.items():
        for slot, winx in enumerate(player.winx):
            if wanted.startswith(winx.name) and label_at(player.winx, slot) == wanted:
                return seat, slot, winx
    raise LookupError(f"{wanted} is not on the table")


def action_moves(table: WinxTable) -> list[str]:
    player, deck = table.players[table.active], table.kit.decks[table.active]
    has_room = len(player.winx) < table.kit.table_limit
    moves = []
    for card in dict.fromkeys(player.hand):
        edge = deck.gives.get(card)
        if edge is not None:
            for friend in table.players.values():
                for slot, winx in enumerate(friend.winx):
                    if edge in winx.needs:
                        phrase = PUT if friend is player else LEND
                        moves.append(phrase[card, label_at(friend.winx, slot)])
        elif has_room and card in deck.winx:
            moves.append(PLAY[card])
    moves.append(DONE)
    return moves


def discard_moves(table: WinxTable) -> list[str]:
    return [*map(DISCARD.__getitem__, dict.fromkeys(table.players[table.active].hand)), KEEP]


def _loan(table: WinxTable) -> Loan:
    if table.loan is None:
        raise LookupError("no loan is on offer")
    return table.loan


def borrower(table: WinxTable) -> str:
    return _loan(table).borrower


def power_play_moves(table: WinxTable) -> tuple[str, str]:
    return PERFORM, FAIL


def play(table: WinxTable, move: str) -> Fielded:
    return Fielded(table.active, *PLAY.parts[move])


def _matched(table: WinxTable, card: str, seat: str, slot: int) -> Matched:
    winx, edge = table.players[seat].winx[slot], table.kit.decks[table.active].gives[card]
    return Matched(table.active, card, seat, slot, winx.name, edge)


def put(table: WinxTable, move: str) -> Matched:
    card, wanted = PUT.parts[move]
    seat, slot, _ = locate(table, wanted)
    return _matched(table, card, seat, slot)


def offer(table: WinxTable, move: str) -> Offered:
    card, wanted = LEND.parts[move]
    seat, slot, _ = locate(table, wanted)
    task = table.kit.decks[table.active].cards[card].power_play
    return Offered(table.active, card, seat, slot, task)


def lend(table: WinxTable, move: str = PERFORM) -> Matched:
    loan = _loan(table)
    return _matched(table, loan.card, loan.borrower, loan.slot)


def fail(table: WinxTable, move: str) -> Failed:
    return Failed(borrower(table))


def discard(table: WinxTable, move: str) -> Discarded:
    return Discarded(table.active, *DISCARD.parts[move])


def refuse_action(table: WinxTable, move: str) -> Refusal | None:
    deck, hand = table.kit.decks[table.active], table.players[table.active].hand
    readings = [*PLAY.readings(move), *PUT.readings(move), *LEND.readings(move)]
    if not readings:
        return None
    card, *onto = next((each for each in readings if each[0] in deck.cards), readings[0])
    if card not in hand:
        return Refusal(f"{card} is not in {table.active}'s hand", clauses.ANY_ACTIONS)
    if card in deck.effects:
        return Refusal(f"{card} is Magix, and is cast in a Magix window", clauses.ANYTIME)
    if not onto:
        if card in deck.winx:
            full = f"{table.active} already has {table.kit.table_limit} Winx on the table"
            return Refusal(full, clauses.THREE_WINX)
        return Refusal(f"{card} is a Power card, and needs an edge to go on", clauses.MATCH)
    clause = clauses.LOAN if move.startswith("lend") else clauses.MATCH
    if card not in deck.gives:
        return Refusal(f"{card} is not a Power card", clause)
    try:
        seat, _, winx = locate(table, onto[0])
    except LookupError as missing:
        return Refusal(str(missing), clause)
    if deck.gives[card] not in winx.needs:
        needs = f"needs {', '.join(winx.needs)}" if winx.needs else "is ready"
        return Refusal(f"{winx.name} has no empty edge for {card}: she {needs}", clause)
    how = "put it on her" if seat == table.active else "lend it to her"
    return Refusal(f"{winx.name} belongs to {seat}, so {how}", clause)


def refuse_discard(table: WinxTable, move: str) -> Refusal | None:
    for (card,) in DISCARD.readings(move):
        return Refusal(f"{card} is not in {table.active}'s hand", clauses.DISCARD)
    if refuse_action(table, move) is not None:
        return Refusal("once discarding has begun, no more cards are played", clauses.DISCARD)
    return None
