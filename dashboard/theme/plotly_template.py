"""How every chart looks."""

from functools import cache
from typing import Any

from dashboard.theme.colours import CATEGORIES, DARK, FONT, LIGHT, SEQUENTIAL


@cache
def template(dark: bool = False, large: bool = False) -> dict[str, Any]:
    """The one Plotly template."""
    surface = DARK if dark else LIGHT
    size = 15 if large else 12
    axis = {
        "automargin": True,
        "layer": "below traces",
        "ticks": "",
        "separatethousands": True,
        "ticklabelstandoff": 5,
        "ticklabeloverflow": "allow",  # or else each label is measured again whenever it moves
        "gridcolor": surface.line,
        "linecolor": surface.line,
        "zerolinecolor": surface.line,
        "title": {"standoff": 8, "font": {"size": size}},
    }
    scale = [[step / 4, colour] for step, colour in enumerate(SEQUENTIAL[surface])]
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
