"""The benchmark: each metric timed beside scikit-learn, in one run, after checking that the two agree.

To add a family, add one module to `families/`. It defines `CASES`, a list of `Case`, and optionally
`TARGETS`, a list of `Target` (both in `cases.py`). `inputs.py` has the data and its variants, and
`tests/expressions.py` the names that every expression can use. A module may add to those names with
`DEFINITIONS`, a list of functions, such as a plain NumPy baseline for a metric that scikit-learn lacks.

Run some cases with `python -m tests.benchmarks -k Recall`; `--help` lists the other filters.
"""
