"""Writers of a game's sequence form, for other tools."""
