import multiprocessing
import sys
import time
from contextlib import closing

import pytest
from pool_work import work

import rulechart as rc
from rulechart.workers.batches import run_batches

unix = pytest.mark.skipif(sys.platform == "win32", reason="it writes to a pipe as Unix does")


def results(mark, *batches):
    return run_batches(work, [(what, mark) for what in batches], jobs=2)


@unix
def test_a_worker_that_dies_in_the_middle_of_its_result_is_replaced(tmp_path):
    batches = ["a", "die sending", "b", "c"]
    assert list(results(mark := tmp_path / "mark", *batches)) == batches
    assert mark.exists()


@unix
def test_stopping_in_the_middle_of_a_result_leaves_no_worker(tmp_path):
    before = multiprocessing.active_children()
    with closing(results(mark := tmp_path / "mark", "a", "stall sending")) as running:
        assert next(running) == "a"
        while not mark.exists():
            time.sleep(0.01)
    assert set(multiprocessing.active_children()) <= set(before)


@unix
def test_stopping_in_the_middle_of_a_file_leaves_no_draft(tmp_path):
    with closing(results(tmp_path / "log", "a", "stall writing")) as running:
        assert next(running) == "a"
        while not any(tmp_path.iterdir()):
            time.sleep(0.01)
    assert not any(tmp_path.iterdir())


def test_a_workers_error_arrives_with_its_place():
    with pytest.raises(rc.InputError, match=r"a\.txt:3: no good"):
        list(results(None, "a", "refuse"))


def test_a_batch_that_always_kills_its_worker_is_given_up():
    with pytest.raises(rc.InputError, match="died 3 times"):
        list(results(None, "die", "die"))
