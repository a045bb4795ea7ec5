"""Kernels that pass over one player's decisions, in a vector of all its sequences."""
