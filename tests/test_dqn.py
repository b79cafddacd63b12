"""The RSS simulator, its environment, and each part of deep Q-learning."""

from collections import deque

import gymnasium
import numpy as np
import pytest
import torch
from gymnasium.utils.env_checker import check_env
from torch import nn

from wsnlab.course.practice.lesson_04 import action_chances, batch_loss, lstm_step
from wsnlab.data.rss import EMPTY, GARBAGE, GOOD, as_map, simulate_grids
from wsnlab.experiments import rss_baselines as baselines
from wsnlab.experiments.rss import train_agent
from wsnlab.experiments.rss_env import RssGrid, RssGrids
from wsnlab.experiments.rss_walk import RECALLS, nearest_visited, play
from wsnlab.methods import dqn
from wsnlab.methods.q_networks import FCDQN, LSTM, NOTHING, describe
from wsnlab.methods.seeding import seeded


def test_grids_hold_what_their_labels_say():
    rss, labels, signal = simulate_grids(50, seed=100)
    assert np.bincount(labels.ravel()) / labels.size == pytest.approx([0.6, 0.2, 0.2], abs=0.01)
    assert (np.isnan(rss) == (labels == EMPTY)).all()
    assert (rss == signal)[labels == GOOD].all()
    assert np.abs(rss - signal)[labels == GARBAGE].min() >= 11
    garbage, good = rss[labels == GARBAGE], rss[labels == GOOD]
    assert 0.4 < np.mean((good.min() < garbage) & (garbage < good.max())) < 0.75


def test_the_walk_visits_each_cell_and_moves_one_at_a_time():
    steps = as_map(np.arange(400))
    places = np.array([np.argwhere(steps == step)[0] for step in range(400)])
    assert (np.abs(np.diff(places, axis=0)).sum(axis=1) == 1).all()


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
@pytest.mark.parametrize("recall", RECALLS)
@pytest.mark.parametrize("history", [1, 3, 8])
def test_environment_passes_gymnasiums_checker(history, recall):
    check_env(RssGrid(history, recall), skip_render_check=True)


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


@pytest.mark.parametrize("recall", RECALLS)
def test_actions_change_only_the_accepted_states(recall):
    rss = simulate_grids(1, seed=100).rss
    kept, dropped = (play(lambda _, a=a: np.array([a]), rss, 3, recall)[0] for a in (GOOD, GARBAGE))
    assert np.array_equal(kept, dropped) == (recall != "accepted")


@pytest.mark.parametrize(
    "call",
    [
        lambda: simulate_grids(0),
        lambda: simulate_grids(1, errors=(5, 2)),
        lambda: RssGrid(history=0).reset(),
        lambda: RssGrid(recall="future").reset(),
        lambda: RssGrid().step(3),
        lambda: play(np.argmax, np.zeros(5), 3),
        lambda: play(np.argmax, np.zeros((1, 5)), 3, "nearest"),
        lambda: train_agent("CNN", 3),
        lambda: dqn.train(FCDQN(3), RssGrids(), episodes=50),
        lambda: dqn.train(FCDQN(3), RssGrids(), discount=1),
        lambda: dqn.train(nn.Linear(4, 2), gymnasium.make_vec("CartPole-v1", 2)),
        lambda: dqn.Replay(4, (1,)).sample(1, np.random.default_rng(0)),
    ],
)
def test_bad_input_is_refused(call):
    with pytest.raises(ValueError):
        call()


def test_replay_holds_what_a_deque_would():
    rng = np.random.default_rng(0)
    replay, queue, count = dqn.Replay(10, (1,)), deque(maxlen=10), 1
    for size in rng.integers(1, 8, 12):
        new = np.arange(count, count := count + size)
        replay.add(new[:, None], new, -new, new[:, None] + 1)
        queue.extend(new)
        states, actions, rewards, next_states = replay.sample(300, rng)
        assert set(actions.tolist()) == set(queue)
        assert (states[:, 0] == actions).all() and (rewards == -actions).all()
        assert (next_states == states + 1).all()


