"""The same readings, written in many ways, give one result; ambiguity gives a clear error."""

import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from wsnlab import read

TIMES = pd.date_range("2024-03-12 18:00", periods=40, freq="h", unit="us", name="time")
VALUES = np.random.default_rng(100).normal([1, 12, 1200], 3, (40, 3)).round(1)
TRUTH = pd.DataFrame(VALUES, TIMES, pd.Index(["a", "b", "c"], name="sensor"))
WIDE = TRUTH.to_csv()
HEADER, *ROWS = WIDE.splitlines(keepends=True)
LONG = TRUTH.stack().rename("temp").reset_index()


@pytest.fixture
def save(tmp_path):
    def write(text, name="export.csv", encoding="utf-8"):
        path = tmp_path / name
        path.write_bytes(text.encode(encoding))
        return path

    return write


def same(network, truth=TRUTH):
    assert_frame_equal(network.readings, truth, check_freq=False, check_names=False)


def noted(network, text):
    return any(text in note for note in network.notes)


def column(values, times=TIMES):
    return "time,a\n" + "".join(f"{t},{v}\n" for t, v in zip(times, values, strict=False))


def spelled(number):
    return TRUTH.map(number).to_csv(sep=";")


LAYOUTS = {
    "plain": WIDE,
    "semicolons and decimal commas": TRUTH.to_csv(sep=";", decimal=","),
    "quoted decimal commas": TRUTH.to_csv(decimal=","),
    "tabs": TRUTH.to_csv(sep="\t"),
    "pipes": WIDE.replace(",", " | "),
    "spaces": WIDE.replace(",", "   "),
    "commented header over spaces": "# logger 7\n# " + WIDE.replace(",", " "),
    "space after commas": WIDE.replace(",", ", "),
    "all quoted": TRUTH.to_csv(quoting=1),
    "Windows": "\ufeff" + WIDE.replace("\n", "\r\n"),
    "old Mac": WIDE.replace("\n", "\r"),
    "title": "Roof, north side\n\n" + WIDE,
    "metadata": "sep=,\nExported,2024-04-01,,\nSerial,1234,,\n,,,\n" + WIDE,
    "units": "Logger,7,X,Y\n" + HEADER + "TS,°C,°C,°C\n,Avg,Avg,Avg\n" + "".join(ROWS),
    "empty rows": HEADER + "\n" + "".join(ROWS[:9]) + ",,,\n\n" + "".join(ROWS[9:]) + ",,,\n",
    "footer": WIDE + "\nTotal,1,2,3\nExported by, a, b, c, d, e, f\n",
    "repeated header": HEADER + "".join(ROWS[:20]) + HEADER + "".join(ROWS[20:]),
    "trailing separators": HEADER + "".join(ROWS).replace("\n", ",,\n"),
    "row numbers": TRUTH.reset_index().to_csv(),
    "time last": TRUTH.assign(when=TIMES).to_csv(index=False),
    "newest first": HEADER + "".join(ROWS[::-1]),
    "repeated rows": WIDE + "".join(ROWS[:5]),
    "status column": TRUTH.assign(status=["ok"] * 30 + ["low"] * 10).to_csv(),
    "thousands commas": spelled(lambda v: f"{v:,}"),
    "thousands points": spelled(lambda v: f"{v:_}".replace(".", ",").replace("_", ".")),
    "thousands spaces": spelled(lambda v: f"{v:_}".replace(".", ",").replace("_", "\xa0")),
    "exponents": spelled(lambda v: f"{v:e}"),
    "typographic minus": spelled(lambda v: str(v).replace("-", "−")),
    "units in cells": spelled(lambda v: f"{v} °C"),
    "long": LONG.to_csv(index=False),
    "long, shuffled": LONG.sample(frac=1, random_state=0).to_csv(index=False),
    "long, other names": LONG.set_axis(["WANN", "WO", "WERT"], axis=1).to_csv(index=False),
    "long, one misspelt": LONG.to_csv(index=False).replace(",b,", ", B ,", 1),
    "long, one padded": LONG.to_csv(index=False).replace(",b,", ",b\0,", 1),
    "year, month, day, hour": TRUTH.assign(
        Year=TIMES.year, Month=TIMES.month, Day=TIMES.day, Hour=TIMES.hour
    ).to_csv(index=False),
    "date and hour": TRUTH.assign(date=TIMES.date, hour=TIMES.hour).to_csv(index=False),
    "day of the year": TRUTH.assign(Year=2024, DOY=TIMES.day_of_year, Time=100 * TIMES.hour).to_csv(
        index=False
    ),
    "quality flags": TRUTH.assign(a_flag=0, QC=1).to_csv(),
    "spreadsheet days": TRUTH.set_axis((TIMES.to_julian_date() - 2415018.5).round(6)).to_csv(
        index_label="Date"
    ),
}


