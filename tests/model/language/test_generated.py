"""What holds for every game, tried on rulebooks that nobody wrote."""

import re
from collections import Counter
from random import Random

from any_rulebook import book_of, books
from any_rules import seeds
from hypothesis import given
from hypothesis import strategies as st
from rulebook_texts import KEYWORDS, chart_from

import rulechart as rc
from rulechart.bots.match import play_run, record_of, seat_bots
from rulechart.events.event import Ended, TurnBegan
from rulechart.model.chart.prompt import CHANCE, REFEREE
from rulechart.model.chart.view import zones_seen
from rulechart.model.runners.engines import start_run
from rulechart.replays.follow import answer_in
from rulechart.replays.opening import read_log


def cards_on(table):
    return Counter(card for zone in table.zones() for card in zone.cards)


def check_runners(chart, seed, bots):
    fast, reference = (play_run(chart, seed, None, bots, name) for name in ("fast", "reference"))
    assert fast.events == reference.events
    assert fast.trail == reference.trail
    assert fast.key() == reference.key()
    return fast


def check_log(run):
    record = read_log(record_of(run, "random", 0).log.encode(), "game.jsonl", run.chart.game)
    replay = rc.replay(record)
    assert (replay.disagreement, replay.warnings) == (None, ())
    assert replay.table.key() == run.table.key()
    pack = Counter({card.name: card.count for card in run.chart.rules.cards})
    for _, table in record.fold():
        assert cards_on(table) == pack
    for seat in (None, *run.seats):
        assert replay.story(seat)


def prompts_of(played):
    """The game again, at each of its prompts, with the answers that are still to come."""
    answers = [given[1] for given in map(answer_in, played.events) if given]
    run = start_run(played.chart, played.seats)
    for at, answer in enumerate(answers):
        yield run, answers[at:]
        run.answer(answer)
    assert run.events == played.events


def unnumbered(events):
    """A restarted game counts from 1, and does not know which transition came before it."""
    fields = ({name: getattr(e, name) for name in e.__struct_fields__} for e in events)
    return [each | {"seq": 0, "transition": ""} for each in fields]


def check_prompts(played, luck):
    points = {state.path: state.point for state in played.chart.game.plan.states}
    for run, answers in prompts_of(played):
        assert points[run.state] == run.table.next
        key, prompt = run.key(), run.prompt
        restarted = start_run(run.chart, run.seats, run.position())
        assert (restarted.key(), restarted.prompt) == (key, prompt)
        if luck.random() > 5 / (len(answers) + 5):
            continue
        for twin in (restarted, run.copy()):
            for answer in answers:
                twin.answer(answer)
            assert twin.key() == played.key()
            assert unnumbered(twin.events) == unnumbered(played.events[run.seq :])
        seat = luck.choice(run.seats)
        sample = run.sample(seat, luck.random)
        assert zones_seen(sample.table, seat) == zones_seen(run.table, seat)
        sample.play(seat_bots(sample, "random", 0))
        assert sample.over
        assert cards_on(sample.table) == cards_on(run.table)
        assert run.key() == key


def outcome(chart, seed):
    """The table at each turn and at the end.

    Each answer depends on the question alone, so rules that agree may ask in any order.
    """
    run, asked = start_run(chart), Counter()

    def answer(run, options):
        prompt, rule = run.prompt, run.chart.nodes[run.state].edges[0].cites[:1]
        question = prompt.ruling or repr((prompt.seat, [each.id for each in rule], options))
        asked[question] += 1
        return Random(f"{seed} {question} {asked[question]}").randrange(len(options))

    run.play(dict.fromkeys([*run.seats, CHANCE, REFEREE], answer))
    moments = record_of(run, "random", seed).fold()
    tables = [table.key() for event, table in moments if isinstance(event, TurnBegan | Ended)]
    return tables, run.result and (run.result.winner, run.result.payoffs)


@given(books, seeds, st.booleans())
def test_any_rulebook_plays_the_same_game_in_every_way(book, seed, is_amended):
    chart = chart_from(book.text, book.amendment if is_amended else None, book.strategy)
    check_runners(chart, seed, "greedy")
    run = check_runners(chart, seed, "random")
    check_log(run)
    check_prompts(run, Random(seed))


@given(books, seeds)
def test_the_order_of_rules_in_the_file_settles_nothing(book, seed):
    written, shuffled = chart_from(book.text), chart_from(book.shuffled(seed))
    for game in range(seed, seed + 5):
        assert outcome(shuffled, game) == outcome(written, game)


def test_generated_games_end_in_every_way():
    charts = [chart_from(book_of(seed).text) for seed in range(30)]
    runs = [play_run(chart, seed, None, "random") for chart in charts for seed in range(5)]
    ends = Counter(run.halted.reason if run.halted else "finished" for run in runs)
    assert ends["finished"] > len(runs) * 0.4
    assert min(ends["conflict"], ends["gap"]) > len(runs) * 0.05


def test_generated_books_use_every_word_of_the_grammar():
    made = map(book_of, range(100))
    texts = re.sub(r'".*?"', "", "".join(b.text + b.amendment + b.strategy for b in made))
    unused = {word for word in KEYWORDS if word.isalpha()} - {*re.findall(r"\w+", texts)}
    assert unused == {"standard", "pack"}
