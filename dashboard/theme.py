"""The only place that holds colours, fonts, units and number formats."""

from dataclasses import asdict, dataclass
from datetime import date
from functools import cache
from math import isfinite
from pathlib import Path
from typing import Any

import numpy as np

_PACKAGE = Path(__file__).parent

# A wheel holds the styles, scripts and fonts inside the package, a checkout beside it.
ASSETS = _PACKAGE / "assets" if (_PACKAGE / "assets").is_dir() else _PACKAGE.parent / "assets"

# Only Plotly's cartesian charts, which load three times faster than the whole library that Dash would fetch.
PLOTLY = "vendor/plotly/plotly-cartesian.min.js"

FONT = "Inter, system-ui, sans-serif"
NO_VALUE = "–"

# Colours of data. Each reads on both backgrounds, so a figure need not know the theme.
ACCENT = "#14968b"
MUTED = "#8592a3"
GOOD, WARNING, BAD = "#1b9e77", "#e69f00", "#d9542b"
COLD, WARM = "#3d8bd9", "#d9542b"
LIGHT_ON = "#f5c542"
OPENING_HOURS = "#cc79a7"
CLEAR = "rgba(0,0,0,0)"
# After Okabe and Ito's colours for colour-blind readers, extended to ten.
CATEGORIES = (
    *("#3f83c8", "#e9ab3f", "#2fa385", "#cc79a7", "#6fc7ee"),
    *("#d55e00", "#7b5fd0", "#b9bd3c", "#96684a", "#a83268"),
)
# Kinds of building must not be mistaken for clusters: Tol's light colours, and a ramp for bins.
KINDS = ("#77aadd", "#ee8866", "#eedd88", "#44bb99", "#ffaabb", "#99ddff", "#aaaa00", "#b39ddb", "#c7a27c")
BINS = ("#dcd7ee", "#b6acdb", "#8e80c4", "#6a58a8", "#4d3a88")
UNKNOWN = "rgba(133,146,163,0.25)"
DIVERGING = ((0, COLD), (0.5, "rgba(133,146,163,0.12)"), (1, WARM))
HEAT = ((0, "rgba(133,146,163,0.12)"), (0.5, "#f0b445"), (0.75, BAD), (1, "#a3203c"))
TIME_OF_DAY = ((0, "#4b4fa6"), (0.25, "#5fb4d9"), (0.5, "#f2d04b"), (0.75, "#dd6a3f"), (1, "#4b4fa6"))


@dataclass(frozen=True)
class Surface:
    """The colours of everything that is not data. Each is also a CSS variable: `--wl-card`."""

    page: str
    card: str
    sunken: str
    line: str
    outline: str
    text: str
    weak: str
    accent: str
    on_accent: str
    good: str
    warning: str
    bad: str


LIGHT = Surface(
    *("#f4f6f8", "#ffffff", "#eef1f5", "#e2e7ed", "#8592a3", "#17212e"),
    *("#55637a", "#0b7268", "#ffffff", "#11734f", "#8a5a00", "#b93a14"),
)
DARK = Surface(
    *("#0f141b", "#181f29", "#222b37", "#2a3442", "#6b7889", "#e7ecf2"),
    *("#a0acbc", "#3ccfc0", "#06231f", "#52d3a2", "#f0b445", "#ff8f6b"),
)
_SEQUENTIAL = {
    LIGHT: ("#f1f7f6", "#a9dcd2", "#3aa9a4", "#1d6a8c", "#1b2a5c"),
    DARK: ("#1c2633", "#1d5570", "#1c9490", "#72d2a8", "#f0f3b0"),
}


def category(index: int) -> str:
    """The colour of cluster or category `index`: grey if negative; past ten, lighter and darker shades."""
    if index < 0:
        return MUTED
    turn, position = divmod(int(index), len(CATEGORIES))
    if not turn:
        return CATEGORIES[position]
    towards, share = ((255, 0.45), (0, 0.3), (255, 0.22), (0, 0.15))[(turn - 1) % 4]
    return "#" + "".join(f"{round(c + (towards - c) * share):02x}" for c in _channels(CATEGORIES[position]))


def faded(colour: str, opacity: float) -> str:
    return "rgba({},{},{},{})".format(*_channels(colour), opacity)


def _channels(colour: str) -> bytes:
    return bytes.fromhex(colour[1:])


def css_variables() -> str:
    def declared(colours: dict[str, str]) -> str:
        return "".join(f"--wl-{name.replace('_', '-')}:{value};" for name, value in colours.items())

    data = {"data": ACCENT, "muted": MUTED, "light_on": LIGHT_ON, "font": FONT}
    return f":root{{{declared(asdict(LIGHT) | data)}}}[data-bs-theme=dark]{{{declared(asdict(DARK))}}}"


