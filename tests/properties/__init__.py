"""Properties that hold for whole sets of metrics.

To add a family, add one module to `families/` that defines `ENTRIES`, a list of `Entry` (in `entries.py`).
"""
