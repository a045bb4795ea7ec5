"""A solve from end to end: the choice of method, limits, progress, checkpoints and the result."""
