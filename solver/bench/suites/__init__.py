"""The suites of `saddle bench`, and their games."""
