"""The searches on games in the rule language. Each rulebook in faulty/ has one kind of fault."""

import re
from fractions import Fraction
from pathlib import Path

import pytest

import rulechart as rc
from rulechart.bots.match import record_of
from rulechart.checks.conformance.leaks import leaks
from rulechart.checks.sampled.search import search
from rulechart.checks.walks.effort import Effort
from rulechart.model.chart.view import events_seen
from rulechart.model.language.play.events import CardPlayed

FAULTY = Path(__file__).parent / "faulty"
SECRETS = Path(__file__).parent.parent / "support" / "secrets"
SHIPPED = ("kuhn", "leduc", "goofspiel", "hearts", "eights")

FAULTS = {
    "clash": ("conflict", "pot.add+pot.double", "depends on which goes first"),
    "clash_of_seats": ("conflict", "bell.grab", "bell.grab applies twice"),
    "two_values": ("conflict", "prize.big+prize.small", "set prize differently"),
    "two_replacements": ("conflict", "ante.double+ante.triple", "instead of ante"),
    "two_musts": ("conflict", "bid.high+bid.low", "no one move obeys them all"),
    "circle": ("conflict", "prize.bonus", "depends on itself"),
    "empty_deck": ("gap", "deal.one", "which is empty"),
    "no_move": ("gap", "bet.round", "North has no legal move"),
    "tie": ("gap", "end.most", "more than one fits"),
    "overflow": ("gap", "pot.roll", "pot would be 3"),
    "no_finish": ("gap", "roll.last", "finish"),
    "busy": ("trap", "pot.flip", "steps of work"),
    "echo": ("trap", "bell.echo", "nobody is ever asked"),
    "closed": ("trap", "round.wait", "cannot end"),
}


def checked(name, rules="default", **options):
    return rc.check(rc.load(FAULTY / f"{name}.rules", rules), **{"budget": 20, **options})


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_found_once_and_told_by_its_rules(name):
    kind, subject, words = FAULTS[name]
    (found,) = [each for each in checked(name, exhaustive=True).findings if each.fails]
    assert (found.kind, found.subject) == (kind, subject)
    assert words in found.message
    assert not re.search(r"What next|Begin|Waiting|\.then|\.to_", str(found))
    lines = (FAULTY / f"{name}.rules").read_text().splitlines()
    for rule in subject.split("+"):
        line = next(at for at, text in enumerate(lines, 1) if f"rule {rule} " in text)
        sentence = lines[line - 1].split('"')[1]
        assert re.fullmatch(rf"{sentence} \(.*{name}.rules:{line}\)", found.clauses[rule])
    assert rc.replay(found.witness).disagreement is None


@pytest.mark.parametrize("name", ["clash", "two_musts", "no_finish", "closed"])
def test_the_state_machine_fails_at_the_same_faults(name):
    with pytest.raises(AssertionError, match=FAULTS[name][2]):
        rc.state_machine(FAULTY / f"{name}.rules", games=20).TestCase().runTest()


def test_a_gap_names_the_ruling_that_would_settle_it():
    found = checked("empty_deck", exhaustive=True).findings[0]
    assert found.details == ("The ruling short settles it: skip.",)


def test_an_open_order_names_both_rules_and_what_each_option_does():
    (found,) = checked("open_order", "printed", exhaustive=True).findings
    assert found.declared
    assert list(found.clauses) == ["pot.double", "pot.add"]
    assert "doubled first. Here: Pot is now 3." in str(found)
    assert "added first. Here: Pot is now 4." in str(found)


def test_a_stall_is_told_by_its_rule_and_its_move():
    (found,) = checked("stall", exhaustive=True).findings
    assert found.cause == ("stall", "round.ask")
    assert found.details == ("Each round closes: the rule round.ask, then the move wait.",)


@pytest.mark.parametrize("name", ["counted_moves", "counted_turns"])
def test_a_loop_that_is_counted_is_no_stall(name):
    report = checked(name, exhaustive=True)
    assert (report.findings, report.finished_games) == ([], 1)


def test_what_is_dead_is_a_rule_a_move_or_a_barred_card():
    report = checked("dead", exhaustive=True)
    dead = {each.subject: each for each in report.findings if each.kind == "dead_rule"}
    assert {subject: each.message for subject, each in dead.items()} == {
        "bell.refund": "The rule bell.refund did not act in any game.",
        "gong.refund": "The rule gong.refund can never act: nothing leads to it or sets it off.",
        "turn.act": "At the rule turn.act, nobody chose flee in any game.",
        "card.pack.Dragon": "Dragon (pack) was not played in any game.",
    }
    assert list(dead["card.pack.Dragon"].clauses) == ["cast.cost"]
    assert report.report()["coverage"]["cards"] == {"covered": 1, "total": 2, "missed": ["Dragon"]}


@pytest.mark.parametrize("game", SHIPPED)
def test_a_shipped_rulebook_gives_not_even_a_warning(game):
    report = search(rc.load(game), Effort(40_000 if game in ("hearts", "eights") else 10_000))
    assert report.findings == []
    cards = {"goofspiel": 26, "hearts": 52, "eights": 52}.get(game, 0)
    assert report.report()["coverage"]["cards"] == {"covered": cards, "total": cards, "missed": []}


def information_states(run):
    if not run.over:
        if (seat := run.prompt.who) in run.seats:
            yield seat, repr(events_seen(run.events, seat))
        for option in run.prompt.weights():
            following = run.copy(history=True)
            following.answer(option)
            yield from information_states(following)


@pytest.mark.parametrize(
    ("game", "finished", "states", "worth"),
    [("kuhn", 30, 12, Fraction(1, 8)), ("leduc", 5520, 936, Fraction(-5, 64))],
)
def test_the_pokers_have_their_known_sizes_and_values(game, finished, states, worth):
    found = rc.explore(game)
    assert (found.finished_games, found.leads) == (finished, {})
    assert found.random_payoffs == {"first": worth, "second": -worth}
    assert len(set(information_states(rc.start(game)))) == states


@pytest.mark.parametrize(
    "game", [*SHIPPED, *sorted(SECRETS.glob("*.rules"))], ids=lambda game: Path(game).stem
)
def test_a_rulebook_conforms(game):
    rc.assert_conforms(game, games=2 if game in SHIPPED else 8)


def test_a_shown_value_that_reads_a_hand_does_not_conform(tmp_path):
    text = (SECRETS / "auction.rules").read_text()
    (tmp_path / "told.rules").write_text(
        text.replace("for card in table)", "for card in east.hand)")
    )
    with pytest.raises(AssertionError, match="a gauge shows north something that it cannot see"):
        rc.assert_conforms(tmp_path / "told.rules")


def test_a_card_that_moves_unseen_is_named_only_to_a_seat_that_knows_it(monkeypatch):
    run = rc.start(SECRETS / "spies.rules")
    for answer in ("Baron", "Count", "Duke", "peek", "give Count"):
        run.answer(answer)
    record = record_of(run, "random", 0)
    assert events_seen(run.events, "north")[-1].card == "Count"
    assert list(leaks(record)) == []
    monkeypatch.setattr(CardPlayed, "seen_by", lambda event, seat: event)
    run.answer("bury Duke")
    assert [fault.partition(",")[0] for fault in leaks(record_of(run, "random", 0))] == [
        "CardPlayed tells north of Duke",
        "CardPlayed tells east of Duke",
    ]
