"""Strategies of general games: their data, and their arrays in a `.saddle` file."""
