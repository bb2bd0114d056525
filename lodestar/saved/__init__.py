"""Tallies as JSON: writing them, and reading them without trusting them."""
