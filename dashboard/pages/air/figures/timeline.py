"""One room: its readings above, and its forecasts and alarms below."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

import numpy as np
import pandas as pd

from core import air
from core.air.grid import STEP_SECONDS, STEPS_PER_DAY, STEPS_PER_WEEK, Axis
from core.air.timelines import hazardous_spans, thinned
from dashboard import theme
from dashboard.components.chart import Chart, Trace, axis, band, date_axis, hover, line, plain, thinned_along
from dashboard.pages.air.figures.watch import wall_clock
from dashboard.pages.air.gauge import Gauge

PERIOD_STEPS = {"days": 2 * STEPS_PER_DAY, "week": STEPS_PER_WEEK, "month": 30 * STEPS_PER_DAY}
MOST_POINTS = 1500
WHEN = "%{x|%a %-d %b, %H:%M}"
BELOW = {"yaxis": "y2"}
MARKS = {  # legend, symbol, colour, hover
    "caught": ("Came true", "circle", theme.GOOD, "An alarm, and the limit was passed"),
    "false": ("False alarm", "x", theme.WARNING, "An alarm, but the limit was not passed"),
    "missed": ("Missed", "triangle-down", theme.BAD, "The limit was passed without a warning"),
    "open": ("Not yet known", "circle-open", theme.MUTED, "An alarm whose outcome was not yet known"),
}


@dataclass(frozen=True)
class Window:
    """The part of a room's time that is shown. `zoom` is the two ends of what is drawn in detail."""

    location: str
    clock: Axis
    period: str
    zoom: tuple[datetime, ...]


def chart(story: air.Timeline, window: Window, gauge: Gauge) -> Chart:
    first = max(story.now - PERIOD_STEPS.get(window.period, story.now), 0)
    limit = gauge.unit(gauge.question.threshold)
    ends = wall_clock(window.clock, np.array([first, story.now, story.now + gauge.question.steps]))
    low, high = _extent(gauge, story, first)
    traces = [
        _spans(window, gauge, story, first, low, high),
        _series(window, gauge, story.level, first, theme.COLD, gauge.question.pollutant.name, gauge.unit),
        line(ends[::2], [limit] * 2, theme.BAD, 1.2, "dash", name=f"Limit, {gauge.limit}", hoverinfo="skip"),
        *_ahead(window, gauge, story),
        *_what_happened(window, gauge, story),
        _series(window, gauge, story.probability, first, theme.ACCENT, "Chance", None) | BELOW,
        _cutoff(window, story, first),
        *(_marks(window, kind, steps[steps >= first]) for kind, steps in story.marks.items()),
    ]
    title = f"{gauge.question.pollutant.name} ({gauge.unit.label})"
    # A zoom on times that are no longer drawn would leave the chart empty.
    in_view = len(window.zoom) == 2 and min(window.zoom) < ends[-1] and max(window.zoom) > ends[0]
    zoomed = {"range": sorted(window.zoom)} if in_view else {}
    chance = {"range": [0, 1.25], "tickvals": [0, 0.5, 1], "tickformat": ".0%"}
    layout = {
        "xaxis": date_axis(
            anchor="y2", **zoomed, **axis(f"Time in {plain(window.location)} ({window.clock.timezone})")
        ),
        "yaxis": axis(title, domain=[0.34, 1], range=[low, high], fixedrange=True, tickformat=","),
        "yaxis2": axis("Chance", domain=[0, 0.29], fixedrange=True, **chance),
        "uirevision": f"{window.period} {in_view}",
        **thinned_along("xaxis"),
        **_now(str(ends[1])),
    }
    return Chart(traces, layout, lambda: _numbers(window, gauge, story, first))


def _extent(gauge: Gauge, story: air.Timeline, first: int) -> tuple[float, float]:
    ahead = np.zeros(0) if story.ahead is None else story.ahead.ravel()
    values = gauge.unit(np.concatenate([story.level[first:], ahead, story.after, [gauge.question.threshold]]))
    low = np.nanmin(values)
    high = np.nanmax(values)
    room = 0.06 * (high - low) or 1
    return float(low - room), float(high + room)


def _drawn_steps(window: Window, values: np.ndarray, first: int) -> np.ndarray:
    """The whole period thinned, and the zoomed part of it again in more detail."""
    stretches = [(first, len(values))]
    if len(window.zoom) == 2:
        seconds = np.array(window.zoom, "datetime64[s]").astype(np.int64)
        steps = (seconds - window.clock.start) // STEP_SECONDS + [
            -STEPS_PER_DAY,
            STEPS_PER_DAY,
        ]  # a margin for any zone
        stretches.append(tuple(steps.clip(first, len(values))))
    return np.unique(np.concatenate([a + thinned(values[a:b], MOST_POINTS) for a, b in stretches]))


