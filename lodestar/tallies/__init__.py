"""The summaries that users hold, and how a metric gets its own from data, a tally or Dask."""
