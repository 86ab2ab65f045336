"""Writes and opens a store: SQLite plus memory-mapped vectors, split by category."""