@pytest.mark.parametrize("text", LAYOUTS.values(), ids=list(LAYOUTS))
def test_every_layout_gives_the_same_readings(save, text):
    same(read(save(text)))


@pytest.mark.parametrize(
    "form",
    [
        "%d/%m/%Y %H:%M",
        "%m/%d/%Y %I:%M:%S %p",
        "%m/%d/%y %I:%M%p",
        "%d.%m.%Y %H.%M.%S",
        "%y.%m.%d %H:%M:%S",
        "%Y/%m/%d %H:%M",
        "%Y-%m-%dT%H:%M:%S.000",
        "%Y-%m-%d_%H-%M-%S",
        "%Y%m%dT%H%M%S",
        "%Y%m%d %H:%M",
        "%Y%m%d%H%M",
        "%Y%m%d%H",
        "%d-%b-%y %H:%M",
        "%d%b%Y %H:%M",
        "%B %d, %Y at %I:%M %p",
        "%a %b %d %H:%M:%S %Y",
        "%dth of %B %Y %H:%M",
        "%d de marzo de %Y %H:%M",
        "%H:%M %d/%m/%Y",
        "%Y年%m月%d日 %H:%M",
        "%d/%m/%Y|%H.%M.%S",
        "%d.%m.%y|%H:%M Uhr",
        "%Y%m%d|%H%M",
        "%Y-%m-%d 00:00:00|%I:%M %p",
    ],
)
def test_every_date_spelling_gives_the_same_times(save, form):
    text = TRUTH.to_csv(sep="|", date_format=form).replace('"', "")
    same(read(save("date|" * ("|" in form) + text)))


@pytest.mark.parametrize(
    "times",
    [
        TIMES.strftime("%Y-%m-%dT%H:%MZ"),
        TIMES.strftime("%Y-%m-%d %H:%M:%S UTC"),
        (TIMES + pd.Timedelta("5.5h")).strftime("%d/%m/%Y %H:%M +0530"),
        (TIMES + pd.Timedelta("1h")).strftime("%Y-%m-%d %H:%M CET"),
        [str(t.tz_localize("UTC").tz_convert(f"-0{t.day % 2 + 4}:00")) for t in TIMES],
        TIMES.asi8 // 10**6,
        TIMES.asi8 // 10**3,
        TIMES.asi8 * 10**3,
    ],
)
def test_offsets_and_epoch_times_are_obeyed(save, times):
    same(read(save(TRUTH.set_axis(times).to_csv())), TRUTH.tz_localize("UTC"))


@pytest.mark.parametrize("marks", [(" a", " p"), (" a. m.", " p. m.")])
def test_every_mark_of_the_afternoon_is_obeyed(save, marks):
    text = TRUTH.to_csv(date_format="%Y-%m-%d %I:%M%p")
    same(read(save(text.replace("AM", marks[0]).replace("PM", marks[1]))))
    with pytest.raises(ValueError, match="time="):
        read(save(text.replace("AM", " SA").replace("PM", " CH")))


