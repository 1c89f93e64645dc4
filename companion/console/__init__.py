"""The keyboard and the screen: a terminal, plain pipes, or the JSON protocol."""
