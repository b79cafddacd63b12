"""The stages of `clean` against independent oracles, and the trial's stored scores."""

from itertools import combinations, pairwise

import numpy as np
import pytest
from scipy import integrate, linalg, stats
from scipy.signal import lfilter
from studies.clean_your_own_data import BENCHMARKS, particulates, shortfalls

from wsnlab import clean
from wsnlab.cleaning import naming
from wsnlab.cleaning.estimate import regress
from wsnlab.cleaning.evidence import Evidence
from wsnlab.cleaning.health import learn_health, log_t
from wsnlab.cleaning.neighbours import families, related
from wsnlab.cleaning.repair import bridge
from wsnlab.cleaning.scale import fit_scale, resolution, spread
from wsnlab.cleaning.shapes import fit_shapes, line
from wsnlab.cleaning.stretches import Stretch, best_set, without_echoes
from wsnlab.cleaning.track import follow
from wsnlab.cleaning.trial import fault_unit, plant, score
from wsnlab.course import mean_scores as mean
from wsnlab.course import stored_scores as stored
from wsnlab.data.simulator import simulate


def test_log_t_is_scipys():
    errors = np.linspace(-30, 30, 13)
    assert log_t(errors, 2.0, 3) == pytest.approx(stats.t.logpdf(errors, 3, scale=2))


def test_spread_is_a_standard_deviation_that_outliers_barely_move():
    errors = np.random.default_rng(0).normal(0, 2, 10_000)
    assert spread(errors) == pytest.approx(2, rel=0.03)
    errors[:300] = 1e9
    assert spread(errors) == pytest.approx(2, rel=0.1)


def test_resolution_survives_a_few_unrounded_readings():
    readings = simulate(1, 2000, seed=0).values[:, 0]
    readings[:200] += np.random.default_rng(0).normal(size=200)
    assert resolution(readings) == pytest.approx(0.1)
    assert resolution(np.array([0.3, 0.1 + 0.2, 0.4])) == pytest.approx(0.1)


def test_only_a_skewed_quantity_is_squeezed_and_it_comes_back():
    values = particulates().values
    scale = fit_scale(values)
    assert scale.skewed and not fit_scale(simulate(5, 2000).values).skewed
    assert scale.back(scale.forward(values)) == pytest.approx(values)


def test_families_follow_shared_weather_and_not_chance():
    rng = np.random.default_rng(0)
    walks = rng.normal(size=(1000, 12)).cumsum(axis=0)
    values = walks[:, [0, 1, 0, 1, *range(2, 12)]] + rng.normal(size=(1000, 14))
    groups = [group.tolist() for group in families(related(values))]
    assert groups == [[0, 2], [1, 3], *[[i] for i in range(4, 14)]]


def test_regress_is_least_squares_on_the_neighbours_present():
    rng = np.random.default_rng(0)
    inputs = rng.normal(size=(4000, 1)) + rng.normal(size=(4000, 3))
    target = inputs @ [0.6, 0.3, 0.1] + rng.normal(2, 0.1, 4000)
    gappy = inputs.copy()
    gappy[:20, 0] = gappy[20] = np.nan
    estimate, doubt = regress(gappy, target, np.arange(4000) > 20)
    for rows, columns in ((slice(20), [1, 2]), (slice(21, None), [0, 1, 2])):
        design = np.column_stack([inputs[:, columns], np.ones(4000)])
        exact = design @ np.linalg.lstsq(design, target)[0]
        assert estimate[rows] == pytest.approx(exact[rows], abs=0.05)
    assert np.isnan(estimate[20]) and doubt[0] > 5 * doubt[-1]


def test_health_recovers_a_known_memory_and_fault_sizes_are_a_density():
    rng = np.random.default_rng(0)
    weather = rng.normal(size=(5000, 1)).cumsum(axis=0)
    values = weather[:, 0] + lfilter([1], [1, -0.8], rng.normal(size=5000))
    no = np.zeros(5000, bool)
    track = follow(values, np.full(5000, 1e-3), no, no, weather, np.arange(5000.0))
    health = learn_health([track], 1.0, rng)
    assert health.memory[:4] == pytest.approx(0.8 ** np.arange(4), abs=0.05)
    density = Evidence(track, health).faulty
    assert 2 * integrate.quad(lambda x: np.exp(density(x)), 0, np.inf)[0] == pytest.approx(1, 0.01)


def test_bridge_is_the_conditional_normal():
    covariance = 0.9 ** np.abs(np.subtract.outer([0, 7, 2], [0, 7, 2]))
    weights = np.linalg.solve(covariance[:2, :2], covariance[2, :2])
    ends = np.array([[1.0, 1.0], [-2.0, np.nan]])
    guess, size = bridge(ends, np.array([[2, 2], [5, 5]]), 0.9 ** np.arange(100))
    assert guess == pytest.approx([weights @ [1, -2], 0.81])
    assert size**2 == pytest.approx([1 - weights @ covariance[2, :2], 1 - 0.81**2])


