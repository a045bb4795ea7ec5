"""Makes one timed run in a process of its own."""