@pytest.mark.parametrize(
    ("clock", "minutes"), [("9.5", 30), ("9.30", 30), ("9.75", 45), ("945", 45)]
)
def test_a_number_can_be_the_time_of_day(save, clock, minutes):
    readings = read(save(f"date,time,a\n2024-01-01,{clock},1\n2024-01-02,{clock},2\n")).readings
    assert readings.index[0] == pd.Timestamp(2024, 1, 1, 9, minutes)


def test_a_date_may_be_given_with_its_hour_and_minute(save):
    truth = TRUTH.shift(freq="5min")
    path = save(truth.assign(on=TIMES.date, h=TIMES.hour, m=5).to_csv(index=False))
    same(read(path, time=["on", "h", "m"]), truth)
    path = save(TRUTH.assign(on=TIMES.date, at=TIMES.time, half="PM").to_csv(index=False))
    with pytest.raises(ValueError, match="time of day from one column, not 'at', 'half'"):
        read(path, time=["on", "at", "half"])


def test_a_column_of_offsets_is_obeyed(save):
    network = read(save(TRUTH.assign(tz=["-03:00"] * 40).to_csv()))
    same(network, TRUTH.tz_localize("-03:00").tz_convert("UTC"))


def test_a_zone_in_the_header_is_obeyed_and_none_is_guessed(save):
    network = read(save(WIDE.replace("time", '"Time, GMT-03:00"')))
    assert network.readings.index[0] == pd.Timestamp("2024-03-12 21:00Z")
    assert read(save(WIDE)).readings.index.tz is None
    with pytest.raises(ValueError, match="only some times"):
        read(save(WIDE.replace("19:00:00", "19:00:00+01:00")))


@pytest.mark.parametrize("direction", [1, -1])
def test_a_given_zone_untangles_the_hour_that_comes_twice(save, direction):
    times = pd.date_range("2023-10-29", periods=40, freq="20min", tz="Europe/Paris", unit="us")
    text = TRUTH.set_axis(times.tz_localize(None))[::direction].to_csv()
    same(read(save(text), zone="Europe/Paris"), TRUTH.set_axis(times))
    assert noted(read(save(text)), "9 duplicate readings: 9 differed")


@pytest.mark.parametrize(
    ("text", "message", "settled"),
    [
        (column([1, 2], ["01/02/2024 10:00", "01/02/2024 11:00"]), "date_order=", "dmy"),
        (column([1, 2, 3], ["01/02/2024", "02/02/2024", "03/02/2024"]), "date_order=", "dmy"),
        (column(['"1,234"', '"2,345"']), "decimal=", ","),
        (column(["987", "1.234"]).replace(",", ";"), "decimal=", ","),
        (column(["<0.5", "<0.5", 1, 2]), "missing=", "<0.5"),
        ("".join(ROWS), "names=", ["time", "a", "b", "c"]),
        (TRUTH.to_csv(index=False), "time=", "row"),
        (LONG.assign(rh=50.5).to_csv(index=False), "value=", "temp"),
        (TRUTH.assign(tag=[1, 2] * 20).to_csv(), "sensor=", "none"),
        (TRUTH.assign(later=TIMES.shift(3), d=1.5).to_csv(), "time=", "later"),
        (LONG[["time", "temp"]].to_csv(index=False), "step=", "1h"),
    ],
)
def test_ambiguity_names_the_argument_that_settles_it(save, text, message, settled):
    with pytest.raises(ValueError, match=message):
        read(save(text))
    assert read(save(text), **{message[:-1]: settled}).readings.count().sum() >= 2


def test_settling_arguments_are_obeyed(save):
    path = save(column(['"1,234"', '"2,345"'], ["01/02/2024 10:00", "01/02/2024 11:00"]))
    european = read(path, date_order="dmy", decimal=",").readings["a"]
    american = read(path, date_order="mdy", decimal=".").readings["a"]
    assert (european.index[0].month, european.iloc[0]) == (2, 1.234)
    assert (american.index[0].month, american.iloc[0]) == (1, 1234)


