"""From what a user names to a chart."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from rulechart.events.errors import Problem, quoted
from rulechart.events.problems import caution
from rulechart.model.chart.chart import Chart, chart_of
from rulechart.model.editions.catalog import Named, load_game
from rulechart.model.editions.editing import AMEND, Edit, edited
from rulechart.model.editions.typed_edits import game_under, load_rules, read_sets, settings_in

Changes = Mapping[str, object] | Iterable[str]
"""Keys and values, or `KEY=VALUE` texts as `--set` takes them."""
Amendments = str | Path | Iterable[str | Path]
"""One file, or several that apply in turn."""


def edits_of(changes: Changes, amend: Amendments = ()) -> list[Edit]:
    files = [amend] if isinstance(amend, str | Path) else amend
    amendments = [Edit(AMEND, file, "--amend") for file in files]
    if isinstance(changes, Mapping):
        return amendments + [Edit(key, value) for key, value in changes.items()]
    return amendments + read_sets([changes] if isinstance(changes, str) else changes)


def load(
    game: Named, rules: str | Path = "default", set: Changes = (), *, amend: Amendments = ()
) -> Chart:
    """A game's chart under `default`, `printed` or a rules file, with `amend` and `set` on top."""
    edits = edits_of(set, amend)
    plain = load_game(game)
    found = game_under(plain, rules, edits)
    chart = chart_of(found, load_rules(found, rules, edits))
    if found is not plain and found.cards != chart.rules.cards:
        had = {card.name for card in (*plain.cards, *chart.rules.cards)}
        if lost := [card.name for card in found.cards if card.name not in had]:
            doubt = f"the sheet that `cards` names replaces all cards, and lacks {quoted(lost[0])}"
            caution(Problem(doubt))
    return chart


def revised(chart: Chart, rules: str | Path | None = None, edits: Sequence[Edit] = ()) -> Chart:
    """The edits on top of a chart's own rules and amendments, unless `rules` replaces those."""
    own = chart.game
    if own.rulebook is None:
        game_under(own, "default", edits)
        found = edited(own, chart.rules, edits) if rules is None else load_rules(own, rules, edits)
        return chart_of(own, found)
    from rulechart.model.editions.carrying import amended_to
    from rulechart.model.editions.rulebooks import lacks_its_cards, with_amendments

    if rules is None:
        game = game_under(own, "default", edits)
        before = chart.rules if game is own else amended_to(chart, game)
        return chart_of(game, edited(game, before, settings_in(game, edits)))
    game = game_under(with_amendments(own, ()), rules, edits)
    cards = amended_to(chart, game).cards if lacks_its_cards(game) else None
    return chart_of(game, load_rules(game, rules, edits, cards))
