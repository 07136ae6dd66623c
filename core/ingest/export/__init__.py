"""A dataset as a zip that imports again whole. See docs/formats/export.md."""

from core.ingest.export.reading import Export, find_export
from core.ingest.export.writing import export

__all__ = ["Export", "export", "find_export"]
