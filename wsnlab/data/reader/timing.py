"""Find the columns that tell the time."""

import re
from itertools import takewhile

import pandas as pd

from wsnlab.data.reader.layout import Table
from wsnlab.data.reader.names import one_column, suits
from wsnlab.data.reader.numbers import plain_numbers
from wsnlab.data.reader.options import listed
from wsnlab.data.reader.stamps import DAY, stamp, time_of_day
from wsnlab.data.reader.times import PLAIN, SINCE_1970, from_numbers
from wsnlab.data.reader.zones import header_zone


def time_columns(table: Table) -> list[str]:
    """One column; a date and a time of day; a year, month, day and so on; or none, for "row"."""
    names, given = list(table.kinds), table.options.time
    if given == ["row"] and "row" not in names:
        return []
    if given:
        return [one_column("time", wanted, names) for wanted in given]
    forms = {name: _form(table, name) for name in names}
    found = _date_and_clock(table, forms) or _calendar(table, forms) or _counter(table, forms)
    if not found:
        raise ValueError(
            f"found no dates or elapsed times in {listed(names)}; name them with time=, or give "
            "time= row if the rows are simply consecutive steps"
        )
    return found


def _form(table: Table, name: str) -> str:
    """What a column seems to hold: "date", "clock", both as "stamp", "epoch", or none of them."""
    sample = table.sample[name]
    if table.kinds[name] == "time":
        if pd.Series([time_of_day(cell).clock for cell in sample[:40]]).notna().mean() > 0.5:
            return "clock"
        return "stamp" if any(stamp(cell).clock > 0 for cell in sample) else "date"
    if table.kinds[name] == "number" and sample[0][:5].isdigit():
        ticks, form = from_numbers(plain_numbers(sample), named=True)
        if SINCE_1970 in form:
            return "epoch"
        if form != PLAIN and suits(name, "time"):
            return "stamp" if (ticks % DAY).any() else "date"
    named = suits(name, "time") or suits(name, "hour")
    return "clock" if named and table.kinds[name] == "number" else ""


def _date_and_clock(table: Table, forms: dict[str, str]) -> list[str]:
    """The best column of dates, with the nearest column of times of day if it needs one."""
    names = list(forms)
    dated = [name for name in names if forms[name] in ("date", "stamp")]
    clocks = [name for name in names if forms[name] == "clock"]
    dated = dated or [name for name in clocks if stamp(table.sample[name][0]).date][:1]  # 21.04.08
    dated += [name for name in names if forms[name] == "epoch" and suits(name, "time")]
    # Where each series has times of its own beside it, one column of times would misplace some.
    pattern = "".join("t" if name in dated else table.kinds[name][0] for name in names)
    if re.search("tn+tn", pattern) and len({tuple(table.sample[name]) for name in dated}) > 1:
        raise ValueError(
            f"{listed(dated)} hold different times; choose one with time=, and the readings "
            "that belong to it with value="
        )

    def with_clock(date: str) -> list[str]:
        others = [name for name in clocks if name != date and forms[date] not in ("stamp", "epoch")]
        others.sort(key=lambda name: abs(names.index(name) - names.index(date) - 0.5))
        return [date, *others[:1]]

    def merit(timing: list[str]) -> tuple[bool, bool, bool]:
        form, first = forms[timing[0]], stamp(table.sample[timing[0]][0])
        has_clock = len(timing) > 1 or form in ("stamp", "epoch") or pd.notna(first.clock)
        varies = any(len(set(table.sample[name])) > 1 for name in timing)
        zoned = form == "epoch" or pd.notna(first.offset) or bool(header_zone(table, timing))
        return has_clock, varies, zoned

    return max(map(with_clock, dated), key=merit, default=[])


def _calendar(table: Table, forms: dict[str, str]) -> list[str]:
    """The columns of year, month, day and so on; or of the year, its day and the time of day."""
    parts: list[str] = []
    for role in ("year", "month", "day", "hour", "minute", "second"):
        parts.append(next((n for n in table.numeric if suits(n, role) and n not in parts), ""))
    if all(parts[:3]):
        return list(takewhile(bool, parts))
    days = [name for name in table.numeric if suits(name, "day of year")]
    clocks = [name for name in forms if forms[name] == "clock"]
    return [parts[0], days[0], *clocks[:1]] if parts[0] and days else []


def _counter(table: Table, forms: dict[str, str]) -> list[str]:
    """A column of times since 1970, or else of the time elapsed."""
    found = [name for name in forms if forms[name] == "epoch"]
    for name in (name for name in table.numeric if suits(name, "elapsed")):
        if suits(name, "time") or (plain_numbers(table.sample[name]).diff() < 0).mean() <= 0.1:
            found.append(name)
    return found[:1]
