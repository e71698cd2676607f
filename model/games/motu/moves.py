"""The moves: which are legal, why the others are not, and what each one does."""

from collections.abc import Iterator

from rulechart.model.chart.clauses import Clause
from rulechart.model.chart.move_names import Phrase
from rulechart.model.chart.ruleset import Rules
from rulechart.model.chart.vocabulary import Refusal
from rulechart.model.games.motu import clauses
from rulechart.model.games.motu.cards import SPECIAL
from rulechart.model.games.motu.events import Attached, Dropped, Finished, Played, Threw, Whipped
from rulechart.model.games.motu.kit import Kit, Unit
from rulechart.model.games.motu.table import OTHER, MotuTable, Side

DISCARD = Phrase("discard {}")
KEEP = "keep"
PLAY = Phrase("play {}")
ATTACH = Phrase("attach {} to {}")
DONE = "done"
WHIP = Phrase("whip {}")
DROP = Phrase("drop {}")


def actor(table: MotuTable) -> str:
    return table.actor


def redraw_moves(table: MotuTable) -> list[str]:
    side = table.sides[table.actor]
    if len(side.thrown) >= table.kit.redraw_limit:
        return [KEEP]
    held = side.held() if side.absent else side.hand
    return [*map(DISCARD.__getitem__, dict.fromkeys(held)), KEEP]


def play_moves(table: MotuTable) -> list[str]:
    side = table.sides[table.actor]
    units = table.kit.units[side.seat]
    moves, last = [], ""
    for name in side.hand:
        if name == last:
            continue  # The hand is sorted, so copies lie together.
        card, last = units[name], name
        if card.is_gear:
            for fighter in side.fighters:
                if bars_attaching(units, card, fighter) is None:
                    moves.append(ATTACH[name, fighter[0]])
        elif bars_playing(table, side, card) is None:
            moves.append(PLAY[name])
    moves.append(DONE)
    return moves


def bars_playing(table: MotuTable, side: Side, card: Unit) -> Clause | None:
    """The clause that keeps a card from standing in the play, if one does."""
    units = table.kit.units[side.seat]
    if card.is_fighter:
        limit = table.kit.max_fighters
        if len(side.fighters) >= limit and (
            table.option("fighter_limit") == "combined"
            or sum(units[fighter[0]].type == card.type for fighter in side.fighters) >= limit
        ):
            return clauses.FIGHTERS
        for fighter in side.fighters:
            if fighter[0] == card.name and (
                card.is_hero or table.option("same_creature") == "barred"
            ):
                return clauses.SAME_HERO
        return None
    if card.is_gear:
        return clauses.NEEDS_HERO
    for extra in side.extras:
        if units[extra].type == card.type:
            return clauses.ONE_SPECIAL if card.type == SPECIAL else clauses.ONE_PLOT
    if card.only_on and not any(fighter[0] in card.only_on for fighter in side.fighters):
        return clauses.ONLY_ON
    return None


def bars_attaching(units: dict[str, Unit], card: Unit, fighter: list[str]) -> Clause | None:
    """The clause that keeps a Weapon or a Vehicle off a fighter, if one does."""
    hero = units[fighter[0]]
    if not hero.is_hero:
        return clauses.BARE_CREATURES
    if card.only_on and hero.name not in card.only_on:
        return clauses.ONLY_ON
    carried = 0
    for name in fighter:
        if units[name].type == card.type:
            carried += 1
    if card.is_weapon:
        return clauses.ONE_WEAPON if carried >= hero.weapons else None
    if hero.flies:
        return clauses.FLIERS_WALK
    return clauses.ONE_VEHICLE if carried else None


def weapons_of(table: MotuTable, seat: str) -> dict[str, list[str]]:
    """Each armed Hero in a seat's play, with its Weapons."""
    units = table.kit.units[seat]
    return {
        fighter[0]: weapons
        for fighter in table.sides[seat].fighters
        if (weapons := sorted({card for card in fighter if units[card].is_weapon}))
    }


def next_whip(table: MotuTable) -> tuple[str, str]:
    """The seat and the card that strike next, or blanks if none has an armed Hero to strike."""
    return next((whip for whip in table.whips if weapons_of(table, OTHER[whip[0]])), ("", ""))


def hero_picker(table: MotuTable) -> str:
    attacker = next_whip(table)[0]
    return OTHER[attacker] if table.option("whip_chooser") == "owner" else attacker


def weapon_picker(table: MotuTable) -> str:
    return table.actor if table.option("whip_chooser") == "attacker" else OTHER[table.actor]


