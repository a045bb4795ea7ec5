"""Kernels that multiply by the payoff matrix."""
