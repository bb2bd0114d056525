"""The ways to read and count each kind of prediction, and the pass that runs them on data or Dask."""
