"""Files that are easily misread: each gives the right readings, or an error that says why not."""

import gzip
from zipfile import ZipFile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from wsnlab import read
from wsnlab.data.reader import opening


def series(steps, step="h", start="2023-05-14", name="level", seed=0, mean=15):
    times = pd.date_range(start, periods=steps, freq=step, unit="us", name="time")
    noise = np.random.default_rng(seed).normal(0, 0.2, steps)
    return pd.Series((mean + 3 * np.sin(np.arange(steps) / 9) + noise).round(2), times, name=name)


def long_form(heading="sensor", **sensors):
    rows = pd.concat(sensors, names=[heading]).rename("level").reset_index()
    return rows[["time", heading, "level"]].sort_values("time", kind="stable").set_index("time")


def holds(column, truth):
    found = column.dropna()
    return found.index.equals(truth.index) and np.allclose(found, truth)


@pytest.fixture
def save(tmp_path):
    def write(content, name="export.csv", **options):
        text = content if isinstance(content, str) else content.to_csv(**options)
        (tmp_path / name).write_text(text, "utf-8", newline="")
        return tmp_path / name

    return write


PAIR = pd.concat([series(900), series(900, name="flow", mean=70)], axis=1)
LATER_HEADERS = {
    "reordered": lambda part: part[["flow", "level"]].to_csv(),
    "renamed": lambda part: part.set_axis(["depth", "speed"], axis=1).to_csv(),
    "translated": lambda part: part.to_csv(index_label="Zeit", header=["Pegel", "Menge"]),
    "one more": lambda part: part.assign(x=1.5)[["x", "level", "flow"]].to_csv(),
    "three more": lambda part: part.assign(x=1.5, y=2.5, z=0.5).iloc[:, ::-1].to_csv(),
    "one fewer": lambda part: part[["flow"]].to_csv(),
    "time last": lambda part: part.assign(time=part.index).to_csv(index=False),
    "a unit": lambda part: part.to_csv().replace("flow\n", "flow\n,ft,cfs\n"),
}


@pytest.mark.parametrize("cut", [30, 500, 890])
@pytest.mark.parametrize("written", LATER_HEADERS.values(), ids=list(LATER_HEADERS))
def test_a_later_header_that_differs_is_refused(save, written, cut):
    with pytest.raises(ValueError, match="is a header that differs"):
        read(save(PAIR[:cut].to_csv() + written(PAIR[cut:])))


def test_a_later_header_is_noticed_without_times_or_with_numbers_for_names(save):
    first, rest = PAIR[:50].to_csv(index=False), PAIR[50:]
    again = read(save(first + rest.to_csv(index=False)), time="row").readings
    assert np.array_equal(again, PAIR)
    with pytest.raises(ValueError, match="line 52 is a header"):
        read(save(first + rest.iloc[:, ::-1].to_csv(index=False)), time="row")
    with pytest.raises(ValueError, match="line 52 is a header"):
        read(save(PAIR[:50].to_csv(header=["7", "8"]) + rest.to_csv(header=["8", "7"])))