@pytest.mark.parametrize(
    ("text", "arguments", "message"),
    [
        ("", {}, "empty"),
        (HEADER, {}, "no rows"),
        (column(["", "", ""]), {}, "no column holds readings"),
        (column(["inf", "inf"]), {}, "no readings"),
        (WIDE.replace(".", ","), {}, "the rows have 7 fields"),
        (WIDE, {"value": "rain"}, "value= takes 'a', 'b', 'c'"),
        (WIDE, {"time": "a b"}, "time= takes"),
        (WIDE, {"step": 10}, "step= takes"),
        (WIDE, {"step": "1us"}, "limit of 50,000,000"),
        (WIDE, {"zone": "Mars/Olympus"}, "zone= takes"),
        (WIDE, {"encoding": "morse"}, "encoding= takes"),
        (WIDE, {"date_order": "first"}, "date_order= takes"),
        (WIDE.replace("2024-03-13", "2024-02-31"), {}, "24 rows without a readable time.*line 8"),
        (TRUTH.T.to_csv(), {}, "time="),
        (WIDE + '2024-03-14 10:00:00,"1,2,3', {}, "quotation mark"),
        (WIDE, {"positions": pd.DataFrame({"height": [1, 2, 3]})}, "positions= needs"),
    ],
)
def test_bad_input_gets_a_clear_error(save, text, arguments, message):
    with pytest.raises(ValueError, match=message):
        read(save(text), **arguments)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "gbk"])
def test_other_encodings_must_be_named(save, encoding):
    path = save(WIDE.replace("a,", "a (°C),"), encoding=encoding)
    with pytest.raises(ValueError, match="export.csv.*encoding="):
        read(path)
    assert read(path, "a", encoding=encoding).unit == "°C"


def test_value_chooses_columns_by_name_word_or_stem(save):
    path = save(WIDE.replace("a,b,c", "Temp_1 (°C),Temp_2 (°C),PM10"))
    assert list(read(path, "temperature").readings) == ["Temp_1 (°C)", "Temp_2 (°C)"]
    assert list(read(path, ["pm10", "temp 2"]).readings) == ["PM10", "Temp_2 (°C)"]
    with pytest.raises(ValueError, match="no column is named 'PM1'"):
        read(path, "PM1")


def test_value_may_name_a_quantity_in_a_column(save):
    rows = pd.concat([LONG.assign(parameter="pm25"), LONG.assign(parameter="no2", temp=0.5)])
    same(read(save(rows.rename(columns={"temp": "value"}).to_csv(index=False)), "PM25"))


def test_a_header_of_two_rows_is_joined(save):
    network = read(save(",north,,south\ntime,temp,rh,temp\n" + "".join(ROWS)), "temp")
    same(network, TRUTH[["a", "c"]].set_axis(["north temp", "south temp"], axis=1))


@pytest.mark.parametrize(("heading", "ids"), [("node", ["2", "007", "10"]), ("Kast", "123")])
def test_numbers_can_name_sensors(save, heading, ids):
    truth = TRUTH.set_axis(list(ids), axis=1)
    same(read(save(truth.to_csv())), truth)
    rows = truth.rename_axis(columns=heading).stack().rename("temp")
    same(read(save(rows.to_csv())), truth)


@pytest.mark.parametrize(
    ("values", "missing"),
    [
        ([12.5, -999, 13, -9999], 2),
        ([12.5, -200, 13, 999.9], 2),
        ([1001.2, 999.9, 999, 998.4], 0),  # pressures
        ([95, 99, 99, 99, 120, 999], 1),  # wind directions
        ([97.5, 99.9, 99.9, 99.9], 0),  # saturated humidity
        ([-92, -99, -85], 0),  # signal strengths
        ([7990, 7999, 8010], 0),
        ([7906, 7999, 7999, 7999], 3),
        ([1, "inf", "-inf", 9.97e36, 2], 3),
        ([1, "NAN", "offline", "#DIV/0!", 2], 3),
        ([5, 5, 5, 5, 5], 0),
    ],
)
def test_a_code_is_missing_only_where_it_cannot_be_a_reading(save, values, missing):
    readings = read(save(column(values))).readings
    assert (len(readings), readings["a"].isna().sum()) == (len(values), missing)


