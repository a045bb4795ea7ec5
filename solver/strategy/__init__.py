"""Strategies in memory and in `.saddle` files. They know no best responses and no other format."""
