"""A rulebook from a stranger is safe: it is refused or halted within 1 GB, and is only data."""

import io
import re
import tokenize
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pytest
from any_rulebook import book_of
from capped import cap_memory, files_opened_by_replaying, from_a_file, from_a_log, log_with
from hostile_rulebooks import BOMBS, METERED, SIZED, book, step
from rulebook_texts import chart_from

import rulechart as rc
from rulechart.events import limits
from rulechart.events.header import Text
from rulechart.model.language import compiler


def capped_process():
    """It is renewed often, or the cap would count all the rulebooks that it has cached."""
    return ProcessPoolExecutor(1, get_context("spawn"), cap_memory, max_tasks_per_child=12)


@pytest.fixture(scope="module")
def capped():
    with capped_process() as pool:
        yield lambda *work: pool.submit(*work).result()


@pytest.mark.parametrize("what", SIZED)
def test_a_rulebook_may_reach_each_limit_on_size_but_not_pass_it(capped, tmp_path, what):
    limit, of_size = SIZED[what]
    assert capped(from_a_file, of_size(limit), tmp_path)[0] == "ended"
    # A log lists its own cards, whatever its rulebook has.
    for source in (from_a_file, from_a_log)[: 1 if what == "cards" else 2]:
        end, why = capped(source, of_size(limit + 1), tmp_path)
        assert end == "refused"
        assert (f"{limit // 1024} KB" if what == "bytes" else f"{limit:,}") in why


@pytest.mark.parametrize("source", [from_a_file, from_a_log])
@pytest.mark.parametrize("what", METERED)
def test_play_may_reach_each_limit_and_is_halted_past_it(capped, tmp_path, what, source):
    limit, of_size = METERED[what]
    assert capped(source, of_size(limit), tmp_path)[0] == "ended"
    assert capped(source, of_size(limit + 1), tmp_path)[0] == "halted"


@pytest.mark.parametrize("what", BOMBS)
def test_a_rulebook_that_is_built_to_blow_up_is_stopped(capped, tmp_path, what):
    assert len(BOMBS[what]) < limits.RULEBOOK_BYTES
    assert BOMBS[what].count("\n") < limits.RULEBOOK_LINES
    assert capped(from_a_file, BOMBS[what], tmp_path)[0] in ("refused", "halted")
    assert capped(from_a_log, BOMBS[what], tmp_path)[0] in ("refused", "halted", "asked")


def test_a_log_may_carry_only_so_many_amendments(tmp_path):
    def carrying(count):
        amendments = [{"name": "more.rules", "text": "amends hostile"}] * count
        return log_with(tmp_path, book(), book(), amendments=amendments)

    assert rc.replay(carrying(limits.AMENDMENTS)).winner == "a"
    with pytest.raises(rc.InputError, match=f"limit of {limits.AMENDMENTS} amendments"):
        rc.replay(carrying(limits.AMENDMENTS + 1))


def source_of(monkeypatch, *texts):
    sources = []

    def noting(source, *rest):
        sources.append(source)
        return compile(source, *rest)

    monkeypatch.setattr(compiler, "compile", noting, raising=False)
    *rules, strategy = (Text("game.rules", text) for text in texts)
    compiler.compile_texts(rules, strategy)
    (source,) = sources
    return source


@pytest.mark.parametrize("seed", range(5))
def test_no_word_of_a_rulebook_reaches_the_generated_python(monkeypatch, seed):
    """With its names and its texts all changed, a rulebook gives the same source."""
    own = r"""\b(generated|north|east|south|allies|size|extra|die|star|moods?|calm|wild|dark|rank
        |colour|red|blue|traits|swift|heavy|pile|market|vault|hand|field|stash|points|wear|pot|lit
        |leader|token|shows|tally|bonus|worth|power|rang|spotted|who|reward|invoke|play|bid|fit
        |point|call|rest|amount|host|target|choice|window|deal|round|middle|scoring|heat|tempo|fast
        |slow|law|Ant|Bee|Cat|Doe|Elk|Fox|This|bell|holds|scale|sleeve|hide|palmed|fought|peal
        |[csx]\d+)\b"""
    made = book_of(seed)
    texts = (made.text, made.amendment, made.strategy)
    source = source_of(monkeypatch, *texts)
    marked = [re.sub(own, r"\1_marked", text, flags=re.VERBOSE) for text in texts]
    assert source_of(monkeypatch, *marked) == source
    tokens = tokenize.generate_tokens(io.StringIO(source).readline)
    assert {each.string for each in tokens if each.type == tokenize.STRING} <= {"''", r"'\n'"}


def test_text_that_looks_like_python_is_only_shown():
    code = "'); raise SystemExit #\\"
    chart = chart_from(book(f'event said(text) "{code} {{text}}"', step(f'tell said("{code}")')))
    assert f"{code} {code}" in rc.replay(rc.play(chart)).story()


@pytest.mark.parametrize("sheet", ["secret.csv", "../secret.csv", "{folder}/secret.csv"])
def test_a_rulebook_in_a_log_reads_no_file(tmp_path, monkeypatch, sheet):
    monkeypatch.chdir(tmp_path)
    for name in ("secret.csv", "cards.csv"):
        (tmp_path / name).write_text("name\nAnt\n")
    for name in ("secret.rules", "secret.strategy"):
        (tmp_path / name).write_text("not a rulebook")
    text = book(f'cards from "{sheet.format(folder=tmp_path)}"')
    more = {"name": str(tmp_path / "secret.rules"), "text": "amends hostile"}
    carrier = book('cards from "cards.csv"')
    log = log_with(tmp_path, text, carrier, name=more["name"], amendments=[more])
    with capped_process() as pool:
        (end, _), opened = pool.submit(files_opened_by_replaying, log).result()
    assert end == ("replayed" if sheet == "secret.csv" else "refused")
    assert [path for path in opened if str(tmp_path) in path or ".csv" in path] == [str(log)]