def _series(
    window: Window,
    gauge: Gauge,
    values: np.ndarray,
    first: int,
    colour: str,
    name: str,
    unit: theme.Unit | None,
) -> Trace:
    steps = _drawn_steps(window, values, first)
    shown = f"%{{y:,.{gauge.digits}f}} {unit.label}" if unit else "%{y:.0%}"
    y = unit(values[steps]) if unit else values[steps]
    return line(
        wall_clock(window.clock, steps), y, colour, 1.5, name=name, **hover(f"{name} was {shown} on {WHEN}")
    )


def _spans(window: Window, gauge: Gauge, story: air.Timeline, first: int, low: float, high: float) -> Trace:
    """One outline that runs along the floor, and rises over each span."""
    spans = hazardous_spans(story.level[first:], gauge.question.threshold) + first - 1
    x = wall_clock(window.clock, spans.ravel()).repeat(2)
    y = np.tile([low, high, high, low], len(spans))
    filled = {"fill": "toself", "fillcolor": theme.faded(theme.BAD, 0.16), "hoverinfo": "skip"}
    return line(x, y, theme.BAD, 0, name="Above the limit", **filled)


def _ahead(window: Window, gauge: Gauge, story: air.Timeline) -> list[Trace]:
    if story.ahead is None:
        return []
    x = wall_clock(window.clock, story.ahead_from + np.arange(story.ahead.shape[1] + 1))
    low, likely, high = gauge.unit(np.insert(story.ahead, 0, story.level[story.ahead_from], axis=1))
    told = hover(f"By {WHEN}, the peak is likely to be %{{y:,.{gauge.digits}f}} {gauge.unit.label}")
    return [
        band(x, low, high, theme.COLD, 0.2),
        line(x, likely, theme.COLD, 2, "dot", name="Likely peak", **told),
    ]


def _what_happened(window: Window, gauge: Gauge, story: air.Timeline) -> list[Trace]:
    if not len(story.after):
        return []
    x = wall_clock(window.clock, story.now + np.arange(len(story.after) + 1))
    y = gauge.unit(np.append(story.level[-1], story.after))
    told = hover(f"It turned out to be %{{y:,.{gauge.digits}f}} {gauge.unit.label} on {WHEN}")
    return [line(x, y, theme.WARM, 2, name="What happened", **told)]


def _cutoff(window: Window, story: air.Timeline, first: int) -> Trace:
    """It changes once a day, so only the steps on either side of a change are drawn."""
    changes = first + np.flatnonzero(np.diff(np.nan_to_num(story.cutoffs[first:])))
    steps = np.unique([first, *changes, *(changes + 1), story.now])
    drawn = line(wall_clock(window.clock, steps), story.cutoffs[steps], theme.MUTED, 1, "dot", name="Cut-off")
    return drawn | hover(f"The cut-off was %{{y:.0%}} on {WHEN}") | BELOW


def _marks(window: Window, kind: str, steps: np.ndarray) -> Trace:
    name, symbol, colour, meaning = MARKS[kind]
    marker = {"symbol": symbol, "color": colour, "size": 10}
    points = {"x": wall_clock(window.clock, steps), "y": np.full(len(steps), 1.13), "marker": marker}
    return {"mode": "markers", "name": name, **points, **BELOW, **hover(f"{meaning}: {WHEN}")}


def _now(x: str) -> dict[str, Any]:
    rule = {"type": "line", "x0": x, "x1": x, "yref": "paper", "y0": 0, "y1": 1}
    label = {"text": "Now", "textposition": "end", "textangle": 0, "xanchor": "center", "yanchor": "bottom"}
    return {"shapes": [rule | {"line": {"color": theme.MUTED, "width": 1}, "label": label}]}


def _numbers(window: Window, gauge: Gauge, story: air.Timeline, first: int) -> pd.DataFrame:
    marks = np.full(story.now + 1, "", object)
    for kind, steps in story.marks.items():
        marks[steps] = kind
    level = f"{gauge.question.key} ({gauge.unit.label})"
    columns = {
        "time": window.clock.times_of(np.arange(story.now + 1)),
        level: gauge.unit(story.level),
        "probability": story.probability,
        "cut-off": story.cutoffs,
        "alarm": marks,
    }
    after = {
        "time": window.clock.times_of(story.now + 1 + np.arange(len(story.after))),
        level: gauge.unit(story.after),
    }
    return pd.concat([pd.DataFrame(columns)[first:], pd.DataFrame(after)], ignore_index=True)
