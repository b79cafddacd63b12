"""What a column's name says about it, and which columns a name given by the user means."""

import re
from collections.abc import Iterable
from functools import lru_cache

from wsnlab.data.reader.cells import is_unit, tidy
from wsnlab.data.reader.options import listed

_TIME = (
    r".*(\b(date|time|datetime|timestamp|ts|t(?= s$)|epoch|unix|unixtime|utc|created|datum|zeit"
    r"|uhrzeit|zeitstempel|tijd|fecha|hora|heure|yyyymmdd)\b|时间|日期|時刻|日時).*"
)
_ELAPSED = rf"{_TIME}|(t|step|elapsed|seconds?|secs?|minutes?|hours?|days?|millis|sample)( \w+)?"
_REMARK = r"status|state|qual|quality|qualifier|code|cd|valid|validity|symbol|approval|q|qa|qf"
ROLES = {
    "time": _TIME,
    "elapsed": _ELAPSED,
    "cycle": rf"{_ELAPSED}|.*\b(seq|sequence|count|counter)\b.*",
    "calendar": r"year|month|day|hour|minute|week ?day|day of (week|year)|doy",
    "year": "year|yr|yyyy|yy",
    "month": "month|mo|mm",
    "day": "day|dy|dd",
    "hour": "hour|hr|hh",
    "minute": "minute|min|mn|mm",
    "second": "second|sec",
    "day of year": "doy|day ?of ?year|julian ?day|j ?day",
    "zone": r".*\b(tz|zone|timezone|offset)\b.*",
    "sensor": r"(sensor|station|stations|stn|node|mote|device|dev|logger|site|probe|entity|location"
    r"|channel|meter|buoy) ?(id|name|no|nr|number|code|eui)?|id|name|mac|serial( number)?",
    "instrument": "sensor|probe|meter|channel",
    "quantity": r"(parameter|variable|quantity|measurement|metric|pollutant)( name| code)?",
    "unit": r"units?( of measure(ment)?)?|uom",
    "counter": r"|no|nr|n|row|index|idx|record|rec|entry|count|counter|column 1|unnamed 0",
    "detail": r"(.* )?id|seq|sequence|(elevation|altitude|alt)( m)?|(.* )?(flag|qc)( .*)?|status",
    "percentage": r".*(hum|\brh\b|feucht|vocht|batt|percent).*",
    "lat": r"(\w+ )?(lat|latitude)( \w+)?",
    "lon": r"(\w+ )?(lon|lng|long|longitude)( \w+)?",
    "x": r"(x|easting)( m| km)?",
    "y": r"(y|northing)( m| km)?",
}


@lru_cache(maxsize=4096)
def words(name: str) -> str:
    """A name as plain lower-case words: "AirTemp_2 (°C)" gives "air temp 2 c"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", tidy(name))
    return " ".join(re.findall(r"[^\W\d_]+|\d+(?:\.\d+)?", spaced.casefold()))


def squeezed(name: str) -> str:
    """A name without case, spaces and punctuation, so that "PM 10" is "pm10"."""
    return words(name).replace(" ", "")


def bare(name: str) -> str:
    """The words of a name, without what follows a bracket or a comma."""
    return words(re.split(r"[(\[,]", name)[0])


def suits(name: str, role: str) -> bool:
    """Whether a column's name suits one of the `ROLES`."""
    return bool(re.fullmatch(ROLES[role], words(name)))


def details_in(names: Iterable[str]) -> set[str]:
    """The columns of numbers that are no readings: ids, flags, and "123-status" beside "123"."""
    stems = {name: re.sub(rf"^({_REMARK}) | ({_REMARK})$", "", bare(name)) for name in names}
    plain = {stem for name, stem in stems.items() if stem == bare(name)}
    remarks = {name for name, stem in stems.items() if stem != bare(name) and stem in plain}
    return remarks | {name for name in stems if suits(name, "detail")}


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
        lambda name: key and squeezed(name) == squeezed(wanted),
        lambda name: key and bare(name) == key,
        lambda name: key and f" {key} " in f" {words(name)} ",
        lambda name: any(map(shares_stem, words(name).split())),
    ]
    found = next((found for test in tests if (found := list(filter(test, names)))), [])
    details = details_in(names)
    return [name for name in found if name not in details] or found


def one_column(argument: str, wanted: str, names: list[str]) -> str:
    """The single column that the user means by `wanted`."""
    found = matching(wanted, names)
    if len(found) != 1:
        problem = "several columns fit" if found else "no column is named"
        raise ValueError(f"{problem} {wanted!r}; {argument}= takes one of {listed(found or names)}")
    return found[0]
