"""Poker: cards, rules, betting, chance and buckets, and the game that crosses them."""
