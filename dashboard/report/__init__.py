"""One self-contained HTML file, made from the pages' own findings, charts and tables."""

from dashboard.report.document import render

__all__ = ["render"]