def test_readings_that_equal_their_sensors_names_are_no_header(save):
    counts = (PAIR * 100 // 1 % 3).set_axis(["1", "2"], axis=1)
    assert read(save(counts)).readings.equals(counts)


def test_spaces_in_names_do_not_split_a_table_of_tabs(save):
    rows = long_form(**{"well 1": series(40), "weir": series(40)})
    assert list(read(save(rows, sep="\t")).readings) == ["weir", "well 1"]


def test_whole_exports_and_remarks_may_follow_one_another(save):
    def export(part):
        return f"Logger,saved {part.index[-1]}\n" + part.to_csv().replace(
            "flow\n", "flow\n,m,l/s\n"
        )

    text = export(PAIR[:400]) + "restarted, battery low\n" + export(PAIR[400:]) + "max,level,flow\n"
    assert np.array_equal(read(save(text)).readings, PAIR)


@pytest.mark.parametrize(
    "legend",
    [
        "level = stage at the time of day (0=dry, 1=low, 2=high)",
        "Columns: local time, water level, flow",
        "time is local, level is the stage, flow is the discharge",
    ],
)
def test_a_legend_is_not_the_header(save, legend):
    text = f"{legend}\n\n# " + PAIR.to_csv(index_label="UTC", header=["m", "flow"])
    assert list(read(save(text)).readings) == ["m", "flow"]


@pytest.mark.parametrize("start", ["2023-05-14", "2023-07-01"])
@pytest.mark.parametrize("form", ["level ({})", "level [{}]", "level\n,{}"])
def test_files_in_different_units_are_refused(save, form, start):
    def export(name, unit, start):
        return save(series(50, start=start).to_csv().replace("level", form.format(unit)), name)

    with pytest.raises(ValueError, match="differ in unit.* m in a.csv.* ft in b.csv"):
        read([export("a.csv", "m", "2023-05-14"), export("b.csv", "ft", start)])
    spelt_anew = [export("a.csv", "°C", "2023-05-14"), export("b.csv", "deg C", start)]
    assert read(spelt_anew).readings.count().sum() == 100


def test_a_column_of_units_or_quantities_is_not_mixed_in_a_sensor(save):
    rows = long_form(a=series(60), b=series(60)).assign(unit="°C")
    assert read(save(rows)).unit == "°C"
    with pytest.raises(ValueError, match="'unit' mixes '°C', '°F'"):
        read(save(rows.assign(unit=["°C"] * 90 + ["°F"] * 30)))
    later = rows.set_axis(rows.index + pd.Timedelta("2s"))
    both = pd.concat([rows.assign(parameter="air"), later.assign(parameter="soil")])
    with pytest.raises(ValueError, match="'air', 'soil'.*value="):
        read(save(both))
    assert holds(read(save(both), "air").readings["a"], series(60))


def test_a_sensor_is_not_continued_by_another_quantity(save):
    first = long_form(a=series(60)).rename(columns={"level": "temp_c"})
    then = long_form(a=series(60, start="2023-06-01")).rename(columns={"level": "temp_f"})
    with pytest.raises(ValueError, match="'temp c', 'temp f' of 'a'"):
        read([save(first), save(then, "then.csv")], "temp")


def test_prefixes_of_one_unit_are_converted_and_other_mixtures_refused(save):
    def typed(*cells):
        return save(pd.Series(cells, series(len(cells)).index, name="load"))

    network = read(typed("1.5 kW", "800 W", "2 MW", "1.25 kW", "500 mW"))
    assert (network.unit, network.readings["load"].tolist()) == ("W", [1500, 800, 2e6, 1250, 0.5])
    for usual, odd in (("20 °C", "68 °F"), ("950", "1.2k"), ("950", "1.2 kW")):
        with pytest.raises(ValueError, match="mixes the units"):
            read(typed(*[usual] * 50, odd))


def test_a_quantity_may_be_absent_from_some_files(save):
    rows = series(30, name="value").to_frame()
    files = [save(rows.assign(site=s, parameter=p), f"{s}.csv") for s, p in ("xa", "ya", "zb")]
    network = read(files, "a")
    assert list(network.readings) == ["x", "y"] and "'z.csv': There is no 'a'." in network.notes
    with pytest.raises(ValueError, match="value= takes 'a', 'b'$"):
        read(files, "ozone")


@pytest.mark.parametrize("start", ["2023-05-18 01:00", "2023-05-17 21:30"])
def test_two_loggers_that_overlap_a_little_stay_two(save, start):
    east, west = series(100), series(100, start=start, mean=30)
    readings = read([save(east, "east.csv"), save(west, "west.csv")]).readings
    assert readings.count().to_dict() == {"east": 100, "west": 100}


def test_one_loggers_overlapping_downloads_are_joined(save):
    files = [save(PAIR[:600], "May.csv"), save(PAIR[200:], "June.csv")]
    assert np.array_equal(read(files).readings, PAIR)
    assert list(read(files, "flow").readings) == ["flow"]


def test_two_loggers_under_one_name_are_refused(save):
    rows = long_form(**{name: series(50) for name in "abcdefgh"})
    twin = long_form(a=series(50, mean=30))
    with pytest.raises(ValueError, match="readings of 'a' share their time"):
        read(save(pd.concat([rows, twin])))
    with pytest.raises(ValueError, match="several files have readings of 'a'"):
        read([save(rows), save(twin, "twin.csv")])


NOT_SENSORS = {
    "seconds since midnight": ("20min", lambda t: t.hour * 3600 + t.minute * 60),
    "clock in words": ("h", lambda t: t.strftime("slot %H")),
    "weekday": ("D", lambda t: t.day_name()),
    "weekday's number": ("D", lambda t: t.day_of_week),
    "tide in millimetres": ("h", lambda t: np.round(200 * np.sin(np.arange(len(t)) / 1.97))),
    "counts, often a code": ("h", lambda t: np.where(t.minute + t.hour % 5, t.day * t.hour, -200)),
}


@pytest.mark.parametrize(("step", "column"), NOT_SENSORS.values(), ids=list(NOT_SENSORS))
@pytest.mark.parametrize("share", [1, 0.3])
def test_a_column_that_only_varies_does_not_name_sensors(save, step, column, share):
    truth = series(4000, step).sample(frac=share, random_state=0).sort_index()
    readings = read(save(truth.to_frame().assign(other=column(truth.index))), "level").readings
    assert list(readings) == ["level"] and holds(readings["level"], truth)


def test_a_column_that_may_name_sensors_is_asked_about(save):
    rows = series(400, "12h").to_frame()
    columns = {"half": ["night", "day"] * 200, "sensor": rows["level"] * 10 // 1}
    for name, column in (columns | {"channel": rows["level"] * 100 // 1 % 8}).items():
        with pytest.raises(ValueError, match=f"sensor= {name} if it does"):
            read(save(rows.assign(**{name: column})))
    only = (rows["level"] * 10 // 1).rename("sensor")
    assert holds(read(save(only)).readings["sensor"], only)


def test_a_poller_or_a_daily_round_may_name_its_sensors_under_any_heading(save):
    for step, apart in (("h", "20min"), ("D", "15min")):
        starts = pd.date_range("2023-05-14 09:00", periods=3 if step == "h" else 9, freq=apart)
        rows = long_form("Ort", **{f"well {i}": series(60, step, t) for i, t in enumerate(starts)})
        assert read(save(rows)).readings.count().tolist() == [60] * len(starts)


def test_a_column_of_am_and_pm_belongs_to_the_time(save):
    table = PAIR.assign(half=PAIR.index.strftime("%p"))
    assert read(save(table, date_format="%Y-%m-%d %I:%M")).readings.equals(PAIR)


@pytest.mark.parametrize(("part", "wrong"), [("Day", 115), ("Hour", 99), ("Minute", -99)])
def test_a_part_of_the_time_that_is_out_of_range_moves_no_reading(save, part, wrong):
    truth = series(40, start="2023-05-14 00:00")
    times = truth.index
    table = truth.to_frame().assign(Year=2023, Month=5, Day=times.day, Hour=times.hour, Minute=0)
    table.loc[times[24], part] = wrong
    network = read(save(table, index=False))
    assert holds(network.readings["level"], truth.drop(times[24]))
    assert any("without a readable time, first at line 26" in note for note in network.notes)


@pytest.mark.parametrize("remark", ["{}-status", "{}_qual", "Quality {}", "{}_cd", "{} flag"])
def test_remarks_beside_readings_are_not_sensors(save, remark):
    table = pd.DataFrame({"417": PAIR["level"], remark.format(417): 1, "air quality": 3.5})
    assert list(read(save(table.assign(Month=PAIR.index.month))).readings) == ["417", "air quality"]


def spreadsheet(path, truth, swaps=True):
    """As an American spreadsheet opens dates that were written day first."""
    book = openpyxl.Workbook()
    book.active.append(["time", "level"])
    for time, value in truth.items():
        taken = time.replace(month=time.day, day=time.month) if swaps and time.day <= 12 else time
        book.active.append([taken if time.day <= 12 else f"{time:%d/%m/%Y %H:%M}", value])
    book.save(path)
    return path


@pytest.mark.parametrize("swaps", [True, False])
@pytest.mark.parametrize(("start", "steps"), [("2023-05-09", 20), ("2023-01-01", 730)])
def test_dates_that_a_spreadsheet_half_swapped_are_put_right(tmp_path, start, steps, swaps):
    truth = series(steps, "12h", start)
    assert holds(read(spreadsheet(tmp_path / "a.xlsx", truth, swaps)).readings["level"], truth)


def test_dates_that_may_all_be_swapped_are_asked_about(tmp_path):
    truth = series(120, start="2023-05-02")
    path = spreadsheet(tmp_path / "a.xlsx", truth)
    with pytest.raises(ValueError, match="swapped days and months"):
        read(path)
    assert holds(read(path, date_order="dmy").readings["level"], truth)
    assert read(path, date_order="ymd").readings.index[0] == pd.Timestamp("2023-02-05")


@pytest.mark.parametrize(
    ("start", "weeks"), [("1958", 300), ("1966", 300), ("1997", 300), ("1925", 2000)]
)
def test_years_of_two_digits_run_on_unbroken(save, start, weeks):
    truth = series(weeks, "7D", start)
    assert holds(read(save(truth, date_format="%d/%m/%y")).readings["level"], truth)
    times = truth.index
    parts = truth.to_frame().assign(Yr=times.year % 100, Mo=times.month, Dy=times.day)
    assert holds(read(save(parts, index=False)).readings["level"], truth)


@pytest.mark.parametrize(
    ("heading", "zone"), [("Time CET-CEST", "Europe/Rome"), ("time (PST/PDT)", "America/Vancouver")]
)
def test_a_header_with_summer_time_means_the_clock_on_the_wall(save, heading, zone):
    truth = series(6000, start="2023-03-01").tz_localize("UTC")
    path = save(truth.tz_convert(zone).tz_localize(None), index_label=heading)
    assert holds(read(path).readings["level"], truth)
    assert holds(read(path, zone=zone).readings["level"], truth.tz_convert(zone))


@pytest.mark.parametrize("code", [-888.88, -888.888, -888.9, -999.900024, -8888, 4294967295])
def test_loggers_codes_are_missing(save, code):
    coded = PAIR["level"].mask(PAIR.index.day == 20, code)
    assert holds(read(save(coded)).readings["level"], coded[coded != code])


@pytest.mark.parametrize(
    ("name", "dead", "beside", "kept"),
    [
        ("b", 999, 15, False),
        ("b", 99.9, 15, False),
        ("b", -127, 15, False),
        ("b", 999, 1005, True),  # a stuck barometer is for `clean` to find
        ("humidity", 99.9, 15, True),
    ],
)
def test_a_column_of_one_code_is_judged_by_the_others(save, name, dead, beside, kept):
    table = series(50, mean=beside).to_frame().assign(**{name: dead})
    assert (name in read(save(table)).readings) == kept


@pytest.mark.parametrize("heading", ["sensor", "Ort"])
def test_a_fast_sensor_is_not_thinned(save, heading):
    sensors = {"quick": series(400, "2min"), "a": series(27, "30min"), "b": series(27, "30min")}
    readings = read(save(long_form(heading, **sensors))).readings
    assert all(holds(readings[name], truth) for name, truth in sensors.items())


@pytest.mark.parametrize("before", [100, 5000])
def test_a_burst_is_not_thinned(save, before):
    steady = series(before, "10min")
    truth = pd.concat([steady, series(40, "min", steady.index[-1] + pd.Timedelta("1min"))])
    assert holds(read(save(truth)).readings["level"], truth)


def test_one_extra_reading_does_not_halve_the_step(save):
    steady = series(300, "10min")
    network = read(save(pd.concat([steady, series(1, start="2023-05-14 03:04")])))
    assert holds(network.readings["level"], steady)
    assert any("Left out 1 reading of 'level'" in note for note in network.notes)


def test_packets_heard_twice_do_not_shorten_the_step(save):
    steady = series(300, "10min")
    echoes = steady[::7].set_axis(steady.index[::7] + pd.Timedelta("2s"))
    assert read(save(pd.concat([steady, echoes]))).readings["level"].equals(steady)


@pytest.mark.parametrize("share", [0.02, 0.1, 0.3])
def test_sparse_readings_stay_at_their_times(save, share):
    table = PAIR.where(np.random.default_rng(1).random(PAIR.shape) < share)
    assert read(save(table)).readings.equals(table)
    rows = long_form(**{name: table[name].dropna() for name in table})
    assert all(holds(read(save(rows)).readings[name], table[name].dropna()) for name in table)


@pytest.mark.parametrize("seed", range(4))
def test_readings_at_random_times_are_all_kept(save, seed):
    seconds = np.random.default_rng(seed).exponential(200, (3, 300)).cumsum(axis=1) + 1.7e9
    sensors = {
        f"s{i}": series(300, seed=i).set_axis(pd.Index(row.round(3), name="time"))
        for i, row in enumerate(seconds)
    }
    readings = read(save(long_form(**sensors))).readings
    assert all(sorted(readings[name].dropna()) == sorted(sensors[name]) for name in sensors)
    assert readings.size <= 20 * 900


def test_a_sensor_from_years_before_the_others_is_kept(save):
    sensors = {"new": series(2000), "old": series(30, start="2019-08-20")}
    readings = read(save(long_form(**sensors))).readings
    assert all(holds(readings[name], truth) for name, truth in sensors.items())


def test_a_log_of_changes_has_no_empty_steps(save):
    level = (20 + 2 * np.sin(np.arange(3000) / 150)).round(1)
    every = pd.Series(level, series(3000, "min").index, name="level")
    changes = every[every.diff() != 0]
    assert read(save(changes)).readings["level"].equals(changes)
    assert len(read(save(changes), step="1min").readings) > 2900


def test_a_tiny_file_gets_no_huge_grid(save):
    truth = pd.concat([series(200, "s", "2023-02-01"), series(200, "s", "2023-11-01")])
    assert read(save(truth)).readings["level"].equals(truth)
    each = {f"s{i}": series(10, "s", truth.index[0] + pd.Timedelta(hours=i)) for i in range(800)}
    with pytest.raises(ValueError, match="hardly a time in common"):
        read(save(long_form(**each)))


def zipped(path, members):
    with ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def test_compressed_files_open(tmp_path):
    text, packed = PAIR["level"].to_csv(), tmp_path / "east.CSV.gz"
    packed.write_bytes(gzip.compress(text.encode("utf-8-sig")))
    members = {"out/": "", "out/a.csv": text, "__MACOSX/out/._a.csv": "?", "out/.DS_Store": "?"}
    readings = read([packed, zipped(tmp_path / "west.zip", members)]).readings
    assert holds(readings["east"], PAIR["level"]) and holds(readings["west"], PAIR["level"])
    book = spreadsheet(tmp_path / "a.xlsx", PAIR["level"][:9]).read_bytes()
    assert len(read(zipped(tmp_path / "book.zip", {"a.xlsx": book})).readings) == 9


def test_a_bad_or_huge_archive_is_refused(tmp_path, monkeypatch):
    text, packed = PAIR.to_csv(), tmp_path / "a.csv.gz"
    with pytest.raises(ValueError, match="holds 2 files"):
        read(zipped(tmp_path / "two.zip", {"a.csv": text, "b.csv": text}))
    for content in (gzip.compress(text.encode())[:-99], b"plain text"):
        packed.write_bytes(content)
        with pytest.raises(ValueError, match="a.csv.gz: it cannot be unpacked"):
            read(packed)
    monkeypatch.setattr(opening, "MOST_UNPACKED_BYTES", 1000)
    with pytest.raises(ValueError, match="limit of 1,000 bytes"):
        read(zipped(tmp_path / "one.zip", {"a.csv": text}))


@pytest.mark.parametrize(("form", "order"), [("%d-%b-%y", None), ("%y-%b-%d", "ymd")])
def test_a_months_name_between_two_short_numbers_obeys_the_date_order(save, form, order):
    truth = series(60)
    file = save(truth, date_format=f"{form} %H:%M")
    assert holds(read(file, date_order=order).readings["level"], truth)