@pytest.mark.parametrize("epsilon", [0, 0.3, 1])
def test_epsilon_greedy_chances(epsilon):
    values = np.array([0.1, 0.9, -1.0])
    actions = dqn.epsilon_greedy(np.tile(values, (20_000, 1)), epsilon, np.random.default_rng(0))
    shares = np.bincount(actions, minlength=3) / len(actions)
    assert shares == pytest.approx(action_chances(values, epsilon), abs=0.01)


def test_td_loss_matches_numpy_and_leaves_the_target_alone():
    with seeded(0):
        network, target = nn.Linear(2, 3), nn.Linear(2, 3)
        (states, later), rewards = torch.randn(2, 9, 2), torch.randn(9)
        actions = torch.randint(3, (9,))
    loss = dqn.td_loss(network, states, actions, dqn.td_targets(target, rewards, later, 0.7))
    values, next_values = dqn.q_values(network, states), dqn.q_values(target, later)
    expected = batch_loss(values, actions.numpy(), rewards.numpy(), next_values, 0.7)
    assert loss.item() == pytest.approx(expected, rel=1e-5)
    loss.backward()
    assert target.weight.grad is None and network.weight.grad.any()


class Patience(gymnasium.Env):
    """In room 0, action 0 pays 0.2; action 1 pays nothing but leads to room 1, which pays 1."""

    observation_space = gymnasium.spaces.Box(0, 1, (2,))
    action_space = gymnasium.spaces.Discrete(2)
    ROOMS = np.eye(2, dtype=np.float32)

    def reset(self, *, seed=None, options=None):
        self.room, self.steps = 0, 0
        return self.ROOMS[0], {}

    def step(self, action):
        reward, self.room = (1.0, 0) if self.room else [(0.2, 0), (0.0, 1)][action]
        self.steps += 1
        return self.ROOMS[self.room], reward, False, self.steps == 400, {}


@pytest.mark.parametrize(
    ("discount", "by_hand"), [(0, [[0.2, 0], [1, 1]]), (0.5, [[8 / 15, 2 / 3], [4 / 3, 4 / 3]])]
)
def test_training_finds_the_true_q_values(discount, by_hand):
    with seeded(0):
        table = nn.Linear(2, 2)
    dqn.train(table, gymnasium.vector.SyncVectorEnv([Patience]), episodes=10, discount=discount)
    assert dqn.q_values(table, Patience.ROOMS) == pytest.approx(np.array(by_hand), abs=0.02)


def test_training_depends_on_its_seed_alone():
    def rewards(seed):
        with seeded(0):
            network = FCDQN(3)
        return dqn.train(network, RssGrids(num_envs=4), episodes=4, seed=seed).tolist()

    before = torch.get_rng_state()
    assert rewards(1) == rewards(1) != rewards(2)
    assert torch.equal(torch.get_rng_state(), before)


@pytest.mark.parametrize("length", [1, 4])
def test_lstm_gives_torchs_outputs_and_gradients(length):
    with seeded(0):
        ours, theirs, steps = LSTM(3, 5), nn.LSTM(3, 5), torch.randn(3, length, 7)
    weights = {"from_input": theirs.weight_ih_l0, "from_output": theirs.weight_hh_l0}
    ours.load_state_dict(weights | {"bias": (theirs.bias_ih_l0 + theirs.bias_hh_l0)[:, None]})
    outputs = ours(steps).T, theirs(steps.permute(1, 2, 0))[0][-1]
    torch.testing.assert_close(*outputs)
    sum(outputs).sum().backward()
    torch.testing.assert_close(ours.from_input.grad, theirs.weight_ih_l0.grad)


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
    closest = baselines.threshold_rule(states, baselines.gap_to_closest, -130, -30, 10)
    median = baselines.threshold_rule(states, baselines.gap_to_median, -130, -30, 10)
    assert closest.tolist() == [GOOD, EMPTY, GARBAGE, GOOD, GOOD]
    assert median.tolist() == [GOOD, EMPTY, GARBAGE, GOOD, GARBAGE]
