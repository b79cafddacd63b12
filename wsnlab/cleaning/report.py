"""A result as one web page that needs no other file, no script and no connection."""

import warnings
from base64 import b64encode
from collections.abc import Iterable, Sequence
from html import escape
from io import BytesIO
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from PIL import Image

from wsnlab.cleaning.pictures import FLAG_COLOURS, flag_image, in_time_order, plot_fault, ranked
from wsnlab.cleaning.result import FLAGS, Cleaned
from wsnlab.palette import COLOURS

MOST_PLOTS, MOST_FAULTS, MOST_SENSORS = 12, 200, 500
HEAD = f"""<!doctype html><html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>wsnlab cleaning report</title><style>
body {{font: 15px/1.5 system-ui, sans-serif; color: {COLOURS["black"]}; background: white;
  max-width: 62em; margin: 2em auto; padding: 0 1em; overflow-wrap: break-word}}
table {{border-collapse: collapse; width: 100%; font-size: 14px}}
th, td {{text-align: left; padding: 2px 10px 2px 0; border-bottom: 1px solid #eee}}
td:first-child {{max-width: 14em}} figure {{margin: 1.5em 0}} figure img {{max-width: 100%}}
td img {{display: block; width: min(600px, 55vw); height: 16px; image-rendering: pixelated}}
i {{display: inline-block; width: .8em; height: .8em; margin-right: .4em}}
</style>"""
MEANINGS = {
    "good": "Checked, and nothing was found.",
    "not judged": "There was too little to check it against. Kept as it was.",
    "suspect": "Odd, but not clearly a fault. Kept as it was.",
    "faulty": "Replaced by an estimate, or left empty where nothing supports one.",
    "missing": "There was no reading. Estimated where something supports it.",
}


def report(result: Cleaned, files: Sequence[str] = (), notes: Sequence[str] = ()) -> str:
    """The page. `files` are the inputs' names, and `notes` what was assumed in reading them."""
    result = in_time_order(result)
    times, flags = result.raw.index, result.flags.to_numpy()
    source = ", ".join(files[:5]) + (f" and {len(files) - 5:,} more" if files[5:] else "")
    shares = [
        [_key(FLAG_COLOURS[flag], f"{flag} {name}"), f"{count:,}", _share(count / flags.size)]
        + [MEANINGS[name]]
        for flag, name in FLAGS.items()
        for count in [np.count_nonzero(flags == flag)]
    ]
    parts = [
        HEAD,
        f"<h1>Cleaning report</h1><p>{_text(source)}<br>Sensors: {flags.shape[1]:,}. ",
        f"Steps: {len(times):,}, from {_text(times[0])} to {_text(times[-1])}.</p>",
        _table(["Flag", "Readings", "Share", "Meaning"], shares),
        "<h2>What was assumed</h2><ul>" * bool(notes or result.notes),
        *(f"<li>{_text(note)}</li>" for note in [*notes, *result.notes]),
        "</ul>" * bool(notes or result.notes),
        _sensors(result),
        _faults(result),
    ]
    return "\n".join(parts) + "\n</html>\n"


def _sensors(result: Cleaned) -> str:
    summary = result.summary().reset_index(drop=True)
    worst = summary.sort_values("faulty", ascending=False, kind="stable")[:MOST_SENSORS]
    strips = flag_image(result.flags.iloc[:, worst.index])
    columns = ["faulty", "missing", "not judged"]
    rows = [
        [_text(result.raw.columns[place]), _image(Image.fromarray(strip[None]), "Flags over time")]
        + [_share(worst.at[place, name]) for name in columns]
        for place, strip in zip(worst.index, strips, strict=True)
    ]
    header = ["Sensor", "Flags, from the first step to the last", *map(str.capitalize, columns)]
    intro = f"{len(worst):,} of {len(summary):,}, the most faulty first."
    return f"<h2>Sensors</h2><p>{intro}</p>{_table(header, rows)}"


def _faults(result: Cleaned) -> str:
    if result.faults.empty:
        return "<h2>Faults</h2><p>None was found.</p>"
    faults = ranked(result)
    size = f"Size ({_text(result.unit)})" if result.unit else "Size"
    rows = [
        [_text(fault.sensor), _kind(fault), _text(fault.start), _text(fault.end)]
        + [f"{fault.steps:,}", _figure(fault.size, "+.4g"), _figure(fault.confidence, ".2f")]
        for fault in faults[:MOST_FAULTS].itertuples()
    ]
    return "\n".join(
        [
            "<h2>Faults</h2><p>Sure and long ones come first; kinds and sensors take turns.</p>",
            *(_plot(result, fault) for fault in faults[:MOST_PLOTS].itertuples()),
            f"<h2>Repair list</h2><p>{len(rows):,} of the {len(faults):,} in faults.csv.</p>",
            _table(["Sensor", "Kind", "Start", "End", "Steps", size, "Confidence"], rows),
        ]
    )


def _plot(result: Cleaned, fault: Any) -> str:
    """A fault's picture. The sensor's name stays in the caption, where any script can be shown."""
    figure, file = Figure(figsize=(9, 2.4)), BytesIO()
    ax = figure.add_axes((0.09, 0.19, 0.9, 0.77))
    ax.spines[["top", "right"]].set_visible(False)
    plot_fault(ax, result, fault)
    with warnings.catch_warnings(action="ignore"):  # the font may lack a letter of the unit
        figure.savefig(file, format="png", dpi=100)
    picture = _image(Image.open(file).convert("RGB"), f"Readings around a {fault.kind} fault")
    caption = f"{_kind(fault)} in <b>{_text(fault.sensor)}</b>, from {_text(fault.start)}"
    return f"<figure><figcaption>{caption}</figcaption>{picture}</figure>"


def _image(image: Image.Image, alt: str) -> str:
    file = BytesIO()
    image.save(file, "png")
    source = b64encode(file.getvalue()).decode()
    return f'<img alt="{_text(alt)}" src="data:image/png;base64,{source}">'


def _table(header: list[str], rows: Iterable[list[str]]) -> str:
    body = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>\n" for row in rows)
    return f"<table><tr><th>{'</th><th>'.join(header)}</th></tr>\n{body}</table>"


def _kind(fault: Any) -> str:
    return _key(COLOURS.get(fault.kind, COLOURS["unknown"]), fault.kind)


def _key(colour: str, name: str) -> str:
    return f'<i style="background: {colour}"></i>{_text(name)}'


def _share(share: float) -> str:
    return "&lt;0.1%" if 0 < share < 0.001 else f"{share:.1%}"


def _figure(value: float, form: str) -> str:
    return "" if np.isnan(value) else format(value, form)


def _text(value: object) -> str:
    return escape(str(value))
