"""What `--focus` could name in the release, and the phase or the rule that each is now.

A line is a state's path, its id in the rulebook, and the words that were on its box.
"""

_PARTS = {
    "motu": """
        setup setup Take the decks
        turn turn Turn
        turn.draw draw Draw phase
        turn.draw.fill fill Fill the hands
        turn.draw.fill.counting fill Count the hand
        turn.draw.fill.drawing fill Draw a card
        turn.draw.fill.filled fill Hand is drawn
        turn.draw.drawn draw Hands are drawn
        turn.redraw redraw Redraw phase
        turn.redraw.choosing redraw.discard Throw cards in?
        turn.redraw.piling redraw.discard Pile them up
        turn.redraw.thrown redraw.discard Cards are in
        turn.redraw.refill refill Refill the hands
        turn.redraw.refill.counting refill Count the hand
        turn.redraw.refill.drawing refill Draw a card
        turn.redraw.refill.filled refill Hand is drawn
        turn.battle battle Battle phase
        turn.battle.playing playing Play cards
        turn.battle.playing.opening playing Who starts?
        turn.battle.playing.choosing playing Build a play
        turn.battle.playing.chosen playing Play is made
        turn.battle.shown battle Plays are face up
        turn.battle.whip battle.disarm Whip
        turn.battle.whip.aiming battle.disarm Pick an armed Hero
        turn.battle.whip.dropping battle.disarm Pick a Weapon
        turn.battle.whip.dropped battle.disarm Weapon is gone
        turn.battle.force force Count Force
        turn.battle.counted force Force is counted
        turn.battle.bonuses bonuses Seven bonuses
        turn.battle.bonuses.flying bonuses Most Flying cards
        turn.battle.bonuses.spy bonuses Most Spy cards
        turn.battle.bonuses.vehicle bonuses Most Vehicle cards
        turn.battle.bonuses.creature bonuses Most Creature cards
        turn.battle.bonuses.hero bonuses Most Hero cards
        turn.battle.bonuses.spell_caster bonuses Most Spell Caster cards
        turn.battle.bonuses.weapon bonuses Most Weapon cards
        turn.discard discard Discard phase
        turn.discard.comparing battle.result Compare totals
        turn.discard.winner discard.winner Winner discards
        turn.discard.loser discard.loser Loser discards
        turn.discard.tie battle.tie Both discard
        leaders end.leaders Any Leaders left?
        good_wins end.leaders Good wins
        evil_wins end.leaders Evil wins
    """,
    "winx": """
        setup setup Set up
        setup.midnight setup.midnight Midnight
        setup.hands setup Opening hands
        setup.ready setup Ready
        turn turn Turn
        turn.draw draw Draw cards
        turn.draw.counting draw Cards to draw?
        turn.draw.drawing draw Draw a card
        turn.draw.empty draw.empty Empty deck
        turn.draw.reshuffled draw.empty Is it sunrise?
        turn.magix magix Magix window
        turn.magix.offering magix Round the table
        turn.magix.choosing magix Cast Magix?
        turn.actions actions Play cards
        turn.actions.choosing actions Play a card?
        turn.actions.lending lending POWER PLAY
        turn.discarding discarding Discard?
        turn.battle battle Battle
        turn.battle.mustering battle.ready Any Winx ready?
        turn.battle.roll roll Roll
        turn.battle.roll.rolling battle.roll Roll the Trix die
        turn.battle.roll.reading symbol.ring Ring or Key?
        turn.battle.roll.ring end.sunrise Is it sunrise?
        turn.battle.roll.comparing roll Compare totals
        turn.battle.roll.tie battle.tie Tie
        turn.battle.roll.reroll magix.reroll Reroll
        turn.battle.roll.reroll.symbol magix.reroll The old face
        turn.battle.roll.reroll.ring end.sunrise Is it sunrise?
        turn.battle.roll.reroll.fired magix.reroll Pick the die up
        turn.battle.aftermath aftermath After the battle
        turn.battle.aftermath.scoring battle.win Score
        turn.battle.aftermath.capturing battle.lose Capture
        turn.battle.aftermath.loans loan.return Return loans
        turn.battle.aftermath.leaving battle.leave The Winx leave
        turn.ending turn.next End of turn
        sunrise sunrise Sunrise
        winx_win sunrise The Winx win
        trix_win sunrise The Trix win
    """,
}


def released_parts(game: str) -> dict[str, tuple[str, str]]:
    """By path: the id, and the words."""
    rows = (line.split(maxsplit=2) for line in _PARTS.get(game, "").strip().splitlines())
    return {path: (id, words) for path, id, words in rows}
