"""The conclusions that lesson 04 draws."""

import ast

import numpy as np
import pytest
from execute import twins
from scipy.special import expit

from wsnlab import results
from wsnlab.data.rss import GARBAGE, GOOD, simulate_grids
from wsnlab.experiments import rss, rss_cleaning, rss_sigfox
from wsnlab.experiments.rss_walk import play
from wsnlab.methods import dqn


@pytest.fixture(scope="module")
def agent():
    return rss.train_agent("RLQN", 3)


def from_the_lesson(name):
    [twin] = twins(["04"])
    cells = ast.parse(twin.read_text("utf-8")).body
    [definition] = [node for node in cells if getattr(node, "name", "") == name]
    scope = {"np": np, "dqn": dqn, "sigmoid": expit, "GOOD": GOOD, "GARBAGE": GARBAGE}
    exec(ast.unparse(definition), scope)
    return scope[name]


def test_the_paper_is_matched_and_its_errors_halved():
    accuracy = results.stored("rss_cleaning")["accuracy"].unstack()
    assert accuracy["RLQN-3"].between(0.945, 0.975).all()
    assert accuracy["FCDQN-8 nearest"].min() >= 0.98
    assert accuracy["range check"].max() < 0.92


def test_the_state_matters_more_than_the_learner():
    means = results.mean("rss_cleaning")
    wrong = 1 - means["accuracy"]
    assert wrong["FCDQN-1"] > wrong["FCDQN-3"] + 0.03 > wrong["FCDQN-8"] + 0.04
    assert wrong["FCDQN-8 nearest"] < 0.45 * wrong["RLQN-3"]
    assert wrong["RLQN-3"] == pytest.approx(wrong["FCDQN-3"], abs=0.003)
    assert 0 < wrong["FCDQN-8"] - wrong["RLQN-8"] < 0.008
    for agent, ending in [("FCDQN-3", ""), ("FCDQN-8", "-8"), ("FCDQN-8 nearest", "-8 nearest")]:
        assert wrong[agent] == pytest.approx(wrong[f"supervised{ending}"], abs=0.003)
    assert means.loc["RLQN-3", "garbage kept"] > 0.12


def test_meeting_mistakes_helps_and_the_discount_does_not():
    accuracy = results.mean("rss_consequences")["accuracy"]
    myopic = accuracy["FCDQN-3, discount 0"]
    assert accuracy["supervised"] < myopic - 0.05
    assert accuracy["supervised, shown mistakes"] == pytest.approx(myopic, abs=0.01)
    assert accuracy["FCDQN-3, discount 0.9"] < myopic + 0.003


@pytest.mark.parametrize(
    ("run", "margin"),
    [(rss_cleaning, 0.005), (rss.rss_consequences, 0.04)],
    ids=["main", "variant"],
)
def test_stored_tables_are_current(run, margin):
    stored = results.stored(run.__name__).loc[0, "accuracy"]
    assert run(seed=0)["accuracy"].to_dict() == pytest.approx(stored.to_dict(), abs=margin)


def test_rewards_start_at_guessing_and_climb_until_exploring_ends(agent):
    assert len(agent.rewards) == 400
    assert agent.rewards[:5].mean() < -80
    assert agent.rewards[40:50].mean() < 150
    assert agent.rewards[100:].min() > 240  # 80% right


def test_q_values_are_returns_and_lie_close_at_mistakes(agent):
    grids = simulate_grids(10, seed=100)
    states, names = play(agent, grids.rss, 3)
    worth = np.sort(dqn.q_values(agent.network, states.reshape(-1, 3)), axis=1)
    lead, right = worth[:, 2] - worth[:, 1], (names == grids.labels).ravel()
    assert np.median(worth, axis=0)[[0, 2]] == pytest.approx([0, 2], abs=0.3)
    assert np.median(lead[~right]) < 0.7 * np.median(lead[right])


def test_small_errors_and_noisy_radios_break_it(agent):
    subtle = rss.score(agent, simulate_grids(20, seed=100, errors=(3, 3)), 3)
    noisy = rss.score(agent, simulate_grids(20, seed=100, jitter=8), 3)
    assert subtle["garbage kept"] == pytest.approx(0.75, abs=0.05)
    assert noisy["good removed"] > 0.12


def test_too_little_and_too_much_exploring():
    game = from_the_lesson("one_state_game")
    (never, _), (some, _), (always, used) = (list(game(epsilon))[-1] for epsilon in (0, 0.2, 1))
    assert never < 0.95 and min(some, always) > 0.98 and used < 0.4


def test_a_gate_can_be_too_wide_or_too_narrow():
    remember, ([readings], _, [signal]) = from_the_lesson("remember"), simulate_grids(1, seed=0)
    narrow, right, wide = (
        np.abs(list(remember(readings[:120], signal[0], tolerance)) - signal[:120]).mean()
        for tolerance in (1, 10, 60)
    )
    assert 1.5 * right < min(narrow, wide)


def test_sigfox_conclusions():
    low, main = results.mean("rss_sigfox").T.to_numpy().reshape(2, 2, 3)  # agent x trace
    assert low.min() > 0.8
    assert main[0, 0] > 0.05 and low[0, 0] < 0.95
    assert main[1, 0] < 0.01 and low[1, 0] > 0.99
    assert (main[:, 1] > 0.1).all() and (main[:, 2] < main[:, 1] / 3).all()


@pytest.mark.data
def test_stored_sigfox_table_is_current(agent):
    live = rss_sigfox.removed_shares({"RLQN-3": rss_sigfox.name_packets(agent)})
    stored = results.stored("rss_sigfox").loc[0].loc[live.index]
    assert live.to_numpy() == pytest.approx(stored.to_numpy(), abs=0.06)
