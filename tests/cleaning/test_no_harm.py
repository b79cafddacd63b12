"""Healthy records of every sort come through `clean` whole, and plain errors never pass as good."""

import numpy as np
import pandas as pd
import pytest

import wsnlab
from wsnlab import clean
from wsnlab.data.quantities import QUANTITIES, simulate_quantity, smooth
from wsnlab.data.simulator import simulate
from wsnlab.methods import plateaus

pytestmark = pytest.mark.filterwarnings("error")
FRAME = simulate(sensors=6, steps=900, seed=100).readings
STEPS = np.arange(900)


def flags_of(values, **options):
    return clean(pd.DataFrame(values), **options).flags.to_numpy()


@pytest.mark.slow
@pytest.mark.parametrize("quantity", QUANTITIES)
def test_simulated_quantities_keep_their_readings(quantity):
    shapes = [(1, 150), (4, 150), (1, 1500), (5, 1500)] * 2
    records = [simulate_quantity(quantity, *shape, seed) for seed, shape in enumerate(shapes)]
    assert np.concatenate([flags_of(record).ravel() == 4 for record in records]).mean() < 0.005


@pytest.mark.parametrize("jitter", [0, 0.2])
@pytest.mark.parametrize("uses", [1, 3, 20])
def test_an_appliance_keeps_its_energy_however_seldom_it_runs(uses, jitter):
    rng = np.random.default_rng(uses)
    power = rng.normal(4, jitter, 900)
    for start in rng.choice(880, uses):
        power[start : start + rng.integers(1, 12)] = rng.normal(1800, 100 * jitter)
    assert (flags_of(power) != 4).all()


def test_pulses_that_one_site_has_again_and_again_are_kept():
    values = simulate(sensors=5, steps=4000, seed=100).values
    for start, size in zip(range(200, 4000, 500), [9, 30, 14, 22, 40, 11, 18, 26], strict=True):
        values[start : start + 120, 0] += size * np.exp(-np.arange(120) / 15)
    assert np.mean(flags_of(values)[:, 0] == 4) < 0.002


@pytest.mark.parametrize(
    "pulse", [12 * np.hanning(40), 12 * np.exp(-np.arange(40) / 10)], ids=["swell", "shower"]
)
def test_one_event_at_one_sensor_is_kept_if_it_fades(pulse):
    values = FRAME.to_numpy(copy=True)
    values[400:440, 0] += pulse
    flags = flags_of(values)[:, 0]
    assert (flags != 4).all() and flags[400 + pulse.argmax()] == 3


def test_one_watered_bed_is_kept_where_rain_does_the_like_and_the_same_shape_is_a_fault_in_air():
    def wetting(step):
        return (step <= STEPS) * np.exp((step - STEPS) / 60)

    soil = 20 + 9 * (wetting(60) + wetting(300))[:, None] + 0.03 * FRAME.to_numpy()
    air = FRAME.to_numpy(copy=True)
    soil[:, 0], air[:, 0] = soil[:, 0] + 6 * wetting(560), air[:, 0] + 9 * wetting(560)
    assert (flags_of(soil) != 4).all() and (flags_of(air)[560:600, 0] == 4).all()


def test_a_boiler_that_cools_and_heats_up_is_kept_and_a_ramped_offset_is_not():
    off, boilers = (STEPS > 400) & (STEPS < 520), 70 + FRAME.to_numpy() / 3
    ramped = boilers.copy()
    ramped[:, 0] -= 50 * np.convolve(off, np.full(12, 1 / 12), "same")
    boilers[:, 0] -= 50 * smooth(off * 1.0, 10)
    assert (flags_of(boilers) != 4).all() and (flags_of(ramped)[off, 0] == 4).all()


def test_noise_that_dips_below_a_resting_sensors_floor_is_replaced_whole():
    values = (FRAME.to_numpy() - FRAME.median().mean()).clip(0)
    start = int(np.convolve(values.sum(axis=1), np.ones(40), "valid").argmin())
    values[start : start + 40, 0] += np.random.default_rng(0).normal(0, 3, 40)
    assert np.mean(flags_of(values)[start : start + 40, 0] == 4) > 0.9


def districts():
    """Six pipes' flows, which share a daily rhythm, but neither its level nor its size."""
    rhythm = 1 + 0.3 * np.sin(STEPS * 2 * np.pi / 24)[:, None]
    return (rhythm + np.random.default_rng(0).normal(0, 0.02, (900, 6))) * [25, 4, 9, 50, 85, 12]


