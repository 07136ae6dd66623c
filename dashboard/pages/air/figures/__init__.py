"""Results as charts and tables."""
