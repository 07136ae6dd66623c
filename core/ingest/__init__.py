"""From the files that people have to a dataset: bytes, table, column roles, clock and unit."""
