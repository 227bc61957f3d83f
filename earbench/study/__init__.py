"""A study as one value in memory, and the analyses of it."""
