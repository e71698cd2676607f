"""A query, compiled against a rulebook as a claim in an amendment.

It is `TEST`, `MOMENT` or `MOMENT if TEST`, in the words of the rule language.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from rulechart.events.errors import InputError, Problem, quoted, suggest
from rulechart.events.header import Text
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.game import Game
from rulechart.model.language.grammar.lines import Word, spelt, words_in
from rulechart.model.language.loading import game_of
from rulechart.model.language.mistakes import Mistakes
from rulechart.model.language.plan import ROLLED, Plan, Slot

_FILE = "--when"
_CLAIM, _EVENT, _ME = "the_query", "query_asked", "acting_seat"

Kind = Literal["table", "event", "move", "enters", "unlogged"]


class Query(Struct, frozen=True):
    """`name` is that of the event, the move or the zone; or such as `end of battle`.
    A log may have no mark for a phase, or for an event with no sentence: they are `unlogged`.

    The game is the rulebook with the query in it. Its function `holds` takes the moment's own
    fields, and then the acting seat, how many such moments have come, and the game's winner.
    """

    kind: Kind
    name: str
    game: Game
    holds: int


@lru_cache(maxsize=64)
def query_for(game: Game, text: str) -> Query:
    if game.rulebook is None:
        raise InputError(f"{game.name} is written in Python, and only a .rules game can be asked")
    if not (words := words_in(" ".join(text.split()), _FILE, 1)):
        raise InputError("the query is empty")
    kind, name, slots, test = _parts(words, game.plan)
    extra = [Slot(_ME, "seat"), Slot("nth", "number"), Slot("game_winner", "seat")]
    # A field of the moment keeps its name, even if that is one of these.
    fields = [*slots, *(replace(s, name=s.name + "_" * _has(slots, s.name)) for s in extra)]
    test = [replace(word, text=_ME) if word.text in ("me", "my") else word for word in test]
    lines = [
        f"amends {game.name}",
        f"event {_EVENT}({', '.join(f'{each.name}: {_written(each, game)}' for each in fields)})",
        f'claim {_CLAIM} "The query.": whenever {_EVENT}: {spelt(test) or "yes"}',
    ]
    lines += [f'claim {_CLAIM}.moment "It comes.": whenever {name}: yes'] * (kind == "unlogged")
    amendments = (*game.rulebook.amendments, Text(_FILE, "\n".join(lines)))
    try:
        asked = game_of(replace(game.rulebook, amendments=amendments))
    except InputError as error:
        raise InputError.of(_placed(each, words, game) for each in error.problems) from None
    return Query(kind, name, asked, asked.plan.claims[_CLAIM].holds)


@lru_cache(maxsize=64)
def chart_asked(chart: Chart, query: str) -> Chart:
    return Chart(query_for(chart.game, query).game, chart.rules)


def _parts(words: list[Word], plan: Plan) -> tuple[Kind, str, list[Slot], list[Word]]:
    words = words[words[0].text == "when" and len(words) > 1 :]
    texts = [word.text for word in words]
    cut = next((at for at, text in enumerate(texts) if text in ("if", ":")), len(texts))
    moment, test = texts[:cut], words[cut + 1 :]
    if cut == len(texts) - 1:
        raise InputError(f"a test is due after {quoted(texts[cut])}", _FILE)
    match moment:
        case [name] if name in plan.events:
            is_logged = plan.events[name].sentence is not None or name == ROLLED
            return "event" if is_logged else "unlogged", name, plan.events[name].fields, test
        case [name] if name == ROLLED:
            return "event", name, [Slot("seat", "seat"), Slot("face", "face")], test
        case [name] if name in plan.moves:
            return "move", name, plan.moves[name].slots, test
        case [card, "enters", zone]:
            if zone not in plan.zones:
                raise InputError(f"no zone {quoted(zone)}{suggest(zone, plan.zones)}", _FILE)
            return "enters", zone, [Slot(card, "card")], test
        case ["start" | "end", "of", _, *_]:
            return "unlogged", spelt(words[:cut]), [], test
        case [*_, "runs", "out"] | ["nothing", "waits"]:
            raise InputError("this moment leaves no trace in a log; ask about the table", _FILE)
        case [name] if test and "else" not in texts:
            known = [*plan.events, *plan.moves]
            raise InputError(f"no event or move {quoted(name)}{suggest(name, known)}", _FILE)
    return "table", "", [], words


def _has(slots: Sequence[Slot], name: str) -> bool:
    return any(each.name == name for each in slots)


def _written(slot: Slot, game: Game) -> str:
    """One of some fixed names has the type that lists them."""
    if not slot.type.endswith("name"):
        return slot.type
    lists: dict[tuple[str, ...], str] = {
        column.names: name for name, column in game.plan.columns.items() if column.type == "one of"
    }
    if slot.among and slot.among not in lists and game.rulebook is not None:
        from rulechart.model.language.compiler import _tree

        lines = (line for top in _tree(game.rulebook.texts, Mistakes()) for line in top.lines())
        for line in (each for each in lines if each.kind == "names_of"):
            lists[tuple(name.text for name in line.parts[1].parts)] = line.name
    return slot.type.removesuffix("name") + lists.get(slot.among, "kind")


def _placed(problem: Problem, words: Sequence[Word], game: Game) -> Problem:
    """A lone word that is no name may be a misspelt moment."""
    near = suggest(words[0].text, [*game.plan.events, *game.plan.moves])
    if len(words) == 1 and "did you" in near:
        return Problem(f"no event or move {quoted(words[0].text)}{near}", _FILE)
    return Problem(problem.message.replace(_ME, "me"), _FILE)