@cache
def template(dark: bool = False, large: bool = False) -> dict[str, Any]:
    """The one Plotly template."""
    surface, size = DARK if dark else LIGHT, 15 if large else 12
    axis = {
        "automargin": True,
        "layer": "below traces",
        "ticks": "",
        "separatethousands": True,
        "ticklabelstandoff": 5,
        "gridcolor": surface.line,
        "linecolor": surface.line,
        "zerolinecolor": surface.line,
        "title": {"standoff": 8, "font": {"size": size}},
    }
    scale = [[step / 4, colour] for step, colour in enumerate(_SEQUENTIAL[surface])]
    colorbar = {
        "thickness": 10,
        "outlinewidth": 0,
        "separatethousands": True,
        "title": {"side": "right", "font": {"size": size}},
    }
    return {
        "layout": {
            "font": {"family": FONT, "size": size, "color": surface.weak},
            "paper_bgcolor": surface.card,
            "plot_bgcolor": surface.card,
            "colorway": CATEGORIES,
            "xaxis": axis | {"showgrid": False, "showline": True},
            "yaxis": axis,
            "legend": {
                "orientation": "h",
                "x": 0,
                "y": 1.01,
                "yanchor": "bottom",
                "traceorder": "normal",
                "title": {"font": {"size": size}},
            },
            "hovermode": "closest",
            "hoverlabel": {
                "bgcolor": surface.card,
                "bordercolor": surface.outline,
                "font": {"family": FONT, "size": size, "color": surface.text},
                "align": "left",
            },
            "annotationdefaults": {"showarrow": False},
            "bargap": 0.25,
        },
        "data": {
            "heatmap": [{"colorscale": scale, "colorbar": colorbar}],
            "bar": [{"marker": {"line": {"width": 0}}}],
            "scatter": [{"marker": {"colorbar": colorbar}}],
        },
    }


@dataclass(frozen=True)
class Unit:
    """Call it on a metric value or array to convert."""

    label: str
    factor: float = 1.0
    offset: float = 0.0

    def __call__(self, metric: Any) -> Any:
        return metric * self.factor + self.offset

    def text(self, metric: float | None, digits: int = 0) -> str:
        return f"{number(self(metric), digits)} {self.label}" if _known(metric) else NO_VALUE


@dataclass(frozen=True)
class Units:
    area: Unit
    eui: Unit
    temperature: Unit
    temperature_step: Unit


_SQUARE_FEET = 1 / 0.3048**2
METRIC = Units(Unit("m²"), Unit("kWh/m²·yr"), Unit("°C"), Unit("°C"))
IMPERIAL = Units(
    Unit("ft²", _SQUARE_FEET),
    Unit("kBtu/ft²·yr", 3.412142 / _SQUARE_FEET),
    Unit("°F", 1.8, 32),
    Unit("°F", 1.8),
)


def number(value: float | None, digits: int = 0) -> str:
    return f"{value:z,.{digits}f}".replace("-", "−") if _known(value) else NO_VALUE


def percent(share: float | None, digits: int = 0) -> str:
    return f"{share:z.{digits}%}".replace("-", "−") if _known(share) else NO_VALUE


def figure(value: float) -> str:
    """With decimals only while it is small."""
    return number(value, 0 if abs(value) >= 100 else 1 if abs(value) >= 1 else 2)


def digits(values: Any) -> str:
    """A d3 format that suits the size of some values."""
    largest = np.nanmax(np.abs(values))
    return ",.0f" if largest >= 100 else ",.1f" if largest >= 10 else ".2f"


def energy_unit(kwh: float) -> Unit:
    """Whichever of kWh, MWh and GWh shows this much in few digits."""
    return Unit("GWh", 1e-6) if abs(kwh) >= 1e6 else Unit("MWh", 1e-3) if abs(kwh) >= 1e4 else Unit("kWh")


def energy(kwh: float | None) -> str:
    """To about three figures."""
    if kwh is None or not _known(kwh):
        return NO_VALUE
    unit = energy_unit(kwh)
    return unit.text(kwh, 1 if abs(unit(kwh)) < 100 else 0)


def money(amount: float, currency: str) -> str:
    """To the cent while it is small, and then to three figures, since every sum here is an estimate."""
    size = float(f"{abs(amount):.3g}")
    shown = (
        f"{size / 1e6:,g} million" if size >= 1e6 else number(size) if size >= 100 else number(abs(amount), 2)
    )
    return f"{'−' if round(amount, 2) < 0 else ''}{currency}{' ' * currency[-1].isalpha()}{shown}"


def count(amount: int, noun: str, plural: str = "") -> str:
    return f"{amount:,} {noun if amount == 1 else plural or noun + 's'}"


def shortened(name: str, longest: int = 22) -> str:
    return name if len(name) <= longest else f"{name[: longest - 1]}…"


def clock(hour: float) -> str:
    return "{:02d}:{:02d}".format(*divmod(round(hour * 60), 60))


def day(when: date) -> str:
    return f"{when.day} {when:%b %Y}"


def _known(value: float | None) -> bool:
    return value is not None and isfinite(value)
