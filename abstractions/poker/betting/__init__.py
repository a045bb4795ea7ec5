"""The betting tree, whatever the cards."""
