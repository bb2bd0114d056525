"""How far a score, or the difference between two, could be from its value in the population."""