def whip_moves(table: MotuTable) -> list[str]:
    return [WHIP[hero] for hero in sorted(weapons_of(table, OTHER[next_whip(table)[0]]))]


def drop_moves(table: MotuTable) -> list[str]:
    return [DROP[card] for card in weapons_of(table, OTHER[table.actor])[table.whipped]]


def throw(table: MotuTable, move: str) -> Threw:
    return Threw(table.actor, *DISCARD.parts[move])


def play(table: MotuTable, move: str) -> Played:
    return Played(table.actor, *PLAY.parts[move])


def attach(table: MotuTable, move: str) -> Attached:
    return Attached(table.actor, *ATTACH.parts[move])


def finish(table: MotuTable, move: str) -> Finished:
    return Finished(table.actor)


def whip(table: MotuTable, move: str) -> Whipped:
    seat, card = next_whip(table)
    return Whipped(seat, card, *WHIP.parts[move])


def drop(table: MotuTable, move: str) -> Dropped:
    return Dropped(OTHER[table.actor], table.whipped, *DROP.parts[move])


def refuse_redraw(table: MotuTable, move: str) -> Refusal | None:
    for (card,) in DISCARD.readings(move):
        if card not in table.sides[table.actor].held():
            return Refusal(f"{card} is not in {table.actor}'s hand", clauses.REDRAW)
        return Refusal(f"at most {table.kit.redraw_limit} cards can be discarded", clauses.REDRAW)
    return None


def refuse_play(table: MotuTable, move: str) -> Refusal | None:
    side, units = table.sides[table.actor], table.kit.units[table.actor]
    readings = [*PLAY.readings(move), *ATTACH.readings(move)]
    if not readings:
        return None
    name, *onto = next((reading for reading in readings if reading[0] in units), readings[0])
    if name not in side.hand:
        if name in side.absent:
            return Refusal(f"{name} failed the attendance roll", clauses.ATTENDANCE)
        return Refusal(f"{name} is not in {side.seat}'s hand", clauses.FROM_HAND)
    card, hero = units[name], onto[0] if onto else ""
    fighter = next((each for each in side.fighters if each[0] == hero), None)
    if not onto:
        clause = bars_playing(table, side, card)
    elif not card.is_gear:
        return Refusal(f"{name} is not a Weapon or a Vehicle", clauses.NEEDS_HERO)
    elif fighter is None:
        return Refusal(f"{hero} is not in the play, so cannot take {name}", clauses.NEEDS_HERO)
    else:
        clause = bars_attaching(units, card, fighter)
    if clause is None:
        return None
    only, limit = " or ".join(card.only_on), table.kit.max_fighters
    return Refusal(_REASONS[clause].format(card=name, hero=hero, only=only, limit=limit), clause)


def refuse_whip(table: MotuTable, move: str) -> Refusal | None:
    for (hero,) in WHIP.readings(move):
        return Refusal(f"{hero} is not an armed Hero in the opposing play", clauses.DISARM)
    for (card,) in DROP.readings(move) if table.whipped else ():
        return Refusal(f"{card} is not one of {table.whipped}'s Weapons", clauses.DISARM)
    return None


_REASONS = {
    clauses.FIGHTERS: "{card} would be one more than the limit of {limit} fighters",
    clauses.SAME_HERO: "{card} is already in the play",
    clauses.NEEDS_HERO: "{card} must be attached to a Hero",
    clauses.ONE_SPECIAL: "{card} would be a second Special card",
    clauses.ONE_PLOT: "{card} would be a second Plot Device",
    clauses.ONLY_ON: "{card} is only for {only}",
    clauses.BARE_CREATURES: "{hero} is a Creature, and cannot take {card}",
    clauses.ONE_WEAPON: "{hero} can carry no more Weapons, and cannot take {card}",
    clauses.FLIERS_WALK: "{hero} flies, and so cannot take the Vehicle {card}",
    clauses.ONE_VEHICLE: "{hero} already has a Vehicle, and cannot take {card}",
}


def all_moves(rules: Rules) -> Iterator[str]:
    yield from (KEEP, DONE)
    for units in Kit(rules).units.values():
        heroes = [unit.name for unit in units.values() if unit.is_hero]
        yield from (WHIP[hero] for hero in heroes)
        for name, card in units.items():
            yield DISCARD[name]
            yield from (ATTACH[name, hero] for hero in heroes) if card.is_gear else (PLAY[name],)
            if card.is_weapon:
                yield DROP[name]
