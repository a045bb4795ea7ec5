"""The page of `saddle serve`: thin routes over `solver.analysis`, and static files."""
