"""Wattloom’s analyses, importers and storage. Nothing here knows of Dash, Flask or Plotly."""

import os

# OpenMP's idle threads spin by default, so two processes that train at once starve each other.
# It reads this when it is first loaded, which is why it stands here.
os.environ.setdefault("OMP_WAIT_POLICY", "passive")

# numba's own places for compiled code, and then the workspace.
os.environ.setdefault(
    "NUMBA_CACHE_LOCATOR_CLASSES",
    "UserProvidedCacheLocator, InTreeCacheLocator, UserWideCacheLocator, IPythonCacheLocator, "
    "ZipCacheLocator, core.runtime.compiled.WorkspaceLocator",
)
