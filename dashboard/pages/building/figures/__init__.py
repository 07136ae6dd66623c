"""The charts and tables of the page: each a pure function of a result."""
