"""Measures the memory that a call takes."""

import tracemalloc


def peak_megabytes(call):
    """The most memory that Python and NumPy held at once during `call()`, beyond what they held before."""
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()
