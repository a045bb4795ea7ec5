"""Makes each run in a process of its own, and measures it."""
