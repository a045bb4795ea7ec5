"""Checkpoints: all that a solve needs to go on as if it had never stopped."""
