"""Lesson 04's experiment, and the conclusions that its prose draws."""

import ast

import gymnasium
import numpy as np
import pytest
import torch
from execute import twins
from gymnasium.utils.env_checker import check_env
from scipy.special import expit
from torch import nn

from wsnlab.course.scores import mean_scores, stored_scores
from wsnlab.data.rss import EMPTY, GARBAGE, GOOD, simulate_grids
from wsnlab.lessons.dqn_cleaning.environment import (
    LOOKBACKS,
    NOTHING,
    RssGrid,
    nearest_visited,
    play,
)
from wsnlab.lessons.dqn_cleaning.exercises import lstm_step
from wsnlab.lessons.dqn_cleaning.experiment import (
    score,
    train_agent,
)
from wsnlab.lessons.dqn_cleaning.policies import (
    describe,
    gap_to_closest,
    gap_to_median,
    threshold_rule,
)
from wsnlab.methods import dqn
from wsnlab.methods.seeding import seeded


@pytest.fixture(scope="module")
def agent():
    return train_agent("RLQN", 3)


def from_the_lesson(name):
    [twin] = twins(["04"])
    cells = ast.parse(twin.read_text("utf-8")).body
    [definition] = [node for node in cells if getattr(node, "name", "") == name]
    scope = {"np": np, "dqn": dqn, "sigmoid": expit, "GOOD": GOOD, "GARBAGE": GARBAGE}
    exec(ast.unparse(definition), scope)
    return scope[name]


def test_nearest_cells_by_hand():
    # Step 25 is in row 1, column 14: beside step 24, above step 14, diagonal to 13 and 15.
    assert set(nearest_visited(2)[25]) == {24, 14}
    assert set(nearest_visited(4)[25]) == {24, 14, 13, 15}
    assert nearest_visited(3)[2].tolist() == [-1, 0, 1]
    assert (nearest_visited(7) < np.arange(400)[:, None]).all()  # never the future


def test_states_by_hand():
    def accept_weak(states):
        return np.where((states[:, -1] > NOTHING) & (states[:, -1] < -50), GOOD, GARBAGE)

    rss = np.array([[-80, -10, np.nan, -82, -81]])
    [latest], _ = play(accept_weak, rss, 3)
    [accepted], _ = play(accept_weak, rss, 3, "accepted")
    assert latest[1:4].tolist() == [[NOTHING, -80, -10], [-80, -10, NOTHING], [-10, NOTHING, -82]]
    assert accepted[3:].tolist() == [[NOTHING, -80, -82], [-80, -82, -81]]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("lookback", LOOKBACKS)
@pytest.mark.parametrize("history", [1, 3, 8])
def test_environment_passes_gymnasiums_checker(history, lookback):
    check_env(RssGrid(history, lookback), skip_render_check=True)


def test_an_episode_is_one_new_grid():
    env = RssGrid()
    env.reset(seed=100)
    labels = env.game.grids.labels[0]
    _, rewards, terminated, truncated, _ = zip(*(env.step(GOOD) for _ in labels), strict=True)
    assert list(rewards) == np.where(labels == GOOD, 1, -1).tolist()
    assert not any(terminated) and np.flatnonzero(truncated).tolist() == [399]
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(GOOD)
    env.reset()
    assert (env.game.grids.labels[0] != labels).any()


@pytest.mark.parametrize("lookback", LOOKBACKS)
def test_actions_change_only_the_accepted_states(lookback):
    rss = simulate_grids(1, seed=100).rss
    kept, dropped = (
        play(lambda _, a=a: np.array([a]), rss, 3, lookback)[0] for a in (GOOD, GARBAGE)
    )
    assert np.array_equal(kept, dropped) == (lookback != "accepted")


@pytest.mark.parametrize(
    "call",
    [
        lambda: RssGrid(history=0).reset(),
        lambda: RssGrid(lookback="future").reset(),
        lambda: RssGrid().step(3),
        lambda: play(np.argmax, np.zeros(5), 3),
        lambda: play(np.argmax, np.zeros((1, 5)), 3, "nearest"),
        lambda: train_agent("CNN", 3),
    ],
)
def test_bad_input_is_refused(call):
    with pytest.raises(ValueError):
        call()


def test_the_lessons_lstm_equations_are_torchs():
    with seeded(0):
        lstm, inputs = nn.LSTM(3, 5).requires_grad_(False), torch.randn(4, 3)
    memory, output = np.zeros(5), np.zeros(5)
    for features in inputs:
        sums = lstm.weight_ih_l0 @ features + lstm.bias_ih_l0 + lstm.bias_hh_l0
        sums = sums.numpy() + lstm.weight_hh_l0.numpy() @ output
        memory, output = lstm_step(memory, sums.reshape(4, 5))
    assert output == pytest.approx(lstm(inputs)[0][-1].numpy(), abs=1e-6)


