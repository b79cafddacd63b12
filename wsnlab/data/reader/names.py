"""What a column's name says about it, and which columns a name given by the user means."""

import re

from wsnlab.data.reader.cells import is_unit, tidy
from wsnlab.data.reader.options import listed

_TIME = re.compile(
    r"\b(date|time|datetime|timestamp|ts|t(?= s$)|epoch|unix|unixtime|utc|created|datum|zeit"
    r"|uhrzeit|zeitstempel|tijd|fecha|hora|heure|yyyymmdd)\b|时间|日期|時刻|日時"
)
_ELAPSED = re.compile(r"(t|step|elapsed|seconds?|secs?|minutes?|hours?|days?|millis|sample)( \w+)?")
_SENSOR = re.compile(
    r"(sensor|station|stations|stn|node|mote|device|dev|logger|site|probe|entity|location|channel"
    r"|meter|buoy) ?(id|name|no|nr|number|code|eui)?|id|name|mac|serial( number)?"
)
_COUNTER = re.compile(r"|no|nr|n|row|index|idx|record|rec|entry|count|counter|column 1|unnamed 0")
_DETAIL = re.compile(r"(.* )?id|seq|sequence|(elevation|altitude|alt)( m)?|(.* )?(flag|qc)( .*)?")
_AXES = {
    "lat": re.compile(r"(\w+ )?(lat|latitude)( \w+)?"),
    "lon": re.compile(r"(\w+ )?(lon|lng|long|longitude)( \w+)?"),
    "x": re.compile(r"(x|easting)( m| km)?"),
    "y": re.compile(r"(y|northing)( m| km)?"),
}


def words(name: str) -> str:
    """A name as plain lower-case words: "AirTemp_2 (°C)" gives "air temp 2 c"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", tidy(name))
    return " ".join(re.findall(r"[^\W\d_]+|\d+(?:\.\d+)?", spaced.casefold()))


def names_time(name: str) -> bool:
    """Whether the name speaks of a date or time."""
    return bool(_TIME.search(words(name)))


def names_elapsed(name: str) -> bool:
    """Whether the name suits a count of steps or of time since the start."""
    return names_time(name) or bool(_ELAPSED.fullmatch(words(name)))


def names_day_of_year(name: str) -> bool:
    """Whether the name suits a day's number within its year."""
    return words(name).replace(" ", "") in ("doy", "dayofyear", "julianday", "jday")


def names_sensor(name: str) -> bool:
    """Whether the name suits a column of sensor names; "sensor 1" does not."""
    return bool(_SENSOR.fullmatch(words(name)))


def names_counter(name: str) -> bool:
    """Whether the name suits a row number; "NO" may also be nitric oxide."""
    return bool(_COUNTER.fullmatch(words(name)))


def names_cycle(name: str) -> bool:
    """Whether the name suits a count that starts again and again, such as the hour."""
    return names_elapsed(name) or bool(re.search(r"\b(seq|sequence|count|counter)\b", words(name)))


def names_detail(name: str) -> bool:
    """Whether the name is that of a number which is no reading, such as an id or a flag."""
    return bool(_DETAIL.fullmatch(words(name)))


def axes_in(names: list[str]) -> dict[str, str]:
    """The columns of lat and lon, or else of x and y; empty if there is no such pair."""
    for pair in (("lat", "lon"), ("x", "y")):
        found = {a: name for a in pair for name in names if _AXES[a].fullmatch(words(name))}
        if len(found) == 2:
            return found
    return {}


def unit_in(name: str) -> str:
    """The unit in a name such as "Temp (°C)" or "Temp, °C"; empty if there is none."""
    parts = [part.strip() for part in re.split(r"[()\[\],]", name)[1:]]
    return next(filter(is_unit, parts), "")


def matching(wanted: str, names: list[str]) -> list[str]:
    """The columns that `wanted` means: by its whole name, else by whole words, else by a stem."""
    key = words(wanted)

    def shares_stem(word: str) -> bool:
        short, long = sorted([word, key], key=len)
        return len(short) >= 4 and long.isalpha() and long.startswith(short)

    tests = [
        lambda name: name == wanted.strip(),
        lambda name: key and words(name).replace(" ", "") == key.replace(" ", ""),
        lambda name: key and words(re.split(r"[(\[,]", name)[0]) == key,
        lambda name: key and f" {key} " in f" {words(name)} ",
        lambda name: any(map(shares_stem, words(name).split())),
    ]
    found = next((found for test in tests if (found := list(filter(test, names)))), [])
    return [name for name in found if not names_detail(name)] or found


def one_column(argument: str, wanted: str, names: list[str]) -> str:
    """The single column that the user means by `wanted`."""
    found = matching(wanted, names)
    if len(found) != 1:
        problem = "several columns fit" if found else "no column is named"
        raise ValueError(f"{problem} {wanted!r}; {argument}= takes one of {listed(found or names)}")
    return found[0]
