"""What a forecast rests on."""

from typing import Any

import numpy as np
import pandas as pd

from dashboard import theme
from dashboard.components.chart import Chart, axis, hover
from dashboard.pages.air.findings import TOPICS

FACTORS = np.array([1 / 100, 1 / 10, 1 / 4, 1 / 2, 1, 2, 4, 10, 100])
FEWEST_BARS = 5


def reasons(log_odds: pd.Series) -> Chart:
    names = _names(log_odds)
    odds = np.exp(log_odds.to_numpy())
    trace = {
        "type": "bar",
        "orientation": "h",
        "x": log_odds.to_numpy(),
        "y": names,
        "customdata": odds,
        "marker": {"color": [theme.WARM if value > 0 else theme.COLD for value in log_odds]},
        **hover("%{y} multiplies the odds by %{customdata:.2f}"),
    }
    labels = [f"×{factor:g}" if factor >= 1 else f"÷{1 / factor:g}" for factor in FACTORS]
    reach = 1.08 * max(log_odds.abs().max(), np.log(2))
    effect = axis(
        "Effect on the odds",
        tickvals=np.log(FACTORS).tolist(),
        ticktext=labels,
        range=[-reach, reach],
        showgrid=True,
    )
    numbers = pd.DataFrame({"evidence": names, "factor on the odds": odds})
    return Chart([trace], {"xaxis": effect, "yaxis": _topic_axis(names)}, numbers)


def importances(shares: pd.Series) -> Chart:
    names = _names(shares)
    trace = {"type": "bar", "orientation": "h", "x": shares.to_numpy(), "y": names}
    trace |= {"marker": {"color": theme.ACCENT}, **hover("%{y} carries %{x:.0%} of the forecasts")}
    layout = {
        "xaxis": axis("Share of contributions", tickformat=".0%", showgrid=True),
        "yaxis": _topic_axis(names),
    }
    return Chart([trace], layout, pd.DataFrame({"evidence": names, "share": shares.to_numpy()}))


def _topic_axis(names: list[str]) -> dict[str, Any]:
    return {"range": [max(len(names), FEWEST_BARS) - 0.5, -0.5], "showgrid": False, "fixedrange": True}


def _names(by_topic: pd.Series) -> list[str]:
    return [TOPICS[topic].capitalize() for topic in by_topic.index]
