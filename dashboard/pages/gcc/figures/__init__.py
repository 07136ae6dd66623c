"""Pure functions from a result to a chart or a table."""
