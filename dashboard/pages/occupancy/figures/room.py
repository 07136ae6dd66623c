"""One room: its day, and its transition table."""

import numpy as np
import pandas as pd

from core.floor import NUMERIC_TYPES, Day, Floor
from core.occupancy import Estimate, Outcome
from dashboard import theme
from dashboard.components.chart import Chart, Trace, axis, hover, line, panel, panel_axes, plain
from dashboard.pages.occupancy.figures.time import clock_axis, evenly, moments, times, whole_day

STATES = ["Empty", "Occupied"]
UNITS = {"co2": "ppm", "sound": "dB", "wifi": "Wi-Fi", "numeric": "Value"}


def day(floor: Floor, steps: Day, outcome: Outcome, estimate: Estimate, area: int) -> Chart:
    x = evenly(steps)
    numbers = {"probability": estimate.occupied[:, area].astype(float)}
    traces = []
    if area in floor.lit:
        numbers["light"] = outcome.lights[:, np.searchsorted(floor.lit, area)].astype(int)
        traces.append(_filled(steps, numbers["light"], theme.LIGHT_ON, "Light on", hoverinfo="skip"))
    sentence = hover("At %{x} it is occupied with probability %{y:.0%}")
    traces.append(
        line(None, numbers["probability"], theme.ACCENT, 1.4, name="Probability occupied", **sentence) | x
    )
    if np.isfinite(steps.counts[:, area]).any():
        numbers["true count"] = steps.counts[:, area]
        sentence = hover("At %{x} the true count is %{y:.0f}") | panel(0, 1)
        traces.append(_filled(steps, numbers["true count"], theme.MUTED, "True count", **sentence))
    if outcome.weighs_comfort and estimate.people is not None:
        numbers["expected count"] = estimate.people[:, area]
        sentence = hover("At %{x} it expects %{y:.2f} people") | panel(0, 1)
        traces.append(
            line(None, numbers["expected count"], theme.COLD, 1.4, name="Expected count", **sentence) | x
        )
    axes = [axis("Probability", range=[0, 1.03], tickformat=".0%"), axis("People", rangemode="tozero")]
    readings = _readings(floor, steps, area)
    for (name, kind), values in readings.items():
        own = kind != "robot"
        traces.append(_reading(steps, values, name, kind, len(axes) if own else 1))
        axes += [
            axis(UNITS.get(kind, kind.split("_")[0].capitalize()), nticks=3, showticklabels=kind != "motion")
        ] * own
    layout = {
        "xaxis": clock_axis(anchor=f"y{len(axes)}", range=whole_day(steps)),
        **panel_axes("yaxis", _stacked(axes)),
        "uirevision": f"{steps.name} {area}",
    }
    numbers |= {name: values for (name, _), values in readings.items()}
    return Chart(traces, layout, lambda: pd.DataFrame({"time": times(steps), **numbers}))


def _filled(steps: Day, y: np.ndarray, colour: str, name: str, **settings: object) -> Trace:
    """A level that changes in steps, drawn through its changes alone."""
    kept = np.append(np.flatnonzero(np.diff(np.nan_to_num(y, nan=-1), prepend=-2)), len(y) - 1)
    shape = {"line": {"width": 0, "shape": "hv"}, "fill": "tozeroy", "fillcolor": theme.faded(colour, 0.4)}
    return {
        "x": moments(steps.clock[kept]),
        "y": y[kept],
        "mode": "lines",
        "name": name,
        **shape,
        **settings,
    }


def _readings(floor: Floor, steps: Day, area: int) -> dict[tuple[str, str], np.ndarray]:
    """By name and type: the area's own sensors, and all the robots as one."""
    found = {
        (sensor.id, str(sensor.type)): steps.readings[:, i]
        for i, sensor in enumerate(floor.sensors)
        if area in floor.watched_by(sensor)
    }
    if (visits := steps.places == area).any():
        found["Robot's count", "robot"] = np.fmax.reduce(np.where(visits, steps.readings, np.nan), axis=1)
    return found


def _reading(steps: Day, values: np.ndarray, name: str, kind: str, row: int) -> Trace:
    style = {"name": plain(name), **panel(0, row), **hover(f"{plain(name)} reads %{{y:,.4~g}} at %{{x}}")}
    colour = theme.WARM if kind == "robot" else theme.category(4 + row)
    if kind == "robot":
        seen = np.isfinite(values)
        dots = {"mode": "markers", "marker": {"color": colour, "size": 5}}
        return {"x": moments(steps.clock[seen]), "y": values[seen], **dots, **style}
    if kind in (*NUMERIC_TYPES, "camera"):
        return line(None, values, colour, 1.2, **style, **evenly(steps))
    firing = {"line": {"width": 0, "shape": "hv"}, "fill": "tozeroy", "fillcolor": colour, "mode": "lines"}
    return {"y": np.nan_to_num(values), **firing, **style, **evenly(steps)}


def _stacked(axes: list[dict]) -> list[dict]:
    """The axes one below the other, the first two taller."""
    heights = np.array([2.5, 2.5] + [1.4] * (len(axes) - 2))
    tops = 1 - np.append(0, heights.cumsum()) / heights.sum()
    return [
        settings | {"domain": [max(bottom + 0.25 / heights.sum(), 0), top]}
        for settings, top, bottom in zip(axes, tops[:-1].tolist(), tops[1:].tolist(), strict=True)
    ]


def transitions(table: np.ndarray) -> Chart:
    """`table[before, now]`."""
    trace = {
        "type": "heatmap",
        "z": table,
        "x": STATES,
        "y": STATES,
        "zmin": 0,
        "zmax": 1,
        "showscale": False,
    }
    trace |= {"texttemplate": "%{z:.1%}", "textfont": {"size": 15}, "xgap": 3, "ygap": 3}
    trace |= hover("%{y} now: %{z:.2%} likely to be %{x} a step later")
    layout = {
        "xaxis": axis("A step later", showline=False, fixedrange=True),
        "yaxis": axis("Now", autorange="reversed", showgrid=False, tickangle=-90, fixedrange=True),
    }
    return Chart([trace], layout, pd.DataFrame(table, STATES, STATES).reset_index(names="now"))
