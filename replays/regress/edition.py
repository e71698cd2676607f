"""A log under an edition, whose cards may be renamed, added or gone."""

from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from rulechart.events.errors import InputError
from rulechart.events.event import Event, Roll, TurnBegan, of_kind
from rulechart.model.chart.chart import Chart
from rulechart.replays.diff.rules import diff_rules, is_same_rulebook, renames
from rulechart.replays.follow import answer_in
from rulechart.replays.record import Record, first_turn
from rulechart.replays.regress.battles import with_battles
from rulechart.replays.regress.decks import as_dealt, as_named, respelt
from rulechart.replays.regress.dice import Die, dice_rolled, other_die
from rulechart.replays.regress.judge import Trial, try_log, under
from rulechart.replays.regress.script import Script
from rulechart.replays.regress.verdict import Battles, Cause, Kind, Verdict
from rulechart.replays.starting import start_under
from rulechart.replays.turns import battles_in, turn_at
from rulechart.replays.wording import in_turn


def try_edition(record: Record, chart: Chart) -> Trial:
    named = as_named(record.chart, chart)
    trial = judged = try_log(record, named)
    if not trial.verdict.whole and (dealt := _dealt(record, named)) is not named:
        judged = try_log(record, dealt)
        trial = replace(trial, verdict=_by_its_plays(record, named, trial.verdict, judged.verdict))
    if trial.verdict.verdict == "identical" and named is not record.chart:
        trial = replace(trial, verdict=_by_its_dice(record, named, trial.verdict))
    if judged.verdict.verdict == "identical":
        battles = Battles(len(battles_in(record.log.events)))
        trial = replace(trial, verdict=replace(trial.verdict, battles=battles))
    else:
        trial = with_battles(trial, record, named, judged.new)
    return trial if named is chart else _renamed(trial, record, chart)


def _dealt(record: Record, chart: Chart) -> Chart:
    """A stated position has its own cards, and the rules may refuse the log's."""
    try:
        return chart if record.log.header.start else as_dealt(record.chart, chart)
    except InputError:
        return chart


def _by_its_plays(record: Record, chart: Chart, strict: Verdict, dealt: Verdict) -> Verdict:
    """`strict` is by the edited decks, and `dealt` by the cards that the log drew."""
    events, first = record.log.events, first_turn(record)
    for event, name, count in _too_many(record, chart):
        if dealt.verdict in ("identical", "same_result") or event.seq <= (dealt.seq or 0):
            lack = f"the deck has only {count}" if count else "that card is gone"
            words = f"{name} is played{f' {count + 1} times' * bool(count)}, and {lack}"
            words = in_turn(turn_at(events, event.seq - 1, first), words)
            cause = Cause(event.seq, words, cards=(name,))
            return _of(strict, "illegal", cause)
    if dealt.verdict != "identical":
        return replace(dealt, whole=False)
    seq = strict.seq or 1
    words = "a deck has other cards, so the draws stop fitting; the logged plays end the same"
    cards = [card.name for card in diff_rules(record.chart, chart).cards if card.alters_the_deck]
    cause = Cause(seq, in_turn(turn_at(events, seq - 1, first), words), cards=tuple(cards))
    return _of(strict, "same_result", cause)


def _by_its_dice(record: Record, chart: Chart, same: Verdict) -> Verdict:
    """A rulebook's die with other faces is a difference, even where each logged roll fits it."""
    events = record.log.events
    if chart.game.rulebook is None or not _may_change_a_die(record.chart, chart):
        return same
    if not of_kind(events, Roll):
        return same
    answers = [answer for _, answer in filter(None, map(answer_in, events))]
    runs = record.start(), start_under(chart, record)
    if (pair := other_die(*(dice_rolled(run, answers) for run in runs))) is None:
        return same
    (old, new), edits = pair, diff_rules(record.chart, chart)
    words = f"the die now has the faces {_faces(new)}; it had {_faces(old)}"
    words = in_turn(turn_at(events, old.at, first_turn(record)), words)
    cited = chart.edges[runs[1].events[new.at].transition].cites
    keys = [c.key for c in edits.values if isinstance(c.b, tuple) or len(edits.acting) == 1]
    near = [c for c in edits.rulebook if c.acts and {c.name, *c.rules} & {e.id for e in cited}]
    clauses, labels = tuple(each.id for each in cited[:1]), tuple(each.label for each in near)
    cause = Cause(old.at + 1, words, clauses, keys=tuple(keys), edits=labels)
    return replace(_of(same, "same_result", cause), whole=True)


def _may_change_a_die(own: Chart, chart: Chart) -> bool:
    """Finding out takes two more replays, which most edits have no need of."""
    if not is_same_rulebook(own.game, chart.game):
        return True
    edits, keys = diff_rules(own, chart), chart.game.plan.dice
    if keys is None:
        return bool(edits.values or edits.cards)
    return any(change.key in keys for change in edits.values)


def _faces(die: Die) -> str:
    return ", ".join(die.faces) if len(die.faces) <= 12 else f"{die.faces[0]} to {die.faces[-1]}"


def _of(verdict: Verdict, kind: Kind, cause: Cause) -> Verdict:
    found = Verdict(
        verdict.file, verdict.game, kind, cause.seq, cause.message, cause.clauses, cause
    )
    return replace(found, events=verdict.events, whole=False)


def _too_many(record: Record, chart: Chart) -> Iterator[tuple[Event, str, int]]:
    """Each play of more copies in one turn than a deck now has, where it had more."""
    now = Counter({(card.deck, card.name): card.count for card in chart.rules.cards})
    fewer = {(c.deck, c.name) for c in record.chart.rules.cards if c.count > now[c.deck, c.name]}
    played = Counter[tuple[str, str]]()
    for event in record.log.events if fewer else ():
        if type(event) is TurnBegan:
            played.clear()
        for card in filter(fewer.__contains__, event.plays()):
            played[card] += 1
            if played[card] > now[card]:
                yield event, card[1], now[card]


def _renamed(trial: Trial, record: Record, chart: Chart) -> Trial:
    """The edited game again under the new names, to be shown, played on or accepted."""
    if trial.new is None or record.log.header.start is not None:
        return replace(trial, new=None, script=None)
    own = record.chart.rules.cards
    names = {was: now for (_, was), now in renames(own, chart.rules.cards).items()}
    others, run = [card.name for card in own], start_under(chart, record)
    for _, answer in filter(None, map(answer_in, trial.new.log.events)):
        if (
            run.prompt is None
            or (spelt := respelt(answer, names, others)) not in run.prompt.options
        ):
            trial = replace(trial, verdict=replace(trial.verdict, whole=False))
            break
        run.answer(spelt)
    script = Script(start_under(chart, record), run.events)
    script.play()
    return replace(trial, new=under(chart, record, run.events), script=script)
