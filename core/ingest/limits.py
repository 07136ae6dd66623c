"""Sizes past which an import is refused. docs/formats/tables.md states them."""

GIB = 1 << 30

UPLOAD_BYTES = 2 * GIB
FILE_BYTES = 2 * GIB
"""One file once unpacked: it is read into memory whole."""
UNPACKED_BYTES = 20 * GIB
FILES = 100_000
ARCHIVE_DEPTH = 2
COLUMNS = 20_000
# Rows times columns, in formats that can declare more cells than their bytes hold.
CELLS = 500_000_000
SHEET_CELLS = 50_000_000
SPAN_YEARS = 50
