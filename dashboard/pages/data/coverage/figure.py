"""A dataset's coverage as a heatmap."""

import numpy as np
import pandas as pd

from core.ingest.coverage import COMPLETE, STATES, Coverage
from dashboard import theme
from dashboard.components.chart import Chart, axis, date_axis, hover, plain_all, steps

COLOURS = (
    theme.CLEAR,
    theme.faded(theme.ACCENT, 0.3),
    theme.faded(theme.WARNING, 0.4),
    theme.category(6),
    theme.WARNING,
    theme.BAD,
)
COVERAGE_KEY = dict(zip(STATES[1:], COLOURS[1:], strict=True))
FEWEST_ROWS = 6
MOST_ROWS = 36
MOST_DRAWN = 200


def heatmap(found: Coverage, dataset: str) -> Chart:
    days = found.table[list(STATES[COMPLETE:])]
    order = np.argsort((days[STATES[COMPLETE]] / days.sum(axis=1)).to_numpy(), kind="stable")
    everyone = pd.Index(found.table["name"].to_numpy()[order], name="series")
    names = everyone[:MOST_DRAWN]
    states = found.states[order[:MOST_DRAWN]]
    shown = min(max(len(names), FEWEST_ROWS), MOST_ROWS)
    when = "%{x}" if found.days_per_column == 1 else f"the {found.days_per_column} days from %{{x}}"
    dated = pd.to_datetime(found.columns, format="%Y-%m-%d", errors="coerce").notna().all()
    cells = {
        "type": "heatmap",
        "x": plain_all(found.columns),
        "y": plain_all(names),
        "z": states,
    }
    gaps = {"ygap": 1 if len(names) <= 100 else 0, "xgap": 1 if len(found.columns) <= 70 else 0}
    layout = {
        "xaxis": date_axis(hoverformat="%-d %b %Y") if dated else {"type": "category"},
        "yaxis": {
            **axis(f"The {shown} least sound of {len(everyone):,} series" * (len(everyone) > shown)),
            "type": "category",
            "range": [shown - 0.5, -0.5],
            "showgrid": False,
            "nticks": MOST_ROWS + 1,
            "tickfont": {"size": 11},
        },
        "uirevision": dataset,
    }

    def numbers() -> pd.DataFrame:
        return pd.DataFrame(np.array(STATES)[found.states[order]], everyone, found.columns).reset_index()

    return Chart([cells | gaps | steps(COLOURS) | hover(f"%{{y}}, {when}")], layout, numbers)
