"""The deck, the ranking of hands, and ranges."""
