"""A real Dask cluster on this machine, whose workers stand in another folder."""

import os
import signal
import socket
from pathlib import Path

import pytest
from distributed import Client, LocalCluster
from duel import write_duel
from kuhn_edits import KUHN

import rulechart as rc
from rulechart.workers import cluster as remote


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with (
        LocalCluster(host="127.0.0.1", silence_logs=60, **options) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        client.run(os.chdir, str(tmp_path_factory.mktemp("elsewhere")))
        yield client


def figures(simulation):
    return simulation.report() | {"seconds": 0}


def test_a_cluster_gives_the_pools_results_with_no_shared_disk(client, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    address = client.scheduler.address
    there = rc.simulate("winx", 50, logs="there", scheduler=address)
    assert figures(there) == figures(rc.simulate("winx", 50, logs="here", jobs=1))
    for log in (tmp_path / "here").iterdir():
        assert (tmp_path / "there" / log.name).read_bytes() == log.read_bytes()
    (tmp_path / "here" / "notes.txt").write_text("game: winx\nbloom plays Ember Dance")
    edit = {"set": {"key_on_tie": "ignore"}}
    assert (
        rc.regress("here", scheduler=address, **edit).report()
        == rc.regress("here", **edit).report()
    )
    assert figures(rc.simulate(KUHN, 30, scheduler=address)) == figures(rc.simulate(KUHN, 30))


def test_a_cluster_is_sent_a_rulebook_with_all_that_it_needs(client, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    address, duel = client.scheduler.address, write_duel(Path("own"))
    for chart in (rc.load("kuhn"), rc.load(duel, amend="own/gnu.rules")):
        there = rc.simulate(chart, 20, logs=chart.game.name + "s", scheduler=address)
        assert figures(there) == figures(rc.simulate(chart, 20, jobs=1))
    for edits in ({"amend": "own/upset.rules"}, {"game": duel, "rules": "own/upset.rules"}):
        there = rc.regress("duels", scheduler=address, **edits)
        assert there.counts["result_changed"] and not there.problems
        assert there.report() == rc.regress("duels", **edits).report()


def test_the_results_are_the_same_when_a_worker_is_killed(client):
    victims = list(client.run(os.getpid).values())[:1]

    def kill_one(done):
        if victims:
            os.kill(victims.pop(), signal.SIGKILL)

    there = rc.simulate("motu", 3000, scheduler=client.scheduler.address, progress=kill_one)
    assert not victims
    assert figures(there) == figures(rc.simulate("motu", 3000, jobs=1))


def test_a_scheduler_that_does_not_answer_is_one_clear_line(monkeypatch):
    monkeypatch.setattr(remote, "SECONDS_TO_CONNECT", 0.3)
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        with pytest.raises(rc.InputError, match="no Dask scheduler answers"):
            rc.simulate("winx", 5, scheduler=f"tcp://127.0.0.1:{unanswered.getsockname()[1]}")
