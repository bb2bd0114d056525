"""How far a score, or the difference between two, could be from its value in the population."""

from lodestar.uncertainty.comparison import Comparison
from lodestar.uncertainty.interval import Interval

__all__ = ["Comparison", "Interval"]
