"""The preview's chart."""

import pandas as pd

from dashboard import theme
from dashboard.components.chart import Chart, axis, date_axis, hover, line, plain


def readings(values: pd.Series) -> Chart:
    times = pd.DatetimeIndex(values.index).tz_localize(None)
    name = str(values.name)
    trace = line(
        times, values.to_numpy(), theme.ACCENT, 1.5, **hover(f"%{{x}}: %{{y:,.4~r}} ({plain(name)})")
    )
    if values.count() * 4 < len(values) or len(values) < 20:
        trace |= {"mode": "lines+markers", "marker": {"size": 4}}
    layout = {
        "xaxis": date_axis(),
        "yaxis": axis(plain(name.partition(",")[0]), rangemode="tozero"),
        "uirevision": f"{name} {times[0]} {values.sum()}",
    }
    return Chart([trace], layout, pd.DataFrame({"time": times, name: values.to_numpy()}))
