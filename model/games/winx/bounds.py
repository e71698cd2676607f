"""Sound arguments that something cannot happen. Each errs towards saying that it can."""

from rulechart.model.games.winx.cards import POWER, WinxCard
from rulechart.model.games.winx.steps import sun_is_up
from rulechart.model.games.winx.table import WinxTable


def why_no_sunrise(table: WinxTable) -> str | None:
    """Unless a reshuffle moves them, the Rings move only on a roll, which takes a battle."""
    empty_deck = table.option("empty_deck")
    if sun_is_up(table) or empty_deck not in ("reshuffle", "no_draw"):
        return None
    if not any(face.endswith("ring") for face in table.kit.die):
        return "the die has no Ring, and a reshuffle does not move the Rings"
    if table.team or _a_winx_could_be_readied(table, reshuffles=empty_deck == "reshuffle"):
        return None
    return "no Winx can reach a battle again, so nobody rolls, and the Rings never move"


def _a_winx_could_be_readied(table: WinxTable, *, reshuffles: bool) -> bool:
    """A full row makes room only by a battle, so there only the Winx in it count."""
    gives: set[str] = set()
    effects: set[str] = set()
    needs: list[tuple[str, ...]] = []
    captives: list[tuple[str, ...]] = []
    for seat, player in table.players.items():
        deck = table.kit.decks[seat]
        cards = {*player.hand, *player.deck, *(player.discard if reshuffles else ())}
        gives |= {deck.gives[card] for card in cards if card in deck.gives}
        effects |= {deck.effects[card] for card in cards if card in deck.effects}
        needs += [winx.needs for winx in player.winx]
        if len(player.winx) < table.kit.table_limit:
            needs += [deck.winx[card].edges for card in cards if card in deck.winx]
            captives += [deck.winx[card].edges for card in player.tower if card in deck.winx]
    needs += captives if "rescue" in effects else ()
    return any("wild" in effects or gives.issuperset(edges) for edges in needs)


def why_no_win(table: WinxTable) -> str | None:
    """A card scores at most once each time through its deck, and the night limits reshuffles."""
    kit, empty_deck = table.kit, table.option("empty_deck")
    worth = []
    for seat in table.players:
        deck = kit.decks[seat]
        boosts = [card for card, effect in deck.effects.items() if effect == "boost"]
        points = sum(card.points * card.count for card in deck.winx.values())
        worth.append(points + sum(deck.amount(card) * deck.cards[card].count for card in boosts))
    if empty_deck not in ("reshuffle_and_ring", "no_draw") and any(worth):
        return None
    most = sum(worth) + max(worth) * (kit.rings - 1) * (empty_deck == "reshuffle_and_ring")
    if most <= kit.score_to_beat:
        return (
            f"even if every card scores each time through its deck, the score stops at {most}, "
            f"and must pass {kit.score_to_beat}"
        )
    if most <= min(kit.numbers.values()):
        return f"all the cards together come to {most} points, which beats no face of the die"
    return None


def why_unplayable(table: WinxTable, card: WinxCard) -> str | None:
    winx = [each for deck in table.kit.decks.values() for each in deck.winx.values() if each.count]
    if card.type == POWER and not any((card.gives or card.name) in each.edges for each in winx):
        return "matches no edge of any Winx"
    if card.effect == "hold ring" and not any(face.endswith("ring") for face in table.kit.die):
        return "holds back a Ring, and the die has none"
    return None
