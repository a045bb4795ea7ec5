"""How a no-limit hold'em spot is described: its ranges and its bet sizes."""
