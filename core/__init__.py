"""Wattloom’s analyses, importers and storage. Nothing here knows of Dash, Flask or Plotly."""

import os

# OpenMP's idle threads spin by default, so two processes that train at once starve each other.
# It reads this when it is first loaded, which is why it stands here.
os.environ.setdefault("OMP_WAIT_POLICY", "passive")