def test_fit_shapes_is_generalised_least_squares():
    residual = np.append(0, np.random.default_rng(0).normal(size=29))
    shapes = line(np.arange(30), 5, 20)
    precision = np.linalg.inv(linalg.toeplitz(0.7 ** np.arange(30)))
    exact = np.linalg.solve(shapes.T @ precision @ shapes, shapes.T @ precision @ residual)
    sizes, _ = fit_shapes(shapes, lfilter([1, -0.7], [1], residual), np.ones(30), 0.7)
    assert sizes == pytest.approx(exact)


@pytest.mark.parametrize("seed", range(10))
def test_best_set_matches_brute_force(seed):
    rng = np.random.default_rng(seed)
    start = np.sort(rng.integers(20, size=9))
    stop, gain = start + rng.integers(1, 7, size=9), rng.normal(1, 2, 9)
    subsets = (list(subset) for size in range(10) for subset in combinations(range(9), size))
    allowed = [s for s in subsets if all(stop[a] < start[b] for a, b in pairwise(s))]
    assert best_set(start, stop, gain).tolist() == max(allowed, key=lambda s: gain[s].sum())


def test_an_echo_goes_only_if_the_culprit_was_trusted():
    found = [[Stretch(10, 30, "shift", 40)], [Stretch(11, 30, "shift", 9)]]
    neighbours, distrusted = [np.array([1]), np.array([0])], np.zeros((50, 2), bool)
    assert without_echoes(found, neighbours, distrusted) == [found[0], []]
    distrusted[10:30, 0] = True
    assert without_echoes(found, neighbours, distrusted) == found


def test_examples_move_a_prototype_and_strangers_are_unknown():
    traits = np.array([[0, 0, 0, 0.5, 0], [1, 1, 1, 0, 0]])
    usual = naming.prototypes(traits, np.array(["", ""]))
    assert naming.name(traits, usual).tolist() == ["drift", "unknown"]
    taught = naming.prototypes(traits[[0, 0]], np.array(["offset", "offset"]))
    assert naming.name(traits, taught)[0] == "offset"


def test_a_clear_gain_is_told_from_an_offset():
    estimate = 10 + 8 * np.sin(np.arange(100) / 5)
    readings = estimate + np.random.default_rng(0).normal(0, 0.2, 100)
    readings[20:80] *= 1.3
    traits, _ = naming.describe(readings, estimate, np.full(100, 0.2), 0, slice(20, 80))
    assert naming.name(traits[None], naming.prototypes(traits[None], np.array([""]))) == ["gain"]


def test_planting_follows_the_protocol():
    network = simulate(8, 2000, seed=100)
    planted, unit = plant(network, seed=100), fault_unit(network)
    errors = planted.network.values - network.values
    assert planted.truth.mean() == pytest.approx(0.04, abs=0.005)
    assert not errors[~planted.truth].any()
    assert errors * 10 == pytest.approx(np.round(errors * 10))
    for sensor, start, stop, kind, size in planted.faults:
        assert 3 * unit <= abs(size) <= 8 * unit
        if kind == "drift":
            assert errors[[start, stop - 1], sensor] == pytest.approx(
                [0.3 * size, 1.5 * size], abs=0.06
            )


def test_the_stored_scores_meet_the_aims():
    assert not shortfalls(mean("cleaning").drop("Vlinder humidity"))


def test_clean_makes_a_third_of_the_best_peers_errors():
    errors = 1 - mean("cleaning_peers")
    assert (errors.loc["wsnlab"] <= errors.drop("wsnlab").min() / 3).all()
    ours = stored("cleaning")["f1"].unstack()
    for seed, scores in stored("cleaning_peers").xs("wsnlab", level="method").iterrows():
        assert scores.to_numpy() == pytest.approx(ours.loc[seed, scores.index].to_numpy(), abs=0.01)


@pytest.mark.parametrize(
    "name",
    ["Vlinder", *(pytest.param(name, marks=pytest.mark.data) for name in list(BENCHMARKS)[1:])],
)
def test_the_stored_scores_are_current(name):
    planted = plant(BENCHMARKS[name](), seed=0)
    scores = score(planted, clean(planted.network))
    then = stored("cleaning").loc[(0, name), scores.index]
    assert scores.to_numpy() == pytest.approx(then.to_numpy(), abs=0.05)
    assert scores["f1"] == pytest.approx(then["f1"], abs=0.01)
