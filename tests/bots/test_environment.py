import copy
import pickle
import subprocess
import sys

import numpy as np
import pytest
from kuhn_edits import KUHN, edited_kuhn
from pettingzoo.test import api_test, seed_test

import rulechart as rc

# PettingZoo's tests would like agents called player_0, and no action mask in an observation.
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.mark.parametrize(("game", "players"), [("motu", 2), ("winx", 3), (KUHN, 2)])
def test_pettingzoo_accepts_it(game, players):
    api_test(rc.env(game, players), num_cycles=60)
    seed_test(lambda: rc.env(game, players), num_cycles=30)


def test_an_episode_is_an_ordinary_log(tmp_path):
    env, luck, rewards = rc.env("motu"), np.random.default_rng(1), {}
    env.reset(seed=3)
    for agent in env.agent_iter():
        seen, rewards[agent], ended, cut, _ = env.last()
        env.step(None if ended or cut else luck.choice(np.flatnonzero(seen["action_mask"])))
    env.record().save(tmp_path / "episode.jsonl")
    replay = rc.replay(tmp_path / "episode.jsonl")
    assert replay.disagreement is None
    assert rewards[replay.winner] == 1
    assert sum(rewards.values()) == 0


def test_moves_are_numbered_by_name_and_a_masked_one_changes_nothing():
    env = rc.env(KUHN)
    env.reset(seed=0)
    assert env.moves == ("bet", "call", "check", "fold")
    assert env.observe("first")["action_mask"].tolist() == [1, 0, 1, 0]
    with pytest.raises(rc.IllegalMove):
        env.step(1)
    assert (env.agent_selection, len(env.run.events)) == ("first", 2)


def test_an_observation_holds_a_seats_own_card_and_not_the_other():
    env, seen = rc.env(KUHN), {}
    for seed in range(30):
        env.reset(seed=seed)
        vector = env.observe("first")["observation"]
        seen.setdefault(env.run.table.hands["first"][0], set()).add(vector.tobytes())
        card = env.run.table.hands["first"][0]
        assert vector[env.features.index(f"first hand: {card}")] == 1
    assert {card: len(vectors) for card, vectors in seen.items()} == {
        "Jack": 1,
        "Queen": 1,
        "King": 1,
    }


def test_the_turn_limit_truncates():
    env = rc.env(rc.load("motu", set={"turn_limit": 1}))
    env.reset(seed=0)
    for move in ("keep", "keep", "done", "done"):
        env.step(env.moves.index(move))
    assert (env.truncations["good"], env.terminations["good"]) == (True, False)


def played(env, steps=10**4):
    """Takes the last legal move each time. Returns what the agents saw, and the log."""
    seen = []
    for agent in env.agent_iter(steps):
        view, reward, ended, cut, _ = env.last()
        seen.append((agent, view["observation"].tolist(), reward))
        env.step(None if ended or cut else np.flatnonzero(view["action_mask"])[-1])
    return seen, env.record().log.encode()


@pytest.mark.parametrize("twin_of", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
@pytest.mark.parametrize(
    ("game", "rules", "edits"),
    [
        ("motu", "printed", {"turn_limit": 3}),
        ("winx", "default", {"turn_limit": 4}),
        (KUHN, "default", {}),
    ],
)
def test_a_copy_plays_on_as_the_original_would_with_dice_of_its_own(twin_of, game, rules, edits):
    env = twin_of(rc.env(rc.load(game, rules, edits)))
    for steps in (0, 1, 7, 10**4):
        env.reset(seed=steps)
        played(env, steps)
        twin = twin_of(env)
        assert played(twin) == played(env)
        for each in (env, twin):
            each.reset()
        assert played(twin) == played(env)


def test_a_pickle_carries_a_users_game_to_another_process(tmp_path):
    game, _ = edited_kuhn(tmp_path, "Kuhn poker", "My poker")
    env = rc.env(game)
    env.reset(seed=5)
    played(env, 1)
    game.unlink()
    code = "import pickle, sys; print(pickle.load(sys.stdin.buffer).render())"
    told = subprocess.check_output([sys.executable, "-c", code], input=pickle.dumps(env))
    assert told.decode().splitlines() == env.render().splitlines()
    assert "First checks." in env.render()
