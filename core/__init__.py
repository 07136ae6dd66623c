"""Wattloom’s analyses, importers and storage. Nothing here knows of Dash, Flask or Plotly."""