def test_codes_are_reported_by_column_and_can_be_overruled(save):
    path = save("time,a,b\n2024-01-01,1,999.9\n2024-01-02,999.9,1000.2\n2024-01-03,-1,1001\n")
    assert "999.9 means missing in 'a' (1)." in read(path).notes
    assert read(path, missing=[]).readings.notna().all(axis=None)
    assert read(path, missing=-1).readings["a"].fillna(0).tolist() == [1, 999.9, 0]


@pytest.mark.parametrize("stray", ["1970-01-01 00:00:00", "2099-01-01 00:00:00"])
def test_a_stray_time_is_left_out(save, stray):
    network = read(save(HEADER + f"{stray},1,2,3\n" + "".join(ROWS)))
    same(network)
    assert noted(network, stray)


@pytest.mark.parametrize("damage", ["12:00:00,1,2,3,4", "12:00:00,1,2,3,4,5,6", "noon,1,2,3"])
def test_a_damaged_row_is_left_out_with_its_line(save, damage):
    network = read(save(HEADER + "".join(ROWS[:9]) + f"2024-03-13 {damage}\n" + "".join(ROWS[9:])))
    same(network)
    assert noted(network, "line 11")


def test_a_short_row_between_spaces_is_not_shifted(save):
    text = WIDE.replace(f",{VALUES[5, 0]},{VALUES[5, 1]},", f",{VALUES[5, 1]},").replace(",", " ")
    same(read(save(text)), TRUTH.drop(TIMES[5]).reindex(TIMES))


def test_empty_columns_are_left_out_with_a_note(save):
    network = read(save(TRUTH.assign(d=np.nan, e=-9999).to_csv()))
    same(network)
    assert noted(network, "'d'") and noted(network, "no readings: 'e'")


@pytest.mark.parametrize(("seed", "label"), list(enumerate(["box {}", "{}0", "{}"] * 2)))
def test_uneven_times_keep_every_reading_near_its_time(save, seed, label):
    rng = np.random.default_rng(seed)
    seconds = 300 * np.arange(200)[:, None] + [0, 70, 150, 240] + rng.integers(-9, 10, (200, 4))
    rows = pd.DataFrame(1_700_000_000 + seconds).stack().rename("time").reset_index()
    rows = rows.assign(box=rows["level_1"].map(label.format), x=rows["time"] + 0.5)
    rows = rows[["time", "box", "x"]].sample(frac=0.9, random_state=seed)
    readings = read(
        save(rows.to_csv(index=False)), sensor="box" if label == "{}" else None
    ).readings
    found = readings.stack().dropna()
    assert set(readings.index.diff()[1:]) == {pd.Timedelta("5min")}
    assert sorted(found) == sorted(rows["x"])
    assert np.abs(found.index.get_level_values(0).asi8 / 1e6 - found).max() < 165


def test_a_longer_step_picks_readings_and_never_averages(save):
    network = read(save(WIDE), step="3h")
    same(network, TRUTH[::3])
    assert noted(network, "Left out 78 readings")


def test_months_and_plain_numbers_serve_as_times(save):
    months = TRUTH.set_axis(pd.date_range("2020-01", periods=40, freq="MS", unit="us"))
    same(read(save(months.to_csv(date_format="%d/%m/%Y"))), months)
    elapsed = TRUTH.set_axis(np.arange(40) / 2)
    same(read(save(elapsed.to_csv(index_label="Time (s)"))), elapsed)


