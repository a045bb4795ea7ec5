"""The boards that can be dealt, and the classes of hands on each."""
