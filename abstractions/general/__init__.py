"""Games that come as a tree or as matrices, and not as rules of poker."""
