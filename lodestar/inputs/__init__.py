"""Read: turn what users hold into checked arrays, and raise every input error."""
