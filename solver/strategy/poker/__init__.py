"""Poker strategies: classes of hands, their files and their exports."""