@pytest.mark.parametrize("burst", [slice(400, 430), slice(700, None)])
def test_a_burst_pipe_is_suspect_and_kept(burst):
    flows = districts()
    flows[burst, 0] += 12
    flags = flags_of(flows)
    assert (flags != 4).all() and (flags[burst, 0] == 3).all()


def test_a_districts_broken_meter_is_still_replaced():
    flows = districts()
    flows[200:230, 0], flows[500:530, 1] = flows[200, 0], flows[500:530, 1] + 100
    flags = flags_of(flows)
    assert (flags[200:230, 0] == 4).all() and (flags[500:530, 1] == 4).all()


def test_a_probe_that_fouls_and_is_cleaned_is_replaced_even_if_it_goes_its_own_way():
    flows = districts()
    flows[400:520, 0] -= 10 * np.linspace(0, 3, 120).clip(max=1)
    flags = flags_of(flows)
    assert (flags[440:520, 0] == 4).all() and (flags[520:] != 4).all()


@pytest.mark.parametrize("delay", [-40, 40])
def test_a_tank_may_be_refilled_out_of_step(delay):
    used = (STEPS[:, None] - [delay, 0, 1, 2, 3]) / 320 % 1
    assert (flags_of(np.random.default_rng(0).normal(1 - used, 0.003)) != 4).all()


