"""Turns measurements into tables and plots, and those into Markdown and HTML."""
