"""The page of `saddle serve`: thin routes over `solver.analysis` and `solver.play`, and static files."""
