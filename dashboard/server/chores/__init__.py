"""What a server does unasked. Each module here registers its chores with the scheduler."""
