"""Who may use Wattloom, and for what: users, API tokens and the start-up token."""
