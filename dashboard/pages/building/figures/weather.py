"""Energy against outdoor temperature."""

import numpy as np
import pandas as pd

from core.buildings.detail import WeatherFit
from core.buildings.history import History
from dashboard import theme
from dashboard.components.chart import Chart, Trace, axis, hover, line
from dashboard.theme import digits


def signature(fit: WeatherFit, earlier: History, units: theme.Units) -> Chart:
    days = fit.days
    degrees = units.temperature
    sentence = f"%{{y:{digits(days.daily)}}} kWh a day at %{{x:.1f}} {degrees.label}"
    kinds = (
        (
            "Bills" if days.mostly_billed else "Working days",
            ~fit.rest,
            fit.signatures.working,
            theme.category(0),
        ),
        ("Rest days", fit.rest, fit.signatures.resting, theme.category(1)),
    )
    earlier = earlier[~np.isnan(earlier.temperature)]
    traces = (
        [_dots(earlier, "Earlier years", theme.faded(theme.MUTED, 0.5), sentence, degrees)] if earlier else []
    )
    for name, chosen, fitted, colour in (kind for kind in kinds if kind[1].any()):
        outdoors = days.temperature[chosen]
        corners = np.clip(
            [-np.inf, fitted.heating_below, fitted.cooling_above, np.inf], outdoors.min(), outdoors.max()
        )
        style = {"legendgroup": name, "showlegend": False, **hover(f"The fit gives {sentence}")}
        traces += [
            _dots(days[chosen], name, colour, sentence, degrees),
            line(degrees(corners), fitted.predict(corners), colour, 3, **style),
        ]
    layout = {
        "xaxis": axis(f"Mean outdoor temperature ({degrees.label})", zeroline=False),
        "yaxis": axis("Energy (kWh a day)", rangemode="tozero"),
    }
    numbers = {
        "Date": days.dates,
        "Rest day": fit.rest,
        f"Temperature ({degrees.label})": degrees(days.temperature),
        "Measured (kWh)": days.daily,
        "Fitted (kWh)": days.as_read(fit.signatures.predict(days.temperature, fit.rest)),
    }
    return Chart(traces, layout, pd.DataFrame(numbers))


def _dots(days: History, name: str, colour: str, sentence: str, degrees: theme.Unit) -> Trace:
    """One for each reading: a day, or a bill at its mean temperature."""
    firsts = np.unique(days.reading, return_index=True)[1]
    return {
        "mode": "markers",
        "x": degrees(days.as_read(days.temperature)[firsts]),
        "y": days.daily[firsts],
        "name": name,
        "legendgroup": name,
        "marker": {"color": colour, "size": 10 if days.mostly_billed else 6, "opacity": 0.6},
        "text": [theme.day(day) for day in days.dates[firsts].tolist()],
        **hover(f"{sentence} {'from' if days.mostly_billed else 'on'} %{{text}}"),
    }
