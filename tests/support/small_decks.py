"""MOTU and Winx on decks so small that every card is in hand, for scenes of a few lines."""

from pathlib import Path

import rulechart as rc

EXAMPLES = Path(__file__).parents[2] / "examples"
DIE = [f"{n}{symbols}" for n in range(1, 8) for symbols in ("", " ring", " key", " ring key")]


class Game:
    """Each draw takes the first card. A question with one answer gets it."""

    def __init__(self, chart):
        self.run = rc.start(chart)
        self.give()

    def give(self, *answers):
        for answer in (None, *answers):
            if answer is not None:
                self.run.answer(answer)
            while (prompt := self.run.prompt) and self._is_idle(prompt):
                self.run.answer(prompt.options[0])
        assert self.run.halted is None or self.run.halted.reason == "turn_limit"
        return self

    def _is_idle(self, prompt):
        if prompt.kind == "chance":
            return not prompt.options[0][0].isdigit()
        return len(prompt.options) == 1

    def logged(self, kind):
        return [event for event in self.run.events if event.type == kind]

    def zone(self, name, seat=""):
        zones = (z for z in self.run.table.zones() if (z.name, z.seat) == (name, seat))
        return sorted(card for zone in zones for card in zone.cards)

    @property
    def options(self):
        return list(self.run.prompt.options)


def chart_of(game, folder, sheet, amend=(), **changes):
    (path := folder / "cards.csv").write_text(sheet, encoding="utf-8")
    files = [EXAMPLES / game / f"{each}.rules" if isinstance(each, str) else each for each in amend]
    return rc.load(game, set={"cards": str(path), **changes}, amend=files)


def duel(folder, good, evil, amend=(), **changes):
    """Rows are `name, type, force, traits, ability`. Each side also has a Leader, its Boss.

    There is no Redraw, and unless it is set no bonus, so a total is only Force.
    """
    rows = [
        f"{deck},{row}{',' * (4 - row.count(','))}"
        for deck, own in (("good", good), ("evil", evil))
        for row in (*own, "Boss,hero,0,leader")
    ]
    sheet = "\n".join(["deck,name,type,force,traits,ability", *rows])
    return Game(chart_of("motu", folder, sheet, amend, **{"redraw_limit": 0, "bonus": 0} | changes))


def fight(game, good, evil):
    """Each side plays these cards, and is then done."""
    for seat, play in (("good", good), ("evil", evil)):
        for card in play:
            game.give(card if card.startswith("attach") else f"play {card}")
        if game.run.prompt and game.run.prompt.who == seat and "done" in game.options:
            game.give("done")
    return game.logged("fought")[-1]


def team(folder, *magix, amend=(), **changes):
    """Bloom's first turn. Her Starter has 4 points and needs Fire; she holds that and the Magix."""
    rows = ["bloom,Bloom,1,starter,4,Fire,", "bloom,Fire,1,power,,,"]
    rows += [f"bloom,Spell {at},1,magix,,,{effect}" for at, effect in enumerate(magix, 1)]
    rows += ["bloom,Zest,9,power,,,", "stella,Stella,1,starter,3,Zest,", "stella,Zest,9,power,,,"]
    sheet = "\n".join(["deck,name,count,type,points,edges,effect", *rows])
    changes = {"deck_minimum": 1, "hand_size": len(magix) + 1, "die": DIE} | changes
    return Game(chart_of("winx", folder, sheet, amend, **changes))


def into_battle(game):
    """Bloom readies her Starter and ends her turn. No Magix is cast before the battle."""
    while not game.logged("mustered"):
        moves = ("pass", "put Fire on Bloom", "done", "keep")
        game.give(next(move for move in moves if move in game.options))
    return game
