"""One self-contained HTML file, made from the pages' own findings, charts and tables."""

from dashboard.report.document import render, render_month

__all__ = ["render", "render_month"]
