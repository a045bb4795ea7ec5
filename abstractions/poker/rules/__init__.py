"""The description of a game: limit rules or a no-limit spot, with any locks."""
