"""Strategies as other tools read and write them: CSV, JSON, Gambit and OpenSpiel."""
