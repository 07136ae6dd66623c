"""Results to charts and tables."""
