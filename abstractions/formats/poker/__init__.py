"""Files that describe a poker game."""
