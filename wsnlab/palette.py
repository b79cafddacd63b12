"""The one palette, after Okabe and Ito's colour-blind-safe one. A fault kind keeps its colour."""

COLOURS = {
    "blue": "#0072B2",
    "orange": "#E69F00",
    "green": "#009E73",
    "red": "#D55E00",
    "purple": "#CC79A7",
    "sky": "#56B4E9",
    "yellow": "#B8A600",  # darker than the original, which vanishes on white
    "black": "#222222",
    "grey": "#999999",
}
COLOURS |= {
    "normal": COLOURS["grey"],
    "spike": COLOURS["red"],
    "offset": COLOURS["blue"],
    "gain": COLOURS["sky"],
    "drift": COLOURS["green"],
    "stuck": COLOURS["orange"],
    "noise": COLOURS["purple"],
    "dropout": COLOURS["black"],
    "event": COLOURS["yellow"],
    "unknown": "#666666",
}