def with_departures(signs, sensors):
    """Four departures of 3 to 6 degrees, with sharp edges, at each of the first `sensors`."""
    rng, values = np.random.default_rng(0), FRAME.to_numpy(copy=True)
    for number, start in enumerate(range(30, 870, 35)):
        if number % 6 < sensors:
            values[start : start + 15, number % 6] += rng.uniform(3, 6) * signs[number // 6 % 2]
    return values, values != FRAME.to_numpy()


@pytest.mark.parametrize("sign", [1, -1])
def test_loads_that_every_sensor_has_again_and_again_are_kept(sign):
    values, loaded = with_departures([sign, sign], sensors=6)
    values[880:890, 0] += 60 * sign  # far larger than the habit
    flags = flags_of(values)
    assert (flags[loaded] != 4).all() and (flags[880:890, 0] == 4).all()


@pytest.mark.parametrize(("signs", "sensors"), [([1, -1], 6), ([1, 1], 2)])
def test_departures_that_go_both_ways_or_spare_most_sensors_are_faults(signs, sensors):
    values, wrong = with_departures(signs, sensors)
    assert np.mean(flags_of(values)[wrong] == 4) > 0.9


def test_sensors_that_report_only_on_change_or_are_polled_too_often_are_not_stuck():
    values = simulate(sensors=6, steps=2000, seed=101).values.round(1)
    polled = values[np.arange(2000) // 12 * 12]
    for before, now in zip(values, values[1:], strict=False):
        now[:] = np.where(np.abs(now - before) > 0.5, now, before)
    assert np.mean(flags_of(values) == 4) < 0.003 and np.mean(flags_of(polled) == 4) < 0.003


def test_a_network_logged_far_faster_than_it_moves_still_has_neighbours():
    slow = pd.DataFrame(FRAME.to_numpy()[:600:6], np.arange(100) * 80)
    values = np.random.default_rng(0).normal(slow.reindex(range(7921)).interpolate(), 0.2)
    values[3000:4000, 2] += 4
    flags = flags_of(values.round(1))
    assert np.mean(flags[3000:4000, 2] == 4) > 0.98 and set(flags[:2900].flat) <= {1, 3}


def test_a_thermometer_stuck_at_zero_is_stuck_even_while_the_air_passes_zero():
    values = (FRAME - FRAME.iloc[400, 0]).to_numpy(copy=True)
    values[400:700, 0] = 0
    assert (flags_of(values)[400:700, 0] == 4).all()


def test_a_run_is_a_lull_only_if_the_sensor_is_quiet_on_both_sides():
    values = FRAME.to_numpy(copy=True).round(1)
    values[300:600, 0] = values[300, 0] + 0.1 * (np.arange(300) // 60 % 2)
    lull = plateaus.in_a_lull(values[:, 0], np.ones(900, bool))
    assert lull[360:540].all() and not lull[300:360].any() and not lull[540:600].any()


def test_an_outage_is_no_refill():
    values = FRAME.to_numpy(copy=True)
    values[60:170] = np.nan  # the whole network misses the morning's rise
    values[600:640, 0] += 5
    assert (flags_of(values)[600:640, 0] == 4).all()


def test_a_reading_that_merely_equals_the_frozen_one_is_kept():
    values = FRAME.to_numpy(copy=True)
    values[400:460], values[396:400, 0] = values[400], values[400, 0]
    flags = flags_of(values)
    assert (flags[396:400, 0] != 4).all() and (flags[400:460] == 4).all()


def test_a_valve_may_open_once_or_stay_shut_while_others_work():
    once = np.concatenate([np.zeros(40), np.full(30, 100), np.linspace(95, 70, 8), np.zeros(72)])
    assert (flags_of(once) != 4).all()
    valves = (30 * (FRAME.to_numpy() - 16)).clip(0, 100)
    valves[350:560, 0] = 0
    assert (flags_of(valves)[:, 0] != 4).all()


@pytest.mark.parametrize("seed", range(8))
def test_a_setting_that_is_seldom_changed_is_not_stuck(seed):
    rng = np.random.default_rng(seed)
    changes = (rng.random((900, 3)) < 0.004) * rng.normal(0, 2, (900, 3))
    assert (flags_of(20 + changes.cumsum(axis=0).round(1)) != 4).all()


def test_a_sawtooth_is_no_counter_that_leapt_away_and_back():
    level = 100 - 0.1 * STEPS + 12 * (STEPS >= 300) + 14 * (STEPS >= 560)
    assert (flags_of(level) != 4).all()


@pytest.mark.parametrize("sign", [1, -1])
def test_a_river_may_stay_at_freezing_point_while_its_neighbours_thaw(sign):
    values = simulate(sensors=5, steps=4000, seed=100).values - 11
    values[2000:2500, 0] = 0
    values[:, 0] = np.random.default_rng(0).normal(values[:, 0].clip(0), 0.02)
    assert np.mean(flags_of(sign * values)[:, 0] == 4) < 0.002


def test_a_pump_that_is_switched_off_is_no_dead_sensor():
    flow = 50 + FRAME.iloc[:, 0].to_numpy()
    flow[400:520] = 0
    assert (flags_of(flow) != 4).all()
    assert (flags_of(flow, limits=(1, None))[400:520] == 4).all()


def totals(sensors=3):
    sun = np.sin(STEPS * 2 * np.pi / 144).clip(0)[:, None]
    return 5000 + (sun * np.random.default_rng(0).gamma(9, 0.1, (900, sensors))).cumsum(axis=0)


@pytest.mark.parametrize(
    "values",
    [
        pytest.param(totals(), id="energy"),
        pytest.param(-totals(1), id="a store that empties"),
        pytest.param(totals() % 60, id="rolling over"),
        pytest.param(totals() - totals()[STEPS // 144 * 144], id="reset each day"),
        pytest.param(simulate_quantity("rain", 3, 900, seed=1).cumsum(axis=0), id="rain"),
    ],
)
def test_a_counter_is_recognised_and_kept(values):
    result = clean(pd.DataFrame(values))
    assert (result.flags != 4).all(axis=None) and "counter" in " ".join(result.notes)


@pytest.mark.parametrize("sign", [1, -1])
def test_a_counter_that_drops_out_and_resumes_is_mended_in_order(sign):
    values = totals()
    values[300:310, 0], values[480, 1], values[600:640, 2] = 0, 65535, np.nan
    result = clean(pd.DataFrame(sign * values))
    assert np.argwhere(result.flags == 4).tolist() == [[t, 0] for t in range(300, 310)] + [[480, 1]]
    assert (sign * result.corrected.diff()[1:] >= 0).all(axis=None)
    assert np.abs(sign * result.corrected - totals()).max(axis=None) < 3


@pytest.mark.parametrize(("start", "turn"), [(0, 360), (-180, 360), (0, 2 * np.pi)])
def test_an_angle_may_wrap_and_is_filled_the_short_way_round(start, turn):
    swing = np.sin(STEPS / 30) / 12 + np.random.default_rng(0).normal(0, 0.01, 900)
    swing[181:196] = np.nan  # while it passes the end of the dial
    result = clean(pd.Series(start + turn * (swing % 1)))
    assert (result.flags != 4).all(axis=None) and "angle" in " ".join(result.notes)
    filled = (result.corrected.to_numpy()[181:196] - start) / turn
    assert ((filled >= 0) & (filled <= 1) & (np.minimum(filled, 1 - filled) < 0.05)).all()


def test_a_lamp_is_no_angle():
    light = np.where(STEPS % 100 < 40, np.random.default_rng(0).normal(345, 3, 900), 0)
    assert "angle" not in " ".join(clean(pd.Series(light)).notes)


@pytest.mark.parametrize(
    "faulty", [slice(450, None), slice(250, None), slice(450), slice(150, 750)]
)
@pytest.mark.parametrize("size", [6, -30])
def test_a_healthy_part_is_never_rewritten_for_being_the_smaller(faulty, size):
    values, wrong = FRAME.to_numpy(copy=True), np.zeros(900, bool)
    wrong[faulty] = True
    values[wrong, 0] += size
    flags = flags_of(values)
    assert (flags[~wrong, 0] == 4).sum() <= 2 and np.isin(flags[wrong, 0], [3, 4]).mean() > 0.99
    assert (flags[:, 1:] != 4).all()


def test_two_halves_that_nothing_tells_apart_are_both_suspect():
    values = FRAME.to_numpy() + np.arange(6) * 100
    values[450:, 0] += 8
    assert (flags_of(values)[:, 0] == 3).all()


def test_a_drift_over_the_whole_record_does_not_pass():
    values = FRAME.to_numpy(copy=True)
    values[:, 0] += np.linspace(0, 16, 900)
    flags = flags_of(values)
    assert np.isin(flags[600:, 0], [3, 4]).all() and (flags[:100, 0] != 4).all()
    assert (flags[:, 1:] != 4).all()


@pytest.mark.parametrize("sensors", [2, 6])
def test_a_leap_that_every_sensor_makes_is_not_good(sensors):
    values = FRAME.to_numpy(copy=True)[:, :sensors]
    values[333] = 85
    assert np.isin(flags_of(values)[333], [3, 4]).all()


def test_a_probe_that_dies_twice_at_one_value_is_found_twice():
    values = FRAME.iloc[:, 0].to_numpy(copy=True)
    values[200:225] = values[610:650] = 3276.7
    np.testing.assert_array_equal(flags_of(values)[:, 0] == 4, values > 100)


def test_round_off_does_not_hide_a_stuck_run():
    values = FRAME.to_numpy(copy=True)
    values[380:440, 3] = values[380, 3] * (1 + 1e-15 * np.random.default_rng(0).normal(size=60))
    assert (flags_of(values)[380:440, 3] == 4).all()


def test_a_neighbours_dropout_is_not_a_fault():
    values = FRAME.to_numpy()[:, :4] + [1000, 990, 1012, 1004]
    values[300:500, 1] = np.nan
    assert (flags_of(values) != 4).all()


@pytest.mark.parametrize("mishap", [np.nan, 5], ids=["silent", "offset"])
@pytest.mark.parametrize("sensor", range(3))
def test_a_sensor_is_not_blamed_for_the_twin_beside_it(sensor, mishap):
    twin = np.random.default_rng(sensor).normal(FRAME.iloc[:, sensor], 0.03)
    twin[400:650] += mishap
    flags = flags_of(np.column_stack([FRAME, twin]))
    assert (flags[:, :6] != 4).all() and (flags[400:650, 6] >= 4).all()


@pytest.mark.parametrize("quantity", ["rain", "sunlight", "valve", "pollution"])
def test_no_estimate_leaves_the_range_of_the_healthy_readings(quantity):
    values = simulate_quantity(quantity, 4, 900, seed=2)
    values[STEPS % 90 < 20, 0] = np.nan
    values[400:410, 1] = 1e6
    result, low, high = (
        clean(pd.DataFrame(values)),
        np.nanmin(values[:, 0]),
        np.nanmax(values[:, 0]),
    )
    for table in (result.corrected, result.lower, result.upper, result.estimate):
        assert not (table[0] < min(low, 0) - 1e-9).any() and not (table[0] > 1.25 * high).any()


@pytest.mark.data
def test_a_dead_oxygen_probe_is_replaced_and_its_neighbour_is_not():
    result = clean(wsnlab.load("logan_river", value="oxygen"))
    august = slice("2019-08-15", "2019-08-17")
    dead = result.raw["MainStreet"][august] == 0
    assert dead.sum() > 100 and (result.flags["MainStreet"][august][dead] == 4).all()
    assert (result.flags["BlackSmithFork"][august] != 4).all()
