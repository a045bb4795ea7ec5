"""The engine for poker: passes that take one subgame at a time, and hold no vector over all sequences."""
