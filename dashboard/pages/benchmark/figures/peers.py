"""Use types against shape groups, as peers."""

import pandas as pd

from core import shapes
from core.errors import InputError
from dashboard import theme
from dashboard.components.chart import Chart, Trace, axis, hover, plain
from dashboard.pages.benchmark import fields
from dashboard.theme import Units


def intensity(clustering: shapes.Clustering, by: str, units: Units) -> Chart:
    """Boxes of EUI by "use" or by "shape"; both charts take one scale, so that they can be compared."""
    spreads = {field: shapes.eui_spread(clustering, field, units.eui.factor) for field in ("use", "shape")}
    spread = spreads[by]
    if spread.empty:
        raise InputError("No building has a floor area", "Add areas on the Data page to compare intensities")
    colours = {
        cluster.name: theme.category(cluster.colour) for cluster in clustering.clusters if by == "shape"
    }
    traces: list[Trace] = [
        {
            "type": "box",
            "orientation": "h",
            "y": [f"{plain(theme.shortened(name, 28))} ({box.buildings:,.0f})"],
        }
        | {
            "lowerfence": [box.p10],
            "q1": [box.p25],
            "median": [box.p50],
            "q3": [box.p75],
            "upperfence": [box.p90],
        }
        | {"line": {"color": colours.get(name, theme.MUTED), "width": 1.5}, "hoverinfo": "skip"}
        for name, box in spread.iterrows()
    ]
    medians = {"x": spread["p50"], "y": [trace["y"][0] for trace in traces], "mode": "markers", "opacity": 0}
    sentence = hover(
        "Half of these buildings use %{customdata[0]:,.0f} to %{customdata[1]:,.0f} "
        + units.eui.label
        + ";<br>the median is %{x:,.0f}"
    )
    reach = max(float(found["p90"].max()) for found in spreads.values())
    layout = {
        "xaxis": axis(fields.title("eui", units), range=[0, reach * 1.05], showgrid=True),
        "yaxis": {"autorange": "reversed", "showgrid": False, "fixedrange": True},
        "showlegend": False,
        "hovermode": "y",
        "margin": {"l": 232},  # the same in both, or the scales would differ
    }
    numbers = spread.rename(
        columns=lambda name: name if name == "buildings" else f"{name} ({units.eui.label})"
    )
    quartiles = {"customdata": spread[["p25", "p75"]].to_numpy()}
    return Chart([*traces, medians | quartiles | sentence], layout, numbers.reset_index())


def contests(test: shapes.PeerTest) -> Chart:
    held = {"When energy is used (daily shape)": test.daily_shape, "How much is used (log EUI)": test.log_eui}
    scores = pd.DataFrame(
        [
            [question, contest.shape_groups, contest.use_types, *contest.lead]
            for question, contest in held.items()
            if contest
        ],
        columns=[
            "Question",
            "Shape groups",
            "Use types",
            "Lead of shape groups, low",
            "Lead of shape groups, high",
        ],
    )
    if scores.empty:
        raise InputError(
            "There are too few buildings or weeks for this test", "Remove a filter, or import more"
        )
    traces = [
        {"type": "bar", "orientation": "h", "y": scores["Question"], "x": scores[peers], "name": peers}
        | {
            "marker": {"color": colour},
            "texttemplate": "%{x:.1%}",
            "textposition": "outside",
            "cliponaxis": False,
        }
        | hover(f"{peers} explain %{{x:.1%}} of the variation")
        for peers, colour in (("Shape groups", theme.ACCENT), ("Use types", theme.MUTED))
    ]
    explained = scores[["Shape groups", "Use types"]].to_numpy()
    low = min(explained.min(), 0)
    high = max(explained.max(), 0.01)
    span = [low - 0.15 * (high - low) if low else 0, high]  # room for a label left of zero
    title = "Variation explained, for buildings left out of their group"
    layout = {
        "xaxis": axis(title, tickformat=".0%", fixedrange=True, range=span),
        "yaxis": {"autorange": "reversed", "fixedrange": True},
        "margin": {"r": 48},
    }
    return Chart(traces, layout, scores)
