"""The Import tab: drop files in, check what was understood, and store it."""
