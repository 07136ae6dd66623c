"""Where the styles, scripts and fonts lie."""

from pathlib import Path

_PACKAGE = Path(__file__).parent

# A wheel holds the styles, scripts and fonts inside the package, a checkout beside it.
ASSETS = _PACKAGE / "assets" if (_PACKAGE / "assets").is_dir() else _PACKAGE.parent / "assets"

# Only Plotly's cartesian charts, which load three times faster than the whole library that Dash would fetch.
PLOTLY = "vendor/plotly/plotly-cartesian.min.js"