def test_features_by_hand():
    features = describe(torch.tensor([[-55.0, NOTHING, -90.0, -85.0]]))[..., 0]
    by_hand = [[1, 0, 1, 1], [1, 0, -1 / 6, 0], [1, 0, -0.5, -1]]
    torch.testing.assert_close(features, torch.tensor(by_hand))


def test_threshold_rule_by_hand():
    states = np.array(
        [[-80, -82, -81], [-80, -82, NOTHING], [-80, -82, -60], [-5, NOTHING, -60], [-50, -82, -81]]
    )
    closest = threshold_rule(states, gap_to_closest, -130, -30, 10)
    median = threshold_rule(states, gap_to_median, -130, -30, 10)
    assert closest.tolist() == [GOOD, EMPTY, GARBAGE, GOOD, GOOD]
    assert median.tolist() == [GOOD, EMPTY, GARBAGE, GOOD, GARBAGE]


def test_the_paper_is_matched_and_its_errors_halved():
    accuracy = stored_scores("rss_cleaning")["accuracy"].unstack()
    assert accuracy["RLQN-3"].between(0.945, 0.975).all()
    assert accuracy["FCDQN-8 nearest"].min() >= 0.98
    assert accuracy["range check"].max() < 0.92


def test_the_state_matters_more_than_the_learner():
    means = mean_scores("rss_cleaning")
    wrong = 1 - means["accuracy"]
    assert wrong["FCDQN-1"] > wrong["FCDQN-3"] + 0.03 > wrong["FCDQN-8"] + 0.04
    assert wrong["FCDQN-8 nearest"] < 0.45 * wrong["RLQN-3"]
    assert wrong["RLQN-3"] == pytest.approx(wrong["FCDQN-3"], abs=0.003)
    assert 0 < wrong["FCDQN-8"] - wrong["RLQN-8"] < 0.008
    for agent, ending in [("FCDQN-3", ""), ("FCDQN-8", "-8"), ("FCDQN-8 nearest", "-8 nearest")]:
        assert wrong[agent] == pytest.approx(wrong[f"supervised{ending}"], abs=0.003)
    assert means.loc["RLQN-3", "garbage kept"] > 0.12


def test_meeting_mistakes_helps_and_the_discount_does_not():
    accuracy = mean_scores("rss_consequences")["accuracy"]
    myopic = accuracy["FCDQN-3, discount 0"]
    assert accuracy["supervised"] < myopic - 0.05
    assert accuracy["supervised, shown mistakes"] == pytest.approx(myopic, abs=0.01)
    assert accuracy["FCDQN-3, discount 0.9"] < myopic + 0.003


@pytest.mark.slow
def test_rewards_start_at_guessing_and_climb_until_exploring_ends(agent):
    assert len(agent.rewards) == 400
    assert agent.rewards[:5].mean() < -80
    assert agent.rewards[40:50].mean() < 150
    assert agent.rewards[100:].min() > 240  # 80% right


@pytest.mark.slow
def test_q_values_are_returns_and_lie_close_at_mistakes(agent):
    grids = simulate_grids(10, seed=100)
    states, names = play(agent, grids.rss, 3)
    worth = np.sort(dqn.q_values(agent.network, states.reshape(-1, 3)), axis=1)
    lead, right = worth[:, 2] - worth[:, 1], (names == grids.labels).ravel()
    assert np.median(worth, axis=0)[[0, 2]] == pytest.approx([0, 2], abs=0.3)
    assert np.median(lead[~right]) < 0.7 * np.median(lead[right])


@pytest.mark.slow
def test_small_errors_and_noisy_radios_break_it(agent):
    subtle = score(agent, simulate_grids(20, seed=100, errors=(3, 3)), 3)
    noisy = score(agent, simulate_grids(20, seed=100, jitter=8), 3)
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
    low, main = mean_scores("rss_sigfox").T.to_numpy().reshape(2, 2, 3)  # agent x trace
    assert low.min() > 0.8
    assert main[0, 0] > 0.05 and low[0, 0] < 0.95
    assert main[1, 0] < 0.01 and low[1, 0] > 0.99
    assert (main[:, 1] > 0.1).all() and (main[:, 2] < main[:, 1] / 3).all()
