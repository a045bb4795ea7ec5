"""Strategies of general games: their files, their exports and their best responses."""
