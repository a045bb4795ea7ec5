"""Poker strategies: their data by class of hands, and their arrays in a `.saddle` file."""
