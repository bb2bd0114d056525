"""Text, tables and drawings of plain arrays. Nothing here knows a metric."""
