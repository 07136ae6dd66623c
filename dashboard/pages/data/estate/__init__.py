"""The Buildings and Meters tabs: what is known of an estate, and putting it right."""
