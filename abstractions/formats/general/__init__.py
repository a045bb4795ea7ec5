"""Files that hold a game tree or a payoff matrix, and OpenSpiel's games."""