def test_files_are_sensors_or_pieces_of_time(save):
    each = [
        save(TRUTH[n].rename("temp").to_frame().assign(rh=1.5).to_csv(), f"{n} May.csv")
        for n in "abc"
    ]
    same(read(each, "temp"))
    with pytest.raises(ValueError, match="value="):
        read(each)
    same(read([save(TRUTH[20:].to_csv(), "2.csv"), save(TRUTH[:21].to_csv(), "1.csv")]))
    parts = [
        save(part.to_csv(index=False), f"{n}.csv") for n, part in LONG.groupby(LONG.index // 50)
    ]
    same(read(parts))


def test_files_with_and_without_a_zone_need_one(save):
    files = [
        save(TRUTH["a"].to_csv(), "a.csv"),
        save(TRUTH["b"].tz_localize("UTC").to_csv(), "b.csv"),
    ]
    with pytest.raises(ValueError, match="zone="):
        read(files)
    same(read(files, zone="UTC"), TRUTH[["a", "b"]].tz_localize("UTC"))


def test_positions_come_from_columns_a_file_or_a_table(save):
    places = pd.DataFrame({"lat": [51.125, 51.25, 50.5], "lon": [3.5, 4.125, 4.5]}, list("abc"))
    rows = LONG.join(places.set_axis(["Latitude", "LNG"], axis=1), on="sensor")
    beside = read(save(rows.to_csv(index=False)))
    same(beside)
    text = (
        "Sites\ntown;code;Lon (°E);Lat (°N)\nX;C;4,5;50,5\nY;A;3,5;51,125\nZ;B;4,125;51,25\nW;d;1;1"
    )
    for network in (
        beside,
        read(save(WIDE), positions=save(text, "sites.csv")),
        read(save(WIDE), positions=places),
    ):
        assert_frame_equal(network.positions, places, check_names=False)
    with pytest.raises(ValueError, match="no position for sensor 'c'"):
        read(save(WIDE), positions=places[:2])
    metres = read(save(rows.assign(LNG=rows["LNG"] * 1000).to_csv(index=False)))
    assert metres.positions is None and noted(metres, "Positions are not used")


def test_workbooks(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "export.xlsx"
    book.active.append(["Notes on the survey"])
    sheet = book.create_sheet("Data")
    sheet.append(["Roof"])
    sheet.append([None, "Date", "Time", "a", "b", "c"])
    for time, a, b, c in TRUTH.itertuples():
        midnight = datetime.datetime(time.year, time.month, time.day)
        sheet.append([None, midnight, time.time(), a, str(b).replace(".", ","), c])
    sheet["D3"] = 1.234
    book.save(path)
    truth = TRUTH.copy()
    truth.iloc[0, 0] = 1.234
    same(read(path), truth)
    book.copy_worksheet(sheet)
    book.save(path)
    with pytest.raises(ValueError, match="sheet="):
        read(path)
    same(read(path, sheet="Data"), truth)
    path.write_text(WIDE)
    with pytest.raises(ValueError, match="not a readable xlsx"):
        read(path)


def test_a_long_file_is_refused_before_it_is_parsed(save, monkeypatch):
    for module in ("options", "table"):
        monkeypatch.setattr(f"wsnlab.data.reader.{module}.MOST_READINGS", 100)
    monkeypatch.delattr(pd, "read_csv")
    with pytest.raises(ValueError, match="120 readings pass the limit of 100"):
        read(save(WIDE))


def test_what_follows_the_first_lines_is_read_as_carefully(save):
    times = pd.date_range("2024-01-01", periods=400, freq="D", unit="us")
    text = column([7] * 398 + ["1.234,5", "2,5"], times.strftime("%d/%m/%Y"))
    readings = read(save(text.replace(",", ";").replace(";5", ",5"))).readings["a"]
    assert readings.index.equals(times) and readings.tolist()[-3:] == [7, 1234.5, 2.5]
