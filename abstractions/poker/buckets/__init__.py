"""Lossy abstractions: ways to put hands into buckets, which may span boards."""
