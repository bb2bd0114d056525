"""Count: immutable summaries of the data, which add with ``+``."""
